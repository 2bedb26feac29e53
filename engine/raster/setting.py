"""All in a picture that is not a mesh: the lights, the floor and the backdrop."""

from typing import NamedTuple

import numpy as np

from ..maths.vector import Vector, unit
from .records import SETTING

Colour = tuple[float, float, float]


class Setting(NamedTuple):
    """The floor is the plane z = 0: a gridded mat, on tiles that fade into the backdrop."""

    centre: tuple[float, float] = (0.0, 0.0)
    radius: float = 0.5  # shadows are cast within this distance of the centre
    fade: float = 1.7  # at this distance only the backdrop is left
    mat: tuple[float, float] = (0.4, 0.4)  # half its size along x and y
    grid: float = 0.025  # between the mat's lines; every fourth is stronger
    contact: float = 0.02  # walls darken over this height, where they meet the floor
    towards_key: Vector = (0.35, -0.5, 1.0)  # must point upwards
    towards_fill: Vector = (0.2, 1.0, 0.25)
    key: Colour = (0.43, 0.37, 0.26)
    fill: Colour = (0.13, 0.16, 0.21)
    sky: Colour = (0.69, 0.72, 0.81)  # the light on a face that looks up
    bounce: Colour = (0.60, 0.57, 0.60)  # and on one that looks down
    shade: Colour = (0.60, 0.64, 0.77)  # what a shadow multiplies the floor by
    mat_colour: Colour = (0.36, 0.70, 0.68)
    line_colour: Colour = (0.85, 0.97, 0.94)
    tile_colour: Colour = (0.96, 0.87, 0.73)
    other_tile_colour: Colour = (0.93, 0.82, 0.67)
    backdrop_top: Colour = (0.98, 0.80, 0.66)
    backdrop_bottom: Colour = (0.96, 0.86, 0.74)

    def record(self) -> np.ndarray:
        """As kernels read it."""
        setting = self._replace(towards_key=unit(self.towards_key), towards_fill=unit(self.towards_fill))
        return np.array([tuple(getattr(setting, name) for name in SETTING.names or ())], SETTING)
