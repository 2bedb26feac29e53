"""A fan on its stand, and streaks that show where its wind goes."""

from math import degrees

import numpy as np

from ..maths.pose import matrix_of
from ..raster.mesh import Instances, Mesh, Style
from ..sim.stage import Fan
from .boxes import fading
from .placing import IDENTITY, cube_round, scattered, stretch, turned
from .shapes import cylinder, lathe, placement, rod, sphere
from .theme import CUES, WHITE

_SPIN = 9.0  # radians a second: slow enough that the blades never seem to strobe
_CROSSINGS = 1.1  # of the whole reach, that a streak makes in a second
_STREAKS = 22
_DEPTH = 0.5  # of its housing, in radii

# Each is modelled with a radius of 1, blowing along z from z = 0.
_STREAK = lathe([(0, -1), (1, 0.6), (0, 1)], 4).painted(WHITE)
_BLADE = sphere(1, 10).transformed(placement((0.5, 0, -0.22), (0, 0.45, 1)) @ stretch((0.4, 0.23, 0.03)))
_ROTOR = Mesh.join(
    (
        *(_BLADE.painted(WHITE, 0.5).transformed(turned(90 * n)) for n in range(4)),
        sphere(0.2).painted(CUES.aim).moved(z=-0.16),
    )
)
_HOUSING = Mesh.join(
    (
        lathe([(0.94, -_DEPTH), (1.08, -_DEPTH), (1.12, -0.08), (1.06, 0), (0.94, -0.03), (0.94, -_DEPTH)], 24).painted(
            CUES.fan, 0.6
        ),
        cylinder(0.96, 0.04, sides=24).painted(CUES.iron, 0.1).moved(z=0.03 - _DEPTH),
        cylinder(0.4, 0.45, 0.12).painted(CUES.fan, 0.6).moved(z=-0.2 - _DEPTH),
    )
)
# A sunflower's spiral spreads the streaks evenly over the face.
_ANGLES, _OUT = 2.4 * np.arange(_STREAKS), 0.95 * np.sqrt((np.arange(_STREAKS) + 0.5) / _STREAKS)
_PHASES = np.random.default_rng(3).permutation(_STREAKS) / _STREAKS


class FanView:
    def __init__(self, fan: Fan, unit: float) -> None:
        self.fan, self._unit = fan, unit
        self._face = matrix_of(fan.pose) @ placement(z_axis=(1, 0, 0)) @ stretch(fan.radius)
        motor = (self._face @ (0, 0, -0.2 - _DEPTH, 1))[:3]
        foot = motor * (1, 1, 0)
        stand = [cylinder(0.55 * fan.radius, 0.16 * fan.radius, 0.05 * fan.radius).moved(*foot)]
        stand.append(rod(foot, motor, 0.1 * fan.radius))
        body = _HOUSING.transformed(self._face), Mesh.join(stand).painted(CUES.iron, 0.5)
        self._body, self._cubes = Mesh.join(body), (self._face @ cube_round(_HOUSING))[None]
        self.socket = (self._face @ (0, 0, -0.5 - _DEPTH, 1))[:3]  # where a plate's wire joins it

    def instances(self, seconds: float, blowing: bool, sights: np.ndarray) -> list[Instances]:
        """`seconds` is how long it has blown."""
        tint, rotor = fading(self._cubes, sights, self._unit), self._face @ turned(degrees(_SPIN * seconds))
        drawn = [Instances(self._body, IDENTITY, tint), Instances(_ROTOR, rotor, tint)]
        if blowing:
            length, thickness = self.fan.reach / self.fan.radius, 0.03 * self._unit / self.fan.radius
            along = (_PHASES + _CROSSINGS * seconds) % 1
            places = np.column_stack((_OUT * np.cos(_ANGLES), _OUT * np.sin(_ANGLES), length * (0.1 + 0.8 * along)))
            tints = np.tile((*CUES.wind, 0.0), (_STREAKS, 1))
            tints[:, 3] = 0.8 * np.minimum(12 * along, np.sqrt(1 - along))
            streaks = self._face @ scattered(places, np.diag((thickness, thickness, 0.1 * length)))
            drawn.append(Instances(_STREAK, streaks, tints, style=Style.GLOW))
        return drawn
