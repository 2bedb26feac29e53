"""A robot's chain as an arm file: its exact joints, and links, paints and a gripper that are made to fit them."""

import re
from collections import Counter
from math import degrees, fsum, log10, sqrt

import numpy as np

from ...maths.pose import matrix_of
from ...maths.vector import Array
from ...words import fold
from ..arm_file import MOST_JOINTS, ArmFile, Frame, Gripper, Joint, Play, Triple
from ..geometry import ROUNDED
from .chain import Chain
from .robot import Robot, TreeJoint

# Shares of the arm's size, which is the length of its links from the second joint on:
_BLOCK = 0.07
_BASE_WIDTH, _SHOULDER_WIDTH, _WRIST_WIDTH = 0.13, 0.095, 0.055
_TURNTABLE = 0.2  # the most that is drawn as turning, under the shoulder
_PEDESTAL = 0.07, 0.35, 1.5  # the least height of a shoulder that is believed, the usual one, and the most
_NEAR = 0.02
_USUAL_TRAVEL = 0.5  # of a slide that has no limits

_GRIPPER_LENGTH, _OPENING = 1.2, 1.35  # blocks
_ALONG = 0.7  # the cosine within which a hand lies along its last joint's axis, so that the joint rolls it
_SPEED_OF_A_METRE = 180.0  # degrees a second, of an arm of that size. Smaller arms are quicker, as pendulums are
_SIZES = 50.0, 20_000.0  # mm
_HOBBY_SIZE, _HOBBY_GRAVITY = 450.0, 4000  # small blocks would fall too fast to follow, as on the LeArm
_DARK = 70  # of 255: a colour with no brighter part is that of motors
_SUCTION = re.compile("suction|vacuum")


def fitted(robot: Robot, chain: Chain, notes: list[str]) -> ArmFile:
    """Without a mount or a start. Raises ValueError."""
    if len(chain.joints) > MOST_JOINTS:
        raise ValueError(f"the arm has {len(chain.joints)} joints, and the limit is {MOST_JOINTS}")
    frames = np.array([matrix_of(robot.poses[link]) for link in (*(joint.child for joint in chain.joints), chain.tip)])
    places, tip = frames[:, :3, 3] * 1000, frames[-1, :3, :3]
    axes = np.array([frame[:3, :3] @ joint.axis for frame, joint in zip(frames, chain.joints, strict=False)])
    legs = np.linalg.norm(np.diff(places, axis=0), axis=1)
    travels = [1000 * (j.limits[1] - j.limits[0]) for j in chain.joints if j.kind == "slide" and j.limits]
    size = max(fsum(legs[int(_is_turntable(chain, axes)) :]), fsum(travels) / 2)
    if not _SIZES[0] <= size <= _SIZES[1]:
        raise ValueError(f"the arm is {size:,.4g} mm long, not 50 mm to 20 m; are its lengths in the right unit?")
    block = _round_figure(_BLOCK * size)
    hand = np.array(
        [1000 * np.array(robot.poses[j.child][1]) for j in robot.beyond(chain.joints[-1].child)] or places[-1:]
    )
    foot = _foot(robot, chain, places, axes, size)
    end = _gripper_end(chain, places, axes, foot[:3, 2], tip, hand, size, _GRIPPER_LENGTH * block)
    suction = any(_SUCTION.search(fold(joint.child)) for joint in robot.beyond(chain.joints[-1].parent))
    opening = None if suction else round(_OPENING * block, 1)
    speed, speeds = _speeds(chain, size, notes)
    links = _links(chain, places, axes, foot[:3, 3], size)
    columns = zip(chain.joints, axes, _labels(chain), *links, _colours(robot, chain), speeds, strict=True)
    joints = []
    for joint, axis, label, at, width, shift, colour, own in columns:
        slides = joint.kind == "slide"
        limits = joint.limits and (_in_file(joint, joint.limits[0]), _in_file(joint, joint.limits[1]))
        if slides and not limits:
            limits = 0, _round_figure(_USUAL_TRAVEL * size)
            notes.append(f"The slide {joint.name!r} has no limits, and is given 0 to {limits[1]:g} mm.")
        joints.append(Joint(label, direction(axis), point(at), 0, limits, width, point(shift), slides, own, colour))
    return ArmFile(
        format=1,
        name=" ".join(robot.name.replace("_", " ").split())[:200] or "Imported arm",
        about=f"Imported from {robot.source.name}.",
        paints=_paints(robot, chain),
        speed=speed,
        joint=joints,
        tip=_frame(places[-1], tip),
        foot=None if (foot == np.eye(4)).all() else _frame(foot[:3, 3], foot),
        gripper=Gripper("suction" if suction else "jaws", round(_GRIPPER_LENGTH * block, 1), opening, frame=end),
        play=Play(block, gravity=_HOBBY_GRAVITY) if size < _HOBBY_SIZE else Play(block),
    )


