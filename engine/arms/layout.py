"""Recognises, from an arm's geometry alone, the layouts that have a closed-form inverse."""

import numpy as np

from ..kinematics.closed_form import ABSENT, LAYOUT, SLACK, Record
from ..maths.pose import Pose, store_pose, unapply
from ..maths.rotation import multiply, transpose
from ..maths.trig import atan2
from ..maths.vector import ZERO, Array, Vector, add_scaled, cross, dot, length, scale, sub, unit
from .arm_file import ArmFile
from .geometry import ROUNDED, direction, frame_along, gripper_end, metres, shoulder_index

_PARTS = ("turntable", "shoulder", "swing", "tilt", "roll")
_WRISTS = ((), ("tilt",), ("tilt", "roll"), ("swing", "tilt", "roll"))  # by the number of joints beyond the elbow


def find_layout(file: ArmFile, tip: Pose, reach: float, travel: Array) -> tuple[Array, bool]:
    """An array of one LAYOUT, and whether the arm's axes are rounded, so that its closed form is only a close guess.

    Where there is a closed form, this also sets each joint's sense in `travel`.
    """
    layouts = np.zeros(1, LAYOUT)
    layout = layouts[0]
    hand_frame = gripper_end(file.gripper)[0]
    layout["reach"] = reach
    store_pose(layout["hand_frame"], (hand_frame, ZERO))
    for part in _PARTS:
        layout[part] = ABSENT
    if file.segment or any(joint.slides for joint in file.joint):
        return layouts, False
    return layouts, _recognise(file, tip, multiply(tip[0], hand_frame)[2], layout, travel) > SLACK


def _recognise(file: ArmFile, tip: Pose, gripper: Vector, layout: Record, travel: Array) -> float:
    """Fills `layout` if the arm fits one. Returns by how much it is then out of true, in radians or reaches."""
    joints, shoulder, reach = file.joint, shoulder_index(file), float(layout["reach"])
    if not 0 <= len(joints) - shoulder - 2 < len(_WRISTS):
        return 0.0
    parts = ("turntable",) * shoulder + ("shoulder", "elbow") + _WRISTS[len(joints) - shoulder - 2]
    axes = [direction(joint.axis) for joint in joints]
    # The elbow's own sense is the layout's, so that the branch with a positive bend comes first.
    normal, wrist = axes[shoulder + 1], tip[1]
    if "tilt" in parts:  # where the tilt's axis crosses the plane that the tip moves in
        hub, hinge = metres(joints[parts.index("tilt")].at), axes[parts.index("tilt")]
        wrist = add_scaled(hub, hinge, dot(sub(tip[1], hub), hinge))
    up = axes[0] if shoulder else frame_along(normal, ZERO)[0][0]
    wanted = [{"turntable": up, "swing": gripper, "roll": gripper}.get(part, normal) for part in parts]
    errors = [abs(dot(up, normal)), *(length(cross(axis, way)) for axis, way in zip(axes, wanted, strict=True))]
    normal = unit(sub(normal, scale(up, dot(up, normal))))
    frame = (cross(normal, up), normal, up), metres(joints[0].at) if shoulder else wrist
    errors.append(abs(unapply(frame, wrist)[1]) / reach)
    if "tilt" in parts:
        errors += [abs(dot(gripper, normal)), length(cross(gripper, sub(tip[1], wrist))) / reach]
    for joint, axis, part in zip(joints, axes, parts, strict=True):
        if part in ("swing", "roll"):
            errors.append(length(cross(axis, sub(wrist, metres(joint.at)))) / reach)
    if max(errors) > ROUNDED:
        return 0.0
    corners = [unapply(frame, place) for place in (metres(joints[shoulder].at), metres(joints[shoulder + 1].at), wrist)]
    bones = [(far[0] - near[0], 0.0, far[2] - near[2]) for near, far in (corners[:2], corners[1:])]
    if min(map(length, bones)) < SLACK:
        return 0.0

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
    return max(errors)
