"""From an arm file to the arrays that kernels read, in metres and radians, refusing what no arm could be."""

from collections.abc import Sequence
from itertools import combinations
from math import inf, pi
from typing import NamedTuple

import numpy as np
from msgspec import structs

from ..errors import InputError
from ..kinematics.chain import LINK
from ..kinematics.closed_form import SLACK
from ..maths.pose import Pose, apply, compose, inverse, store_pose
from ..maths.rotation import IDENTITY, Rotation, about_z, from_vector, multiply, rotate
from ..maths.trig import acos, sincos, wrap
from ..maths.vector import UP, ZERO, Array, Vector, add_scaled, cross, dot, length, scale, sub, unit
from .arm_file import ArmFile, Frame, Gripper, Joint

DEGREE = pi / 180
MILLIMETRE = 0.001

ROUNDED = 4e-3  # radians: axes are meant to line up if they do to this. Files write a half turn as 3.14
_NOISE = 1e-5  # m: a point this near to an axis is on it
_STRETCH = 0.3  # of a segment's length, unless its file says otherwise
OPENING = 1.3  # blocks between open fingers, likewise

# The grip's axes in the tip's frame, by the axis that a gripper `points` along.
_GRIP_AXES: dict[str, Rotation] = {"z": IDENTITY, "x": ((0.0, 0.0, -1.0), (0.0, 1.0, 0.0), (1.0, 0.0, 0.0))}


class Coordinate(NamedTuple):
    name: str
    label: str
    link: int
    unit: float  # SI for one of the file's units
    scale: float  # the amount that is comparable to a radian
    limits: tuple[float, float]  # in the file's units
    rest: float  # its value in the zero pose, in the file's units


def metres(millimetres: Sequence[float]) -> Vector:
    return millimetres[0] / 1000, millimetres[1] / 1000, millimetres[2] / 1000


def direction(axis: Sequence[float], field: str = "axis") -> Vector:
    vector = float(axis[0]), float(axis[1]), float(axis[2])
    if length(vector) < SLACK:
        raise InputError(f"{field}: is zero, so it has no direction")
    return unit(vector)


def frame_pose(frame: Frame, field: str = "frame") -> Pose:
    """A file's frame as a pose in metres. Axes typed to three decimals are made exactly perpendicular."""
    x, z = direction(frame.x_axis, f"{field}: x_axis"), direction(frame.z_axis, f"{field}: z_axis")
    if abs(dot(x, z)) > 2e-3:
        raise InputError(f"{field}: x_axis {list(frame.x_axis)} is not perpendicular to z_axis {list(frame.z_axis)}")
    return _frame(x, z, metres(frame.at))


def from_roll_pitch_yaw(roll: float, pitch: float, yaw: float) -> Rotation:
    """Turns about the fixed x, y and z axes, in that order, as a URDF has them."""
    return multiply(about_z(yaw), multiply(from_vector((0.0, pitch, 0.0)), from_vector((roll, 0.0, 0.0))))


def unit_of(joint: Joint) -> float:
    return MILLIMETRE if joint.slides else DEGREE


def gripper_end(gripper: Gripper) -> Pose:
    """Where the gripper ends, in the tip's frame: it points along z, and its fingers part along y."""
    if not gripper.frame:
        return _GRIP_AXES[gripper.points], ZERO
    axes, at = frame_pose(gripper.frame, "gripper: frame")
    return multiply(axes, _GRIP_AXES[gripper.points]), at


def base_in_world(file: ArmFile) -> Pose:
    """As the arm's file mounts it."""
    mount = frame_pose(file.mount, "mount")
    return compose(mount, inverse(frame_pose(file.foot, "foot"))) if file.foot else mount


def as_played(file: ArmFile) -> ArmFile:
    """The same arm as the game has it: its base frame is its foot, and its tip is the end of its gripper."""
    if not (file.gripper.frame or file.foot):
        return file
    back = inverse(frame_pose(file.foot or Frame(), "foot"))
    end = compose(build_chain(file)[1], frame_pose(file.gripper.frame or Frame(), "gripper: frame"))
    (x_axis, _, z_axis), at = compose(back, end)

    def moved(joint: Joint) -> Joint:
        at, turn = scale(apply(back, metres(joint.at)), 1000.0), back[0]
        return structs.replace(joint, axis=rotate(turn, joint.axis), at=at, shift=rotate(turn, joint.shift))

    joints = [moved(joint) for joint in file.joint] if file.foot else file.joint
    tip, gripper = Frame(scale(at, 1000.0), x_axis, z_axis), structs.replace(file.gripper, frame=None)
    return structs.replace(file, joint=joints, tip=tip, foot=None, gripper=gripper)