def point(values: Array) -> Triple:
    """To a hundredth of a micron, which drops the noise of the arithmetic and nothing else."""
    return tuple((values.round(5) + 0.0).tolist())


def direction(values: Array) -> Triple:
    return tuple((values.round(9) + 0.0).tolist())


def _frame(at: Array, axes: Array) -> Frame:
    return Frame(point(at), direction(axes[:3, 0]), direction(axes[:3, 2]))


def _axes_along(z_axis: Array) -> Array:
    across = np.eye(3)[0 if abs(z_axis[0]) < _ALONG else 2]
    x_axis = across - z_axis * (z_axis @ across)
    x_axis /= np.linalg.norm(x_axis)
    return np.array([x_axis, np.cross(z_axis, x_axis), z_axis]).T


def _foot(robot: Robot, chain: Chain, places: Array, axes: Array, size: float) -> Array:
    """(4, 4) in millimetres: under the first joint, so that an arm from a wall or a torso stands on the floor."""
    origin, up = 1000 * np.array(robot.poses[chain.joints[0].parent][1]), np.array([0.0, 0.0, 1.0])
    least, usual, most = size * np.array(_PEDESTAL)
    if _is_turntable(chain, axes) and (len(axes) > 3 or _parallel(axes[0], up)):
        rise = axes[0] @ (places[1] - origin)
        way = axes[0] * np.sign(rise if abs(rise) > _NEAR * size else axes[0][2] or 1.0)
        up, height = way.round() if _parallel(way, way.round()) else way, abs(rise)
        origin = places[0] + up * (up @ (places[1] - places[0]) - (height if least < height < most else usual))
    elif chain.joints[0].kind == "hinge":
        origin = places[0] + up * (up @ (origin - places[0]))
    foot = np.eye(4)
    foot[:3, :3], foot[:3, 3] = _axes_along(up), origin.round(2)
    return foot


def _in_file(joint: TreeJoint, value: float) -> float:
    return float(np.clip(round(1000 * value if joint.kind == "slide" else degrees(value), 6), -1e6, 1e6))


def _round_figure(value: float) -> float:
    """A multiple of 5, or of 50 from 200 up."""
    step = 5 * 10 ** max(0, int(log10(value / 20))) if value > 20 else 1
    return max(5, step * round(value / step))


def _parallel(one: Array, other: Array) -> bool:
    return bool(np.linalg.norm(np.cross(one, other)) < ROUNDED)


def _is_turntable(chain: Chain, axes: Array) -> bool:
    return len(axes) > 1 and chain.joints[0].kind == "hinge" and not _parallel(axes[0], axes[1])


def _labels(chain: Chain) -> list[str]:
    """The joints' names as words, without what they all begin with."""
    names = [
        re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[a-z]{2})(?=\d)|[\W_]", " ", joint.name).lower().split()
        for joint in chain.joints
    ]
    while len(names) > 1 and all(len(words) > 1 and words[0] == names[0][0] for words in names):
        names = [words[1:] for words in names]
    labels = [" ".join(word for word in words if word != "joint")[:190] for words in names]
    if len(set(labels)) < len(labels) or not all(labels):
        labels = [str(number) for number in range(1, len(labels) + 1)]
    return [f"joint {label}" if label.isdigit() else label for label in labels]


def _speeds(chain: Chain, size: float, notes: list[str]) -> tuple[float, list[float | None]]:
    """The commonest among the hinges, and each joint's own if it differs."""
    given = [joint.speed and max(0.1, round(_in_file(joint, joint.speed), 3)) for joint in chain.joints]
    hinges = [speed for speed, joint in zip(given, chain.joints, strict=True) if speed and joint.kind == "hinge"]
    usual = Counter(hinges).most_common(1)[0][0] if hinges else _round_figure(_SPEED_OF_A_METRE * sqrt(1000 / size))
    if not all(given):
        notes.append(f"Joints that give no speed get {usual:g}° a second, or as much for a slide.")
    return usual, [
        None if (speed, j.kind) == (usual, "hinge") else speed for speed, j in zip(given, chain.joints, strict=True)
    ]


