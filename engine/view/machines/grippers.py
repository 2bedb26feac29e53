"""Grippers, made to an arm file's sizes in the grip's frame: they point along z and part their fingers along y."""

from math import asin, cos, sin, sqrt
from typing import Protocol

import numpy as np

from ...arms.geometry import MILLIMETRE
from ...arms.look_file import Beam, Box, Cylinder, Lathe, Plate, Stud
from ...arms.rig import Rig
from ...raster.mesh import Instances
from ...sim.gripper import CUP_WIDTH, FINGER_THICKNESS, FINGER_WIDTH
from .parts import Workshop

_BOTH_SIDES = np.array((np.eye(4), np.diag((-1.0, -1.0, 1.0, 1.0))))


class Gripper(Protocol):
    def instances(self, grip: np.ndarray, opening: float, wash: np.ndarray) -> list[Instances]: ...


def make_gripper(rig: Rig, shop: Workshop) -> Gripper:
    match rig.arm.file.gripper.kind:
        case "claw":
            return Claw(rig, shop)
        case "jaws":
            return Jaws(rig, shop)
    return Suction(rig, shop)


class Claw:
    """Two fingers on one pivot. They bow outwards, round the shoulders of the block that their tips hold."""

    def __init__(self, rig: Rig, shop: Workshop) -> None:
        gripper, block = rig.arm.file.gripper, rig.block_size / MILLIMETRE
        widest = max(rig.span(0), rig.span(1)) / MILLIMETRE
        self._rig, self._length = rig, max(gripper.length, 0.8 * widest)
        self._pivot = gripper.centre - self._length
        # The finger is drawn as it is on a block, with its pivot at the origin and its tip at (out, down).
        out = min(block, widest) / 2
        down = sqrt(self._length**2 - out**2)
        self._drawn_at = asin(out / self._length)
        thick, wide = FINGER_THICKNESS * 2 * out, FINGER_WIDTH * block
        knee = (out + 0.9 * thick, max(down - 1.2 * out, 0.3 * down))
        outline = [
            (0, 0, 1.15 * thick),
            (*knee, 0.85 * thick),
            (out + 0.95 * thick, down - 1.5 * thick, 0.45 * thick),
            (out + 0.4 * thick, down - 0.35 * thick, 0.25 * thick),
            (out + 0.2 * thick, down - 1.7 * thick, 0),
            (out - 0.75 * thick, knee[1] + 1.35 * thick, -thick),
        ]
        self._finger = shop.build(
            [
                Plate(axis="x", across="y", outline=outline, thickness=0.75 * wide, bevel=thick / 5, paint="finger"),
                Box(
                    at=(0, out + thick / 6, down - thick),
                    size=(wide, thick / 3, 2 * thick),
                    bevel=thick / 10,
                    paint="cup",
                ),
                Stud(
                    at=(0.375 * wide, *knee), axis="x", mirror="x", radius=0.42 * thick, height=thick / 6, paint="dark"
                ),
            ]
        )
        hub = (0, 0, self._pivot)
        cheek = [(0, 0, 1.6 * thick), (-2 * thick, -1.5 * thick, thick / 2), (2 * thick, -1.5 * thick, thick / 2)]
        self._palm = shop.build(
            [
                Plate(
                    at=hub, axis="x", across="y", outline=cheek, thickness=1.15 * wide, bevel=thick / 4, paint="dark"
                ),
                Cylinder(
                    at=hub, axis="x", radius=0.8 * thick, length=1.35 * wide, bevel=thick / 6, sides=10, paint="accent"
                ),
            ]
        )

    def instances(self, grip: np.ndarray, opening: float, wash: np.ndarray) -> list[Instances]:
        turn = asin(min(max(self._rig.span(opening) / MILLIMETRE / (2 * self._length), -1), 1)) - self._drawn_at
        c, s = cos(turn), sin(turn)
        swing = np.array(((1, 0, 0, 0), (0, c, s, 0), (0, -s, c, self._pivot * MILLIMETRE), (0, 0, 0, 1)))
        return [Instances(self._palm, grip, wash=wash), Instances(self._finger, grip @ _BOTH_SIDES @ swing, wash=wash)]


