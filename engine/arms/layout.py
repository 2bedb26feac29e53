"""Recognises, from an arm's geometry alone, the layouts that have a closed-form inverse."""

import numpy as np

from ..kinematics.closed_form import ABSENT, LAYOUT, SLACK, Record
from ..maths.pose import Pose, store_pose, unapply
from ..maths.rotation import multiply, transpose
from ..maths.trig import atan2
from ..maths.vector import ZERO, Array, Vector, cross, dot, length, sub
from .arm_file import ArmFile
from .geometry import GRIP_AXES, direction, frame_along, metres, on_axis, parallel, shoulder_index

_PARTS = ("turntable", "shoulder", "swing", "tilt", "roll")
_WRISTS = ((), ("tilt",), ("tilt", "roll"), ("swing", "tilt", "roll"))  # by the number of joints beyond the elbow


def find_layout(file: ArmFile, tip: Pose, reach: float, travel: Array) -> Array:
    """An array of one LAYOUT. Where there is a closed form, this also sets each joint's sense in `travel`."""
    layouts = np.zeros(1, LAYOUT)
    layout = layouts[0]
    hand_frame = GRIP_AXES[file.gripper.points]
    layout["reach"] = reach
    store_pose(layout["hand_frame"], (hand_frame, ZERO))
    for part in _PARTS:
        layout[part] = ABSENT
    if not file.segment:
        _recognise(file, tip, multiply(tip[0], hand_frame)[2], layout, travel)
    return layouts


def _recognise(file: ArmFile, tip: Pose, gripper: Vector, layout: Record, travel: Array) -> None:
    joints, shoulder = file.joint, shoulder_index(file)
    if not 0 <= len(joints) - shoulder - 2 < len(_WRISTS):
        return
    parts = ("turntable",) * shoulder + ("shoulder", "elbow") + _WRISTS[len(joints) - shoulder - 2]
    axes = [direction(joint.axis) for joint in joints]
    wrist = metres(joints[parts.index("tilt")].at) if "tilt" in parts else tip[1]
    # The elbow's own sense is the layout's, so that the branch with a positive bend comes first.
    normal = axes[shoulder + 1]
    up = axes[0] if shoulder else frame_along(normal, ZERO)[0][0]
    frame = (cross(normal, up), normal, up), metres(joints[0].at) if shoulder else wrist
    wanted = [{"turntable": up, "swing": gripper, "roll": gripper}.get(part, normal) for part in parts]
    if abs(dot(up, normal)) > SLACK or not all(map(parallel, axes, wanted)) or abs(unapply(frame, wrist)[1]) > SLACK:
        return
    if "tilt" in parts and (abs(dot(gripper, normal)) > SLACK or not parallel(gripper, sub(tip[1], wrist))):
        return
    if not all(on_axis(joint, wrist) for joint, part in zip(joints, parts, strict=True) if part in ("swing", "roll")):
        return
    corners = [unapply(frame, place) for place in (metres(joints[shoulder].at), metres(joints[shoulder + 1].at), wrist)]
    bones = [(far[0] - near[0], 0.0, far[2] - near[2]) for near, far in (corners[:2], corners[1:])]
    if min(map(length, bones)) < SLACK:
        return

    for index, part in enumerate(parts):
        travel[index]["sense"] = 1.0 if dot(axes[index], wanted[index]) > 0 else -1.0
        if part != "elbow":
            layout[part] = index
    store_pose(layout["frame"], frame)
    layout["shoulder_x"], _, layout["shoulder_z"] = corners[0]
    for name, bone in zip(("upper_arm", "forearm"), bones, strict=True):
        layout[name], layout[f"{name}_angle"] = length(bone), atan2(bone[0], bone[2])
    if "tilt" in parts:
        layout["hand"] = dot(sub(tip[1], wrist), gripper)
        layout["hand_angle"] = atan2(dot(gripper, frame[0][0]), dot(gripper, up))
        store_pose(layout["hand_frame"], (multiply(transpose(tip[0]), (cross(normal, gripper), normal, gripper)), ZERO))
