"""The editor's picture of its level, and the camera on it."""

from dataclasses import replace
from math import cos, radians, sin, tan

import numpy as np
import pygame

from ...authoring.draft import LevelDraft, Selection
from ...authoring.things import Layout
from ...maths.rotation import about_z
from ...maths.vector import ZERO, Array, Vector, add, add_scaled, flat, lerp, scale
from ...play.level import Level
from ...view.auto_camera import MANUAL
from ...view.camera import HIGHEST, Camera, direction
from ...view.extent import landmarks
from ...view.layout import LayoutScene
from ...view.placing import corners_of
from ..editing.dragging import Pixel, Ray, on_plane
from ..shell.screen import Shell
from ..viewport.viewport import Viewport
from ..widgets import Area, Ui

MM = 1000.0  # in a metre. The picture is in metres, and the level's table in millimetres
VIEWS = "3D", "Top", "Side", "Front"

_SQUARE_ON = {"Top": (radians(-90), HIGHEST), "Side": (radians(-90), radians(1)), "Front": (0.0, radians(1))}
_FLAT_LENS = radians(7)  # so narrow that there is hardly any perspective
_ORBIT, _WHEEL, _PAN = 3.6, 1.14, 0.8  # radians in a window's height; zoom in a notch; windows' heights a second
_FEW, _ROOM_AHEAD = 10, 1.6  # a level of fewer things is shown with this many reaches of floor to build on
_NEAREST, _FURTHEST = 0.1, 40.0  # the height of what the picture takes in, in reaches


