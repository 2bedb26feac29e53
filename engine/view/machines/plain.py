"""Parts for an arm that has no look of its own, made to fit its joints, link widths and gripper."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from ...arms.geometry import MILLIMETRE
from ...arms.look_file import FIXED, GRIPPER, Beam, Box, Cylinder, Lathe, Part, Ram, Stud, link_names
from ...arms.rig import Rig
from ...arms.shape import Guide, guide_of
from ...maths.rotation import rotate, unrotate


class Span(NamedTuple):
    """The line that a rigid link runs along, in millimetres."""

    start: np.ndarray
    end: np.ndarray
    width: float


def plain_parts(rig: Rig) -> dict[str, list[Part]]:
    """Each hinge is a motor, or a collar where the arm rolls, each slide a rod or a rail, and each link a beam."""
    file, names = rig.arm.file, link_names(rig.arm.file)
    parts: dict[str, list[Part]] = defaultdict(list)
    spans = _spans(rig)
    for index, (joint, span) in enumerate(zip(file.joint, spans, strict=False)):
        axis = np.array(joint.axis) / np.linalg.norm(joint.axis)
        before = spans[index - 1] if index else span
        onward = spans[min(index + 1, len(spans) - 1)]
        link = parts[names[index + 1]]
        paint = joint.colour or ("shell" if index % 2 else "body")
        if joint.slides:
            guide = guide_of(rig, index)
            fixed, moving = _rod(guide, span, before, axis) if guide.rod else _rail(guide, span, axis)
            parts[names[index]] += fixed
            link += moving
            paint = "metal" if guide.rod else paint
        elif _runs_along(span, axis) and _runs_along(before, axis):
            # A roll that shares its place with the next hinge is drawn a little way back along the link before.
            back = 0.0 if np.any(span.end != span.start) else np.sign((before.end - before.start) @ axis)
            link += _collar(span.start - back * span.width * axis, axis, span.width)
        else:
            # Near the gripper a motor shrinks, so that it does not hide the tool.
            room = max(1.4 * float(np.linalg.norm(_wrist(rig) - joint.at)), 0.75 * span.width)
            link += _motor(span.start, axis, min(max(span.width, min(before.width, 1.25 * span.width)), room))
        link += _beam(span, axis, paint, min(onward.width / span.width, 0.88))
        if index and not joint.slides and np.linalg.norm(before.end - span.start) > 1.1 * max(before.width, span.width):
            parts[names[index]] += _motor(before.end, axis, span.width)  # there is room for a housing on each link
        if index:  # links that run side by side share an axle
            parts[names[index]] += _axle(before.end, span.start, 0.95 * min(span.width, before.width))
    if file.segment and file.tip:
        parts[names[-2]] += _beam(spans[-1], np.array((0, 1, 0)), "shell")
    if file.gripper.swivel:
        parts[GRIPPER] += _axle(_hook(rig), _hook(rig) * (0, 0, 1), 0.2 * file.play.block)
    elif not file.segment:
        parts[names[-2]] += _axle(spans[-1].end, _wrist(rig), 0.7 * spans[-1].width)
    if file.joint:
        parts[FIXED] += _footing(rig, spans[0])
    return dict(parts)


def plain_rams(rig: Rig) -> list[Ram]:
    """A gripper on a swivel hangs from a strut, since it does not turn with the last link."""
    file = rig.arm.file
    if not file.gripper.swivel:
        return []
    end = _spans(rig)[-1].end if file.joint and not file.segment else _wrist(rig)
    pins = _triple(end), _triple(_hook(rig))
    return [Ram((link_names(file)[-2], GRIPPER), pins, 0.16 * file.play.block, 0.5 * file.gripper.length)]


def _aside(rig: Rig) -> np.ndarray:
    """How far beside the gripper the last link runs."""
    file = rig.arm.file
    return np.array((0, 0, 0) if file.segment else file.joint[-1].shift, float)


def _hook(rig: Rig) -> np.ndarray:
    """Where the strut meets a gripper on a swivel, in the grip's frame: above it, and level with the last link."""
    gripper = rig.arm.file.gripper
    x, y, _ = unrotate(rig.hanging, rotate(rig.base[0], _triple(_aside(rig))))
    return np.array((x, y, gripper.centre - gripper.length))


def _wrist(rig: Rig) -> np.ndarray:
    """Where the last link ends. One that passes beside a swivel runs all the way to the tip."""
    gripper, (axes, tip) = rig.arm.file.gripper, rig.arm.tip
    short = 0.0 if gripper.swivel and _aside(rig).any() else gripper.length
    return np.array(tip) / MILLIMETRE - short * np.array(rotate(axes, rig.grip_in_tip[0][2]))


def _spans(rig: Rig) -> list[Span]:
    """One for each joint, and one more if a tip stands off from the end of the last segment."""
    file, chain = rig.arm.file, rig.arm.chain
    usual = max(rig.arm.reach, rig.block_size) / MILLIMETRE / 10
    places = [np.array(joint.at, float) for joint in file.joint]
    ends = [*places[1:], places[-1] if file.segment else _wrist(rig)] if places else []
    spans: list[Span] = []
    for joint, start, end in zip(file.joint, places, ends, strict=True):
        width = joint.width or (0.9 * spans[-1].width if spans else usual)
        spans.append(Span(start + joint.shift, end + joint.shift, width))
    if spans and file.segment:  # the hinge at a trunk's root must not hide its spools
        spans[-1] = spans[-1]._replace(width=min(spans[-1].width, 1.6 * file.segment[0].radius))
    if file.segment and file.tip:
        end = (chain[-1]["rest"] @ (0, 0, chain[-1]["length"], 1))[:3] / MILLIMETRE
        spans.append(Span(end, _wrist(rig), file.segment[-1].radius))
    return spans