def _links(chain: Chain, places: Array, axes: Array, foot: Array, size: float) -> tuple[Array, list[int], Array]:
    """Each joint's point, width and shift. A hinge's point may lie anywhere on its axis, so links are made square."""
    count, points, shifts = len(axes), places[:-1].copy(), np.zeros((len(axes), 3))
    widths = size * np.array([_BASE_WIDTH, *np.linspace(_SHOULDER_WIDTH, _WRIST_WIDTH, count - 1)])
    hinges = [joint.kind == "hinge" for joint in chain.joints]
    for k in reversed(range(count - 1)):
        offset = axes[k] * (axes[k] @ (points[k] - points[k + 1]))
        apart = np.linalg.norm(points[k] - offset - points[k + 1]) > _NEAR * size
        if hinges[k] and apart and _parallel(axes[k], axes[k + 1]):  # its link runs beside the next one's
            inward = np.linalg.norm(points[k] - offset - points[k - 1]) < np.linalg.norm(points[k] - points[k - 1])
            points[k] -= offset
            shifts[k] = offset * (k > 0 and inward and hinges[k + 1] and np.linalg.norm(offset) > widths[k] / 2)
    for k in np.flatnonzero(np.logical_not(hinges)).tolist():
        widths[k] *= 0.7  # a rod or a rail is slighter than a link
    if _is_turntable(chain, axes):
        under = axes[0] * (axes[0] @ points[1]) + points[0] - axes[0] * (axes[0] @ points[0])  # level with the shoulder
        height = axes[0] @ (points[1] - foot)
        drop = min(0.6 * abs(height), _TURNTABLE * size, max(0.0, abs(height) - 0.6 * widths[0]))  # clear of the floor
        points[0] = under - axes[0] * np.sign(height) * drop
    return points, [round(width) for width in widths.tolist()], shifts


def _gripper_end(
    chain: Chain, places: Array, axes: Array, up: Array, tip: Array, hand: Array, size: float, length: float
) -> Frame:
    """In the tip's frame. It is `length` beyond the tip, or as far as the robot's own `hand` goes."""
    last, flange, axis, near = places[-2], places[-1], axes[-1], _NEAR * size
    hinges = [way for way, joint in zip(axes, chain.joints, strict=True) if joint.kind == "hinge"]
    # The way that the hand lies: the first of these that is long enough to tell.
    ways = flange - last, hand.mean(axis=0) - last, *(last - places[-3::-1]), tip[:, 2] * size
    out = next(way / np.linalg.norm(way) for way in ways if np.linalg.norm(way) > near)
    slides_up = any(
        abs(way @ up) > _ALONG for way, joint in zip(axes, chain.joints, strict=True) if joint.kind == "slide"
    )
    if slides_up and all(_parallel(way, up) for way in hinges):  # as on a SCARA or a gantry
        pointing = -np.sign(hinges[-1] @ up) * hinges[-1] if hinges else -up
    elif abs(out @ axis) > _ALONG or chain.joints[-1].kind == "slide" or len(axes) > 5:
        pointing = axis * next((np.sign(way @ axis) for way in ways if abs(way @ axis) > near), 1.0)
    else:
        pointing = out - axis * (out @ axis)
        pointing /= np.linalg.norm(pointing)
    aside = flange - last - pointing * (pointing @ (flange - last))
    rolls = _parallel(pointing, axis) and np.linalg.norm(aside) < 2 * near  # then keep the gripper on the axis
    end = pointing * max(length, float(((hand - flange) @ pointing).max())) - aside * rolls
    return _frame((tip.T @ end).round(3), _axes_along(tip.T @ pointing))


def _brightness(colour: str) -> int:
    return max(bytes.fromhex(colour[1:]))


def _colours(robot: Robot, chain: Chain) -> list[str | None]:
    """Each link's brightest, since its other parts are mostly motors. One that has none takes the one before's."""
    colours: list[str | None] = []
    for joint in chain.joints:
        parts = (robot.colours.get(each.child) for each in (joint, *robot.beyond(joint.child, fixed=True)))
        colours.append(max(next(filter(None, parts), ()), key=_brightness, default=colours[-1] if colours else None))
    return colours


def _paints(robot: Robot, chain: Chain) -> dict[str, str]:
    """For the bands, caps, motors and gripper, from the colours that the links have most."""
    main = [colour for colour, _ in Counter(filter(None, _colours(robot, chain))).most_common()]
    if not main:
        return {}
    every = [
        colour
        for joint in robot.path_to(chain.tip)
        for link in (joint.parent, joint.child)
        for colour in robot.colours.get(link, ())
    ]
    bright = [colour for colour in main if _brightness(colour) > _DARK] or main
    paints = {"body": bright[0], "shell": bright[0], "accent": bright[min(1, len(bright) - 1)]}
    darkest = min(every, key=_brightness, default=main[0])
    return paints | ({"dark": darkest} if _brightness(darkest) <= _DARK else {})
