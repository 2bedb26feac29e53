"""Placing the target with the mouse, in the 3D picture."""

from functools import partial

import numpy as np
import pygame

from ...maths.vector import UP, add_scaled
from ...view.overlay import Marker, Overlay, Polyline
from ..editing.dragging import Dragger, Hold, Pixel, Ray, nearest
from ..widgets import Ui, style
from ..widgets.style import rgb
from .lab import Lab
from .panel import outlined

_DRAG_RADIUS = 18  # points from the target, within which a drag moves it
_RING = np.array([(np.cos(turn), np.sin(turn), 0.02) for turn in np.linspace(0, 2 * np.pi, 25)])


class Pointer:
    """A click puts the target's foot on the surface under it. A drag of the target moves it, and any other orbits."""

    def __init__(self, lab: Lab) -> None:
        self.lab = lab
        self._dragger, self._moved = Dragger(self._take), False

    @property
    def dragging(self) -> bool:
        return self._dragger.hold is not None

    def handle(self, event: pygame.Event, ui: Ui, shown: bool) -> bool:
        """True if the target moved."""
        viewport, self._moved = self.lab.live.viewport, False
        dragged = (shown or self.dragging) and self._dragger.handle(event, ui, viewport.orbit.camera)
        if not dragged and (ray := viewport.handle(event, ui)):
            self._place(ray, self.lab.hover)
        return self._moved

    def overlay(self) -> Overlay:
        lab, colour = self.lab, rgb(style.ACCENT)
        foot = lab.foot()
        stem = outlined((foot, lab.target), style.ACCENT, 1.5)
        ring = Polyline(_RING * 0.3 * lab.rig.block_size + foot, colour, 3)
        return Overlay(lines=[*stem, ring], markers=[Marker(lab.target, colour, 8, on_top=True)])

    def _take(self, pixel: Pixel) -> Hold | None:
        lab = self.lab
        foot = lab.target if lab.upright else lab.foot()
        if nearest((lab.target, foot), pixel, _DRAG_RADIUS, lab.live.viewport.orbit.camera, lab.app.screen.ui) is None:
            return None
        return Hold(foot, partial(self._place, height=lab.target[2] - foot[2]))

    def _place(self, ray: Ray, height: float) -> None:
        if surface := self.lab.surface(*ray):
            self.lab.aim_at(add_scaled(surface, UP, height))
            self.lab.target_placed = self._moved = True