def coordinates(file: ArmFile) -> list[Coordinate]:
    found = []
    for number, joint in enumerate(file.joint, 1):
        _check_band(joint.limits, f"joint {number}: limits")
        band = joint.limits or (-inf, inf)
        found.append(Coordinate(f"J{number}", joint.label, number, unit_of(joint), 1, band, joint.zero))
    for number, segment in enumerate(file.segment, 1):
        stretch = segment.stretch or (-_STRETCH * segment.length, _STRETCH * segment.length)
        _check_band(stretch, f"segment {number}: stretch")
        if stretch[0] <= -segment.length:
            raise InputError(f"segment {number}: stretch: {stretch[0]:g} would leave nothing of its length")
        if any(abs(wrap(a - b, 360.0)) < 1 for a, b in combinations(segment.tendons, 2)):
            raise InputError(f"segment {number}: tendons: are not independent; give three angles at least 1° apart")
        bend = -segment.bend, segment.bend
        for name, words, size, band in (
            ("Dx", "x bend", segment.radius, bend),
            ("Dy", "y bend", segment.radius, bend),
            ("Dl", "stretch", segment.length, stretch),
        ):
            label, link = f"segment {number} {words}", len(file.joint) + number
            found.append(Coordinate(f"{name}{number}", label, link, MILLIMETRE, size / 1000, band, 0))
    for field, pose in (("home", file.home), ("start", file.start)):
        for value, coordinate in zip(pose or (), found, strict=False):
            low, high = coordinate.limits
            if not low <= value <= high:
                raise InputError(f"{field}: {coordinate.name} is {value:g}, outside its limits of {low:g} to {high:g}")
    return found


def check_gripper(gripper: Gripper) -> None:
    if gripper.servo and (gripper.servo[0] == gripper.servo[1] or gripper.kind == "suction"):
        raise InputError("gripper: servo: needs fingers, and two different readings: closed, then open")
    if gripper.opening and gripper.closed >= gripper.opening:
        raise InputError(f"gripper: closed: {gripper.closed:g} is not less than its opening of {gripper.opening:g}")


def build_chain(file: ArmFile) -> tuple[Array, Pose]:
    """The links, and the tip's pose in the zero pose. Segments rise along z from the last joint, or from the base."""
    chain = np.zeros(len(file.joint) + len(file.segment), LINK)
    roots, ends = [], []
    for index, joint in enumerate(file.joint):
        axis = direction(joint.axis, f"joint {index + 1}: axis")
        roots.append(frame_along(axis, metres(joint.at)))
        ends.append(roots[-1])
        chain[index]["first"], chain[index]["zero"] = index, joint.zero * unit_of(joint)
        chain[index]["slides"] = joint.slides
    for index, segment in enumerate(file.segment):
        link = chain[len(file.joint) + index]
        link["first"] = len(file.joint) + 3 * index
        link["length"], link["radius"] = segment.length / 1000, segment.radius / 1000
        roots.append((IDENTITY, ends[-1][1] if ends else ZERO))
        ends.append((IDENTITY, add_scaled(roots[-1][1], UP, segment.length / 1000)))
    tip = frame_pose(file.tip, "tip") if file.tip else ends[-1]
    for link, root, end, following in zip(chain, roots, ends, [*roots[1:], tip], strict=True):
        store_pose(link["rest"], root)
        onward = compose(inverse(end), following)
        store_pose(link["onward"], onward)
        link["cycle"] = next((places for places in range(3) if onward[0] == IDENTITY[places:] + IDENTITY[:places]), -1)
    return chain, tip


def shoulder_index(file: ArmFile) -> int:
    """Which link the reach is measured from: the second, if the first is a turntable under it."""
    joints = file.joint
    if len(joints) < 2 or joints[0].slides or joints[1].slides:
        return 0
    return int(not parallel(direction(joints[0].axis), direction(joints[1].axis)))


def corners(file: ArmFile, end: Vector) -> list[tuple[int, Vector]]:
    """The index and the place of each hinge from the shoulder on at which the arm can fold, and lastly `end`."""
    joints, first = file.joint, shoulder_index(file)
    places = [(index, metres(joint.at)) for index, joint in enumerate(joints) if index >= first and not joint.slides]
    places.append((len(joints), end))
    for k in reversed(range(1, len(places) - 1)):
        # A roll cannot unfold the corner that it sits at.
        if on_axis(joints[places[k][0]], places[k + 1][1]) or (k == 1 and on_axis(joints[places[k][0]], places[0][1])):
            del places[k]
    return places


def fingertip(file: ArmFile, opening: float) -> tuple[float, float]:
    """How far a fingertip is beside the gripper's axis and behind the tip, for an `opening` from 0 to 1."""
    gripper = file.gripper
    if gripper.kind == "suction":
        raise InputError(f"{file.name} has a suction cup, and no fingers")
    closed, widest = gripper.closed / 2000, (gripper.opening or OPENING * file.play.block) / 2000
    if gripper.kind == "jaws":
        return closed + opening * (widest - closed), 0.0
    finger = gripper.length / 1000
    least, most = (pi / 2 - acos(aside / finger) for aside in (closed, widest))
    sine, cosine = sincos(least + opening * (most - least))
    return finger * sine, finger * (1.0 - cosine)


def frame_along(z: Vector, origin: Vector) -> Pose:
    nearest = max(range(3), key=lambda axis: abs(z[axis]))
    return _frame(IDENTITY[(nearest + 1) % 3], z, origin)


def parallel(a: Vector, b: Vector) -> bool:
    """Of two unit vectors, either way round."""
    return length(cross(a, b)) < ROUNDED


def on_axis(joint: Joint, place: Vector) -> bool:
    way = sub(place, metres(joint.at))
    return length(cross(direction(joint.axis), way)) < ROUNDED * length(way) + _NOISE


def _frame(towards_x: Vector, z: Vector, origin: Vector) -> Pose:
    x = unit(sub(towards_x, scale(z, dot(towards_x, z))))
    return (x, cross(z, x), z), origin


def _check_band(band: tuple[float, float] | None, field: str) -> None:
    if band and band[0] > band[1]:
        raise InputError(f"{field}: the lower limit {band[0]:g} is above the upper limit {band[1]:g}")