class EditorView:
    def __init__(self, app: Shell, draft: LevelDraft) -> None:
        self.app, self._draft = app, draft
        self.viewport = Viewport(app, draft.level)
        self.scene = self.viewport.scene = LayoutScene(draft.level)
        self.layout = Layout(draft.table, draft.level)
        self.area = Area(0, 0, 640, 520)  # that the panels leave free
        self.name = VIEWS[0]
        self._fitted = False
        self._wanted = self.camera

    @property
    def camera(self) -> Camera:
        return self.viewport.orbit.camera

    @property
    def is_edge_on(self) -> bool:
        """The floor is too foreshortened to point at."""
        return self.camera.pitch < radians(8)

    @property
    def across(self) -> int:
        """The world's axis that runs most nearly across the picture."""
        right = self.camera.lens.right
        return int(abs(right[1]) > abs(right[0]))

    def show(self, level: Level, layout: Layout) -> None:
        before, self.layout = self.scene.level, layout
        if level is not before:
            self.scene = self.viewport.scene = LayoutScene(level, self.scene)
        if (level.file.camera, level.source.arms[0]) != (before.file.camera, before.source.arms[0]):
            self.look(VIEWS[0])

    def fit_into(self, area: Area, window: Area) -> None:
        self.area, self.viewport.orbit.covered = area.copy(), 2 * (area.centerx - window.centerx) / window.w
        if not self._fitted:
            self._fitted = True
            self.look(self.name)
            self._steer(self._wanted)

    def look(self, name: str, points: Array | None = None) -> None:
        """Glides to one of `VIEWS`, of (n, 3) points or else of the whole level."""
        level = self.scene.level
        if name in _SQUARE_ON:
            camera = Camera(ZERO, *_SQUARE_ON[name], 1.0, _FLAT_LENS)
        else:
            camera = Camera(ZERO, *direction(level), 1.0) if points is None else replace(self._wanted, target=ZERO)
        points = self._everything(level) if points is None else points
        self.viewport.orbit.choose(MANUAL)
        window_height = self.app.window.surface.height / self.app.screen.ui.scale
        self.name, self._wanted = name, camera.fitted(points, self.area.w / window_height)
        self.viewport.orbit.override = self._wanted

    def bring_into_sight(self, things: Selection) -> None:
        """Draws back to show the whole level, if these have run out of the picture."""
        centres = self.project(self.layout.cubes_of(things)[:, :3, 3], self.app.screen.ui)
        if not all(self.area.collidepoint(x, y) for x, y, _ in centres.tolist()):
            self.look(self.name, self._everything(self.scene.level))

    def handle(self, event: pygame.Event, ui: Ui) -> None:
        """The right button orbits; the middle one, or the right with Shift, pans; the wheel zooms on the pointer."""
        if event.type == pygame.MOUSEMOTION and any(event.buttons[1:]):
            dx, dy = (pixels / self.app.window.native.size[1] for pixels in event.rel)
            if event.buttons[1] or pygame.key.get_mods() & pygame.KMOD_SHIFT or self.name in _SQUARE_ON:
                self._pan(-dx, dy)
            else:
                self._steer(self._wanted.orbited(-dx * _ORBIT, dy * _ORBIT))
        elif event.type == pygame.MOUSEWHEEL and not ui.has_pointer:
            camera, reach = self._wanted, self.scene.level.stage.rigs[0].arm.reach
            span = self._span(camera)
            wanted = min(max(span / _WHEEL ** min(max(event.y, -10), 10), _NEAREST * reach), _FURTHEST * reach)
            pixel = ui.focus.pointer[0] * ui.scale, ui.focus.pointer[1] * ui.scale
            under = on_plane(self.camera.ray(pixel, ui.surface.size), camera.target, camera.lens.forward)
            target = lerp(camera.target, under or camera.target, 1 - wanted / span)
            self._steer(replace(camera, target=target).zoomed(span / wanted))

    def update(self, seconds: float, right: float, up: float) -> bool:
        """Pans by keys that are held. True while the camera is moving."""
        before = self.camera
        if right or up:
            self._pan(right * _PAN * seconds, up * _PAN * seconds)
        self.viewport.update(seconds)
        return self.camera != before

    def ray(self, pixel: Pixel) -> Ray:
        return in_millimetres(self.camera.ray(pixel, self.app.window.surface.size))

    def project(self, points: Array, ui: Ui) -> Array:
        """(n, 3) mm as points of the window, and a depth."""
        return ui.project(self.camera, np.divide(points, MM))

    def point_size(self, at: Vector, ui: Ui) -> float:
        """The mm that a point of the window covers there."""
        depth = float(self.camera.project(np.divide(at, MM), ui.surface.size)[2])
        return MM * abs(depth) * ui.scale / self.camera.lens.focal_length(ui.surface.size)

    def _everything(self, level: Level) -> Array:
        """Its things, and floor to build on. A huge table may still run out of the picture."""
        rig, marks = level.stage.rigs[0], landmarks(level)
        low, high = marks.min(axis=0) - rig.arm.reach, marks.max(axis=0) + rig.arm.reach
        ahead = add_scaled(flat(rig.base[1]), about_z(rig.heading)[0], _ROOM_AHEAD * rig.arm.reach)
        room = [ahead] if len(self.layout.things) < _FEW else np.zeros((0, 3))
        return np.concatenate((marks, (corners_of(self.layout.cubes) / MM).clip(low, high), room))

    def _span(self, camera: Camera) -> float:
        return 2 * camera.distance * tan(camera.fov / 2)

    def _pan(self, right: float, up: float) -> None:
        """By shares of the window's height: over the floor, unless that is edge on."""
        camera = self._wanted
        ahead = (-cos(camera.yaw), -sin(camera.yaw), 0.0)
        upward = (0.0, 0.0, 1.0) if self.is_edge_on else scale(ahead, 1 / max(sin(camera.pitch), 0.4))
        shift = scale(add_scaled(scale(camera.lens.right, right), upward, up), self._span(camera))
        self._steer(replace(camera, target=add(camera.target, shift)))

    def _steer(self, camera: Camera) -> None:
        """At once: a drag must not lag."""
        (width, height), orbit = self.app.window.surface.size, self.viewport.orbit
        self._wanted = orbit.override = camera
        orbit.update(0.0, width / height, glide=False)


def in_millimetres(ray: Ray) -> Ray:
    return scale(ray[0], MM), ray[1]
