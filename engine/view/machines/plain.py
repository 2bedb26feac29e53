"""Parts for an arm that has no look of its own, made to fit its joints, link widths and gripper."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from ...arms.geometry import MILLIMETRE
from ...arms.look_file import FIXED, GRIPPER, Beam, Cylinder, Lathe, Part, Ram, Stud, link_names
from ...arms.rig import Rig
from ...maths.pose import apply, compose


class Span(NamedTuple):
    """The line that a rigid link runs along, in millimetres."""

    start: np.ndarray
    end: np.ndarray
    width: float


def plain_parts(rig: Rig) -> dict[str, list[Part]]:
    """Each hinge is a motor can or a collar, and each link a tapering beam."""
    file, names = rig.arm.file, link_names(rig.arm.file)
    parts: dict[str, list[Part]] = defaultdict(list)
    spans = _spans(rig)
    for index, (joint, span) in enumerate(zip(file.joint, spans, strict=False)):
        axis = np.array(joint.axis) / np.linalg.norm(joint.axis)
        before = spans[index - 1] if index else span
        parts[names[index + 1]] += _hinge(span, axis, max(span.width, min(before.width, 1.25 * span.width)))
        parts[names[index + 1]] += _beam(span, axis, "shell" if index % 2 else "body")
        if index:  # links that run side by side share an axle
            parts[names[index]] += _axle(before.end, span.start, 0.6 * min(span.width, before.width))
    if file.segment and file.tip:
        parts[names[-2]] += _beam(spans[-1], np.array((0, 1, 0)), "body")
    if not file.gripper.swivel and spans:
        parts[names[-2]] += _axle(spans[-1].end, _wrist(rig), 0.7 * spans[-1].width)
    if file.joint:
        parts[FIXED] = _footing(rig, spans[0])
    return dict(parts)


def plain_rams(rig: Rig) -> list[Ram]:
    """A gripper on a swivel hangs from a strut, since it does not turn with the last link."""
    file = rig.arm.file
    if not file.gripper.swivel:
        return []
    end = _spans(rig)[-1].end if file.joint and not file.segment else _wrist(rig)
    pins = _triple(end), (0.0, 0.0, file.gripper.centre - file.gripper.length)
    return [Ram((link_names(file)[-2], GRIPPER), pins, 0.16 * file.play.block, 0.5 * file.gripper.length)]


def _wrist(rig: Rig) -> np.ndarray:
    """Where the gripper begins."""
    pointing = compose(rig.arm.tip, (rig.grip_in_tip[0], (0.0, 0.0, 0.0)))
    return np.array(apply(pointing, (0.0, 0.0, -rig.arm.file.gripper.length * MILLIMETRE))) / MILLIMETRE


def _spans(rig: Rig) -> list[Span]:
    """One for each hinge, and one more if a tip stands off from the end of the last segment."""
    file, chain = rig.arm.file, rig.arm.chain
    usual = rig.arm.reach / MILLIMETRE / 11
    places = [np.array(joint.at, float) for joint in file.joint]
    ends = [*places[1:], places[-1] if file.segment else _wrist(rig)] if places else []
    spans = [
        Span(start + joint.shift, end + joint.shift, joint.width or usual)
        for joint, start, end in zip(file.joint, places, ends, strict=True)
    ]
    if file.segment and file.tip:
        end = (chain[-1]["rest"] @ (0, 0, chain[-1]["length"], 1))[:3] / MILLIMETRE
        spans.append(Span(end, _wrist(rig), file.segment[-1].radius))
    return spans


def _hinge(span: Span, axis: np.ndarray, size: float) -> list[Part]:
    at, along, run = _triple(span.start), _triple(axis), span.end - span.start
    if abs(run @ axis) >= 0.9 * np.linalg.norm(run):  # it rolls
        return [
            Cylinder(at=at, axis=along, radius=0.6 * size, length=0.4 * size, bevel=0.06 * size, paint="dark"),
            Cylinder(at=at, axis=along, radius=0.63 * size, length=0.12 * size, paint="accent"),
        ]
    parts: list[Part] = [
        Cylinder(at=at, axis=along, radius=0.62 * size, length=1.14 * size, bevel=0.08 * size, paint="dark")
    ]
    for outward in (axis, -axis):
        face, facing = _triple(span.start + 0.57 * size * outward), _triple(outward)
        parts.append(Stud(at=face, axis=facing, radius=0.44 * size, height=0.07 * size, sides=16, paint="accent"))
        parts.append(Stud(at=face, axis=facing, radius=0.17 * size, height=0.13 * size, paint="metal"))
    return parts


def _beam(span: Span, axis: np.ndarray, paint: str) -> list[Part]:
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
        return [beam([(0, 1), (1, 0.88)], paint)]
    band = "body" if paint == "shell" else "shell"
    return [beam([(0, 1), (0.25, 0.98), (0.7, 0.76), (1, 0.8)], paint), beam([(0.34, 0.99), (0.46, 0.93)], band)]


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
