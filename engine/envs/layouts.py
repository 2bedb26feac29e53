"""Random layouts of a pick, a stack or a toss, within the part of the floor that an arm works well in."""

from itertools import combinations, cycle, groupby
from math import dist
from typing import Any

import numpy as np

from ..arms.arm_file import ArmFile
from ..errors import InputError
from ..maths.trig import sincos
from ..maths.vector import Vector
from ..play.level import Level, build_level
from ..play.level_file import LevelFile, LevelSource
from ..play.level_tables import ArmTable, BlockTable, CameraTable, GoalTable, SolidTable, ZoneTable
from ..sim.arm_body import ArmBody
from ..sim.colours import Colour
from ..sim.reach import comes_down_at, is_clear_of_stand
from ..sim.simulation import Simulation

_SPREAD = 0.9  # radians to either side of straight ahead
_SOUNDINGS = np.arange(1, 41) / 40  # the shares of the reach that are tried
_BENCHES = 0.2, 0.35, 0.5, 0.65  # reaches: the heights that are tried for a planar arm's bench
_COLOURS: tuple[Colour, ...] = "red", "green", "purple"  # which stand out from the mat and the pad
_CAMERA = CameraTable(pitch=42)  # high enough to tell near from far
_MOST_TRIES = 1000
# In blocks:
_PAD, _BIN, _WALL = 2.0, 4.0, 1.5
_APART = 1.5  # between two blocks' centres: enough at any yaw
_CLEAR_OF_PAD = 1.9  # between the centres of a block and the pad
_BIN_BEYOND = 3.0, 4.5  # from the end of the arm's reach to the bin's centre
_BENCH = 1.2, 0.2  # its width, which a planar arm's links pass beside, and its thickness


class Layouts:
    """Lengths are in millimetres here, as in a level's file."""

    def __init__(self, kind: str, arm: ArmFile, model: str, blocks: int) -> None:
        self.kind, self.blocks, self._size = kind, blocks, arm.play.block
        self._arms, self._tables = (arm,), [ArmTable(model)]
        self._bare = build_level(self._source())
        body = Simulation(self._bare.stage).arms[0]
        self._planar, self._reach = body.rig.upright_plane is not None, 1000 * body.rig.arm.reach
        heights = [self._reach * share for share in _BENCHES] if self._planar else [0.0]
        bands = [(self._band(body, height), height) for height in heights]
        (self._near, self._far), self._height = max(bands, key=lambda found: found[0][1] - found[0][0])
        self._spread = 0.0 if self._planar else _SPREAD
        self.draw(np.random.default_rng(0))  # so that an arm with no room fails now

    def draw(self, chance: np.random.Generator) -> Level:
        """Nothing overlaps, every block can be grabbed, and none is in the zone."""
        for _ in range(_MOST_TRIES if self._far else 0):
            shares = chance.random((1 + self.blocks, 3)).tolist()
            zone, *places = (self._spot(out, round_) for out, round_, _ in shares)
            if self.kind == "toss":
                zone = self._bin_spot(*shares[0][:2])
            if all(dist(a, b) >= _APART * self._size for a, b in combinations(places, 2)) and all(
                dist(zone, place) >= _CLEAR_OF_PAD * self._size for place in places
            ):
                return self._level(zone, places, [0.0 if self._planar else 90.0 * turn for *_, turn in shares[1:]])
        raise InputError(f"arm: {self._arms[0].name} has no room in front of it for a {self.kind} of {self.blocks}")

    def widest(self) -> Level:
        """One with something at each extreme, so that a camera that shows it shows them all."""
        ends = [(out, round_) for out in (0.0, 1.0) for round_ in (0.0, 0.5, 1.0)]
        places = [self._spot(*end) for end in ends] + [self._bin_spot(*end) for end in ends if self.kind == "toss"]
        return self._level(places[-2], places, [0.0] * len(places))

    def _spot(self, out: float, round_: float) -> Vector:
        """`out` and `round_` are shares of the ranges of the distance and of the bearing."""
        return self._polar(self._near + out * (self._far - self._near), round_, self._height)

    def _bin_spot(self, out: float, round_: float) -> Vector:
        beyond = _BIN_BEYOND[0] + out * (_BIN_BEYOND[1] - _BIN_BEYOND[0])
        return self._polar(self._far + beyond * self._size, round_, 0.0)

    def _polar(self, radius: float, round_: float, height: float) -> Vector:
        sine, cosine = sincos((2.0 * round_ - 1.0) * self._spread)
        return radius * cosine, radius * sine, height

    def _level(self, at: Vector, places: list[Vector], yaws: list[float]) -> Level:
        size, tossed = self._size, self.kind == "toss"
        width = (_BIN if tossed else _PAD) * size
        zone = ZoneTable("bin" if tossed else "pad", at, (width, width), _WALL * size * tossed)
        blocks = [
            BlockTable(colour=colour, at=(x, y, z + size / 2), yaw=yaw)
            for colour, (x, y, z), yaw in zip(cycle(_COLOURS), places, yaws)
        ]
        middle, (wide, thick) = (self._near + self._far) / 2, (part * size for part in _BENCH)
        bench = SolidTable((middle, 0.0, self._height - thick / 2), (self._far - self._near + size, wide, thick))
        goal = GoalTable(self.kind, zone.name, self.blocks)
        source = self._source(block=blocks, zone=[zone], goal=[goal], solid=[bench] * self._planar)
        return build_level(source, rigs=self._bare.stage.rigs)

    def _source(self, **tables: Any) -> LevelSource:
        file = LevelFile(format=1, name=self.kind.title(), camera=_CAMERA, arm=self._tables, **tables)
        return LevelSource(file, self._arms)

    def _band(self, body: ArmBody, height: float) -> tuple[float, float]:
        """The longest range of distances at which the arm can lift a block, and build the tower, on every bearing."""
        bearings = [sincos(turn) for turn in ((0.0,) if self._planar else (-_SPREAD, 0.0, _SPREAD))]
        layers = range(max(2, self.blocks))

        def works(radius: float) -> bool:
            points = [(radius * cosine / 1000, radius * sine / 1000, height / 1000) for sine, cosine in bearings]
            clear = all(is_clear_of_stand(body.rig, point, _PAD / 2) for point in points)
            return clear and all(comes_down_at(body, point, layer) for point in points for layer in layers)

        runs = [list(run) for good, run in groupby((_SOUNDINGS * self._reach).tolist(), works) if good]
        longest = max(runs, key=len, default=[0.0])
        return longest[min(1, len(longest) - 1)], longest[max(len(longest) - 2, 0)]  # short of the very edges
