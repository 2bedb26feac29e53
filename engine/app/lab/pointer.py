"""Placing the target with the mouse, in the 3D picture."""

import numpy as np
import pygame

from ...maths.vector import UP, Vector, add_scaled
from ...view.overlay import Marker, Overlay, Polyline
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
        self._grasp: np.ndarray | None = None  # pixels from the pointer to the foot
        self._height = 0.0  # of the target over its foot

    @property
    def dragging(self) -> bool:
        return self._grasp is not None

    def handle(self, event: pygame.Event, ui: Ui, shown: bool) -> bool:
        """True if the target moved."""
        lab, size = self.lab, self.lab.app.window.surface.size
        camera = lab.live.viewport.orbit.camera
        if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT and shown and not ui.has_pointer:
            foot = lab.target if lab.upright else lab.foot()
            offsets = camera.project((lab.target, foot), size)[:, :2] - event.pos
            if np.linalg.norm(offsets, axis=1).min() < _DRAG_RADIUS * ui.scale:
                self._grasp, self._height = offsets[1], lab.target[2] - foot[2]
                return False
        if self._grasp is None:
            ray = lab.live.viewport.handle(event, ui)
            return bool(ray and self._place(*ray, lab.hover))
        let_go = event.type == pygame.MOUSEBUTTONUP and event.button == pygame.BUTTON_LEFT
        if let_go or event.type == pygame.WINDOWFOCUSLOST:
            self._grasp = None
        elif event.type == pygame.MOUSEMOTION:
            return self._place(*camera.ray(self._grasp + event.pos, size), self._height)
        return False

    def overlay(self) -> Overlay:
        lab, colour = self.lab, rgb(style.ACCENT)
        foot = lab.foot()
        stem = outlined((foot, lab.target), style.ACCENT, 1.5)
        ring = Polyline(_RING * 0.3 * lab.rig.block_size + foot, colour, 3)
        return Overlay(lines=[*stem, ring], markers=[Marker(lab.target, colour, 8, on_top=True)])

    def _place(self, eye: Vector, way: Vector, height: float) -> bool:
        if surface := self.lab.surface(eye, way):
            self.lab.aim_at(add_scaled(surface, UP, height))
            self.lab.target_placed = True
        return bool(surface)