class Jaws:
    """Two parallel fingers that slide along a rail."""

    def __init__(self, rig: Rig, shop: Workshop) -> None:
        gripper, block = rig.arm.file.gripper, rig.block_size / MILLIMETRE
        thick, wide = FINGER_THICKNESS * block, FINGER_WIDTH * block
        top = min(gripper.centre - gripper.length, -3 * thick)
        deep = min(max(-top - 0.55 * block, thick), 3 * thick)  # of the palm, which stays clear of a held block
        rail, reach = top + 0.55 * deep, rig.span(1) / MILLIMETRE / 2 + thick
        self._rig = rig
        self._palm = shop.build(
            [
                Box(at=(0, 0, top + 0.2 * deep), size=(1.5 * wide, 2.2 * reach, 0.4 * deep), bevel=0.12 * deep),
                Box(at=(0, 0, rail), size=(0.7 * wide, 2.1 * reach, 0.55 * deep), paint="metal"),
            ]
        )
        # A finger's gripping face is the plane y = 0.
        pad = 0.25 * thick
        blade = [(top + 0.9 * deep, 1.3, 1.4), (-thick, 1.2, 1.2), (0.4 * thick, 1.05, 0.8), (thick, 0.8, 0.45)]
        self._finger = shop.build(
            [
                Box(
                    at=(0, 0.9 * thick, top + 0.66 * deep),
                    size=(1.4 * wide, 1.8 * thick, 0.68 * deep),
                    bevel=thick / 5,
                    paint="dark",
                ),
                Beam(sections=[(0, pad + y * thick / 2, z, x * wide, y * thick) for z, x, y in blade], paint="finger"),
                Box(
                    at=(0, pad * 0.6, 0.4 * thick),
                    size=(0.8 * wide, 1.2 * pad, 0.7 * thick),
                    row=(3, (0, 0, -thick)),
                    paint="cup",
                ),
            ]
        )

    def instances(self, grip: np.ndarray, opening: float, wash: np.ndarray) -> list[Instances]:
        slide = np.eye(4)
        slide[1, 3] = self._rig.span(opening) / 2
        return [Instances(self._palm, grip, wash=wash), Instances(self._finger, grip @ _BOTH_SIDES @ slide, wash=wash)]


class Suction:
    """A bellows cup, with a ring that lights while it sucks."""

    def __init__(self, rig: Rig, shop: Workshop) -> None:
        gripper, radius = rig.arm.file.gripper, CUP_WIDTH / 2 * rig.block_size / MILLIMETRE
        length = max(gripper.length - gripper.centre, radius)
        tall = min(0.62 * length, 1.6 * radius)  # of the bellows
        folds = [(0.4, 1), (0.78, 0.86), (0.5, 0.7), (0.86, 0.54), (0.54, 0.38), (1, 0.06), (1, 0), (0, 0.1)]
        stem = [
            (0.95 * radius, -length),
            (0.9 * radius, -0.85 * length),
            (0.45 * radius, -0.8 * length),
            (0.45 * radius, -0.9 * tall),
        ]
        self._cup = shop.build(
            [
                Lathe(profile=[(r * radius, -z * tall) for r, z in folds], sides=16, paint="cup"),
                Lathe(profile=stem, sides=12, paint="metal"),
            ]
        )
        self._lamp = shop.build(
            [Cylinder(at=(0, 0, -0.86 * length), radius=radius, length=0.16 * length, paint="lamp")]
        )

    def instances(self, grip: np.ndarray, opening: float, wash: np.ndarray) -> list[Instances]:
        glow = 1.25 - opening
        return [Instances(self._cup, grip, wash=wash), Instances(self._lamp, grip, (glow, glow, glow, 1.0), wash)]
