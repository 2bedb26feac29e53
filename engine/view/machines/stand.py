"""A stand: each of its solid boxes dressed as a cabinet on a foot, or as a girder if it is clear of the floor."""

from ...arms.geometry import MILLIMETRE
from ...arms.look_file import Beam, Box, Part, Plate, Stud
from ...arms.rig import Rig
from ...maths.pose import matrix_of
from ...raster.mesh import Mesh
from .parts import Workshop

_ON_FLOOR = 1e-6  # m


def stand_mesh(rig: Rig, drop: float, shop: Workshop) -> Mesh:
    """In the world. The top `drop` millimetres of each post are left out."""
    meshes = []
    for box in rig.stand:
        x, y, z = (2 * half / MILLIMETRE for half in box.half)
        grounded = box.pose[1][2] - box.half[2] < _ON_FLOOR
        if grounded and z <= drop:
            continue
        parts = _post(x, y, z - drop) if grounded else _girder(x, y, z)
        meshes.append(shop.build(parts).moved(z=-box.half[2]).transformed(matrix_of(box.pose)))
    return Mesh.join(meshes)


def _post(x: float, y: float, height: float) -> list[Part]:
    side = min(x, y)
    rim, waist = min(0.13 * side, 0.25 * height), 0.1 * side
    flare = 0.1 * side  # of the foot: too little to get in the way of a block
    foot = [(0, 0, 0, x + flare, y + flare), (0, 0, 0.7 * rim, x + flare, y + flare), (0, 0, 1.2 * rim, x, y)]
    parts: list[Part] = [
        Beam(sections=list(foot), roundness=0.25, paint="stand-trim"),
        Beam(sections=[(0, 0, z, x - waist, y - waist) for z in (rim, height - rim)], roundness=0.25, paint="stand"),
        Box(at=(0, 0, height - rim / 2), size=(x, y, rim), bevel=0.25 * rim, paint="stand-trim"),
    ]
    for bolt in (-1, 1):
        at = (x / 2 - 0.11 * side, bolt * (y / 2 - 0.11 * side), height)
        parts.append(Stud(at=at, radius=0.04 * side, height=0.025 * side, mirror="x", paint="metal"))
    bands = min(int(height / (3 * side)), 8)  # a tall post is made of several lengths
    if bands:
        step = height / (bands + 1)
        size = (x - waist / 3, y - waist / 3, 0.3 * side)
        parts.append(Box(at=(0, 0, step), size=size, bevel=0.08 * side, row=(bands, (0, 0, step))))
    if height > 0.9 * side:
        for axis, depth, width in (("x", x, y), ("y", y, x)):
            parts += _panel(axis, (depth - waist) / 2, width, height - 2 * rim, rim)
    return parts


def _panel(axis: str, depth: float, width: float, height: float, bottom: float) -> list[Part]:
    """A stripe and a vent on two opposite faces of a post."""

    def bar(z: float, tall: float, paint: str, count: int = 1) -> Part:
        wide, deep = 0.5 * width, 2 * depth + 0.03 * width
        size = (deep, wide, tall) if axis == "x" else (wide, deep, tall)
        return Box(at=(0, 0, z), size=size, row=(count, (0, 0, 2 * tall)), paint=paint)

    tall = min(0.045 * width, 0.04 * height)
    return [
        bar(bottom + 3.5 * tall, tall, "stand-trim", count=4),
        bar(bottom + height - 5 * tall, 3 * tall, "body"),
        bar(bottom + height - 8 * tall, tall, "accent"),
    ]


def _girder(x: float, y: float, z: float) -> list[Part]:
    length, width = max(x, y), min(x, y)
    flange = 0.16 * min(z, width)
    holes = max(1, min(int(length / (1.3 * z)), 12))
    step, radius = length / holes, 0.2 * min(z, length)
    first, lengthwise = (step - length) / 2, x >= y
    return [
        Box(at=(0, 0, z / 2), size=(x - flange, y - flange, z - flange), paint="stand"),
        Box(
            at=(0, 0, flange / 2),
            size=(x + flange / 4, y + flange / 4, flange),
            row=(2, (0, 0, z - flange)),
            bevel=flange / 4,
            paint="body",
        ),
        Plate(
            at=(first, 0, z / 2) if lengthwise else (0, first, z / 2),
            axis="y" if lengthwise else "x",
            across="x" if lengthwise else "y",
            row=(holes, (step, 0, 0) if lengthwise else (0, step, 0)),
            outline=[(-step / 8, 0, radius), (step / 8, 0, radius)],
            thickness=width - 0.8 * flange,
            paint="stand-trim",
        ),
    ]
