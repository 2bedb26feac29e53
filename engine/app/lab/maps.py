"""Flat maps of the arm and of an overlay, from the side and from above, in which the target can be dragged."""

from math import cos, sin

import numpy as np
from numpy.typing import ArrayLike

from ...arms import analysis
from ...sim.snapshot import ArmState
from ...view.overlay import Overlay
from ...view.placing import corners_of, cube_onto
from ..widgets import Area, style
from ..widgets.style import Colour
from .lab import Lab
from .plots import Axis
from .widgets import FINE, LARGE, WELL, LabUi

_SOLID_COLOUR = (66, 76, 110)
_GRID = (36, 43, 66)
_BEHIND = 0.5  # of the reach: how much of a side map lies behind the base


class Map:
    """The side map is the upright plane through the base and the target."""

    def __init__(self, lab: Lab, side: bool) -> None:
        self.lab, self.side = lab, side
        arm, stage = lab.arm, lab.live.level.stage
        low, high = arm.limits.clip(-np.pi, np.pi).T
        poses = np.random.default_rng(0).uniform(low, high, (1500, len(low)))
        self.origin = np.array(lab.rig.base[1])
        points = (lab.in_world(arm.skeleton(poses)) - self.origin).reshape(-1, 3)
        radius, floor = float(np.hypot(points[:, 0], points[:, 1]).max()), -self.origin[2]
        self.low, self.high = points[:, :2].min(axis=0), points[:, :2].max(axis=0)
        if side:
            self.low, self.high = np.array((-_BEHIND * radius, floor)), np.array((radius, points[:, 2].max()))
        boxes = (*lab.rig.stand, *(solid.box for solid in stage.solids))
        self._furniture = [corners_of(cube_onto(box)[None]) for box in boxes]
        self.area, self.zoom, self._centre, self._step = Area(), 1.0, np.zeros(2), 0.0

    @property
    def plane(self) -> np.ndarray:
        """(2, 3): the map's right and up."""
        heading = self.lab.heading
        return np.array([(cos(heading), sin(heading), 0), (0, 0, 1)]) if self.side else np.eye(2, 3)

    def places(self, points: ArrayLike) -> np.ndarray:
        """Points of the world, on the screen."""
        return ((points - self.origin) @ self.plane.T - self._centre) * (self.zoom, -self.zoom) + self.area.center

    def points(self, places: ArrayLike) -> np.ndarray:
        """Places on the screen, as points of the map's plane."""
        flat = np.subtract(places, self.area.center) / (self.zoom, -self.zoom) + self._centre
        return self.origin + flat @ self.plane

    def lay_out(self, ui: LabUi, area: Area, name: str = "map") -> bool:
        """Draws the empty map. True if the target was dragged in it."""
        self.area, self._centre = area, (self.low + self.high) / 2
        self.zoom = float((np.subtract(area.size, 24) / np.maximum(self.high - self.low, 1e-3)).min())
        ui.box(area, WELL, 8)
        lab, touch = self.lab, ui.touch(area, (name, self.side))[1]
        if touch.held:
            x, y = ui.focus.pointer
            point = self.points((min(max(x, area.left), area.right), min(max(y, area.top), area.bottom)))
            lab.aim_at(point if self.side else (*point[:2], lab.target[2]), keep_heading=self.side)
        with ui.clipped(area.inset(2)):
            self._step = self._draw_ground(ui)
        if touch.focused:
            ui.box(area, style.ACCENT, 8, line=1)
        return touch.held

    def draw(self, ui: LabUi, overlay: Overlay, path: np.ndarray | None = None, bold: float = 1.0) -> None:
        lab, area = self.lab, self.area
        with ui.clipped(area.inset(2)):
            for ghost in overlay.ghosts:
                assert isinstance(ghost.state, ArmState)
                self._draw_arm(
                    ui,
                    ghost.state.q,
                    style.mix(style.INK, style.from_rgb(ghost.colour), min(2 * ghost.opacity, 1)),
                    3 * bold,
                )
            self._draw_arm(ui, lab.q, style.TEXT, 4 * bold)
            if path is not None:
                ui.polyline(self.places(path).tolist(), style.ACCENT)
            for centre, axes, colour, _ in overlay.ellipsoids:
                outline = analysis.Ellipsoid(np.array(centre), axes, np.ones(3)).outline(self.plane, 33)
                ring, ink = (self.places(centre) + outline * (self.zoom, -self.zoom)).tolist(), style.from_rgb(colour)
                ui.polyline(ring, ink) if bold == 1.0 else ui.stroke(ring, ink, 1.5 * bold)
            target = self.places(lab.target).clip(np.add(area.topleft, 8), np.subtract(area.bottomright, 8)).tolist()
            ui.dot(target, style.ACCENT, 5 + 2 * bold, line=2)
            ui.dot(target, style.ACCENT, 2)
        top = area.inset(8, 4).cut_top(20)
        ui.text(top, "Side" if self.side else "Top", FINE if bold == 1.0 else LARGE, bold=True)
        ui.text(top, f"grid {self._step * 1000:g} mm", 12, style.MUTED, align="right")

    def _draw_ground(self, ui: LabUi) -> float:
        """Returns the grid's step, in metres."""
        area, (x, y) = self.area, self.places(self.origin).tolist()
        step = Axis(0.0, 100 / self.zoom).ticks(5)[1]
        pitch = step * self.zoom
        for across in np.arange(area.left + (x - area.left) % pitch, area.right, pitch).tolist():
            ui.rule((across, area.top), (across, area.bottom), _GRID)
        for height in np.arange(area.top + (y - area.top) % pitch, area.bottom, pitch).tolist():
            ui.rule((area.left, height), (area.right, height), _GRID)
        if self.side:
            ui.box(Area(area.x, y + self.origin[2] * self.zoom, area.w, 3), _SOLID_COLOUR, 0)
        for corners in self._furniture:
            places = self.places(corners)
            (left, top), (right, bottom) = places.min(axis=0).tolist(), places.max(axis=0).tolist()
            ui.surface.fill(_SOLID_COLOUR, ui.pixels(Area(left, top, right - left, bottom - top)))
        return step

    def _draw_arm(self, ui: LabUi, q: np.ndarray, colour: Colour, width: float) -> None:
        arm = self.lab.arm
        places = self.places(self.lab.in_world(arm.skeleton(q))).tolist()
        ui.stroke(places, colour, width)
        for joint in places[1 : self.lab.rig.joint_count + 1]:
            ui.dot(joint, colour, width)
            ui.dot(joint, style.INK, width - 2)


class Maps:
    """Both maps, side by side. An arm in one upright plane needs only the first."""

    def __init__(self, lab: Lab) -> None:
        self.maps = [Map(lab, True)] if lab.upright else [Map(lab, True), Map(lab, False)]

    def draw(self, ui: LabUi, area: Area, overlay: Overlay, path: np.ndarray | None = None) -> bool:
        """True if the target was dragged."""
        dragged = [
            each.lay_out(ui, cell) for each, cell in zip(self.maps, area.columns(len(self.maps), 6), strict=True)
        ]
        for each in self.maps:
            each.draw(ui, overlay, path)
        return any(dragged)