def _runs_along(span: Span, axis: np.ndarray) -> bool:
    run = span.end - span.start
    return bool(abs(run @ axis) >= 0.9 * np.linalg.norm(run))


def _collar(centre: np.ndarray, axis: np.ndarray, size: float) -> list[Part]:
    at, along = _triple(centre), _triple(axis)
    return [
        Cylinder(at=at, axis=along, radius=0.62 * size, length=0.4 * size, bevel=0.06 * size, paint="dark"),
        Cylinder(at=at, axis=along, radius=0.65 * size, length=0.12 * size, paint="accent"),
    ]


def _motor(centre: np.ndarray, axis: np.ndarray, size: float) -> list[Part]:
    at, along = _triple(centre), _triple(axis)
    parts: list[Part] = [
        Cylinder(at=at, axis=along, radius=0.62 * size, length=1.14 * size, bevel=0.08 * size, paint="dark")
    ]
    for outward in (axis, -axis):
        face, facing = _triple(centre + 0.57 * size * outward), _triple(outward)
        parts.append(Stud(at=face, axis=facing, radius=0.44 * size, height=0.07 * size, sides=16, paint="accent"))
        parts.append(Stud(at=face, axis=facing, radius=0.17 * size, height=0.13 * size, paint="metal"))
    return parts


def _rod(guide: Guide, span: Span, before: Span, axis: np.ndarray) -> tuple[list[Part], list[Part]]:
    """A sleeve on the link before, and the rod that runs through it, with a stop on its far end."""
    start, end = (np.array(place) / MILLIMETRE for place in guide[1:])
    along, size, level = _triple(axis), max(before.width, 1.5 * span.width), float((before.end - span.start) @ axis)
    top = min(start, end, key=lambda place: float(place @ axis)) + (min(level, 0.0) - 0.8 * size) * axis
    sleeve, length = _triple(span.start + level * axis), 1.3 * size
    fixed: list[Part] = [
        Cylinder(at=sleeve, axis=along, radius=0.56 * size, length=length, bevel=0.1 * size, paint="dark"),
        Cylinder(at=sleeve, axis=along, radius=0.59 * size, length=0.2 * length, paint="accent"),
    ]
    stop = Cylinder(at=_triple(top), axis=along, radius=0.8 * span.width, length=0.7 * span.width, paint="accent")
    return fixed, [*_axle(top, max(start, end, key=lambda place: float(place @ axis)), span.width), stop]


def _rail(guide: Guide, span: Span, axis: np.ndarray) -> tuple[list[Part], list[Part]]:
    """A rail with a stop at each end, and the carriage that runs along it."""
    start, end = (np.array(place) / MILLIMETRE for place in guide[1:])
    start, _, end = sorted((start, span.start, end), key=lambda place: float(place @ axis))  # it reaches its own link
    size, along, length = span.width, _triple(axis), float(np.linalg.norm(end - start)) + 2 * span.width

    def block(at: np.ndarray, side: float, long: float, paint: str) -> Part:
        return Box(at=_triple(at), axis=along, size=(side, side, long), bevel=0.1 * size, paint=paint)

    stops = [block(place, size, 0.3 * size, "dark") for place in (start - size * axis, end + size * axis)]
    carriage = [block(span.start, 1.2 * size, 1.5 * size, "dark"), block(span.start, 1.28 * size, 0.4 * size, "accent")]
    return [block((start + end) / 2, 0.7 * size, length, "metal"), *stops], carriage


def _beam(span: Span, axis: np.ndarray, paint: str, taper: float = 0.88) -> list[Part]:
    """`taper` is its width at the far end, as a share of that at the near one."""
    run, width = span.end - span.start, span.width
    length = float(np.linalg.norm(run))
    if length < 0.05 * width:
        return []

    def beam(sections: list[tuple[float, float]], paint: str) -> Part:
        sized = [(0.0, 0.0, along * length, girth * width, girth * width) for along, girth in sections]
        return Beam(
            at=_triple(span.start), axis=_triple(run), across=_triple(axis), sections=sized, roundness=0.6, paint=paint
        )

    if length < 2.5 * width:
        return [beam([(0, 1), (1, taper)], paint)]
    band = "body" if paint == "shell" else "shell"
    return [
        beam([(0, 1), (0.25, 0.98), (0.7, 0.88 * taper), (1, 0.92 * taper)], paint),
        beam([(0.34, 0.99), (0.46, 0.93)], band),
    ]


def _axle(start: np.ndarray, end: np.ndarray, width: float) -> list[Part]:
    length = float(np.linalg.norm(end - start))
    if length < 0.01 * width:
        return []
    middle, axis = _triple((start + end) / 2), _triple(end - start)
    return [Cylinder(at=middle, axis=axis, radius=width / 2, length=length + width / 2, sides=10, paint="metal")]


def _footing(rig: Rig, first: Span) -> list[Part]:
    """A flange at the base's origin, and a column from there to the first joint."""
    width, joint = first.width, rig.arm.file.joint[0]
    flange = [(0.85 * width, 0.0), (0.85 * width, 0.08 * width), (0.75 * width, 0.14 * width), (0.0, 0.14 * width)]
    column = _beam(Span(np.zeros(3), first.start, 1.1 * width), np.array(joint.axis), "dark")
    if any(joint.shift):
        return _axle(np.array(joint.at) + 2 * np.array(joint.shift), first.start, 0.6 * width) + column[: any(joint.at)]
    return [Lathe(profile=flange, paint="stand-trim"), *column]


def _triple(vector: np.ndarray) -> tuple[float, float, float]:
    return float(vector[0]), float(vector[1]), float(vector[2])
