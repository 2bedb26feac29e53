"""The six cameras, and what they see in the arm."""

from math import degrees, remainder

import numpy as np

from ...maths.vector import load
from ...view import auto_camera
from ...view.auto_camera import CAMERAS, MANUAL
from ...view.camera import views
from ...view.overlay import Marker, Overlay, Polyline
from ..settings import SMOOTHING
from ..widgets import Area, style
from ..widgets.style import rgb
from .panel import Panel
from .widgets import FINE, ROW, SIZE, LabUi, figure


class CamerasPanel(Panel):
    title = "Cameras"
    about = "Five cameras turn by themselves to show the arm. Four of them look along the way in which it is thinnest."

    _unsaved = False

    def overlay(self) -> Overlay:
        points = auto_camera.joint_points(self.lab.rig, self.lab.q)
        dots = [Marker(load(point), rgb(style.COOL), 4, on_top=True) for point in points]
        return Overlay(lines=[Polyline(points, rgb(style.COOL), 2, on_top=True)], markers=dots)

    def draw(self, ui: LabUi, area: Area) -> None:
        lab, settings = self.lab, self.lab.app.settings
        orbit, before = lab.live.viewport.orbit, (settings.camera, settings.camera_smoothing)
        for name, about in CAMERAS.items():
            if ui.button(area.cut_top(34, 4), name, note=about, size=SIZE + 1, selected=orbit.view == name):
                orbit.locked, settings.camera = False, name
                orbit.choose(name)
        area.cut_top(0, 6)
        share, row = settings.camera_smoothing, self.labelled(ui, area, "Smoothing")
        settings.camera_smoothing = ui.slider(row, "", share, *SMOOTHING, step=0.01, shown=f"{share:.0%}", size=SIZE)
        ui.note(area, "The share of the way that it turns in each 1/30 s.")
        orbit.locked = ui.toggle(area.cut_top(ROW), "Lock the view", orbit.locked, size=SIZE)
        self._draw_views(ui, self.labelled(ui, area, "Look from"))
        area.cut_top(0, 6)
        yaw, pitch = remainder(degrees(orbit.camera.yaw), 360), degrees(orbit.camera.pitch)
        ui.readouts(area, {"Azimuth": f"{figure(yaw)}°", "Elevation": f"{figure(pitch)}°"})
        if orbit.view not in (MANUAL, "BASIC"):
            values = np.linalg.eigvalsh(auto_camera.scatter(orbit.view, auto_camera.joint_points(lab.rig, lab.q)))
            names = "Least eigenvalue", "Middle", "Greatest"
            ui.readouts(area, {name: f"{share:z.1%}" for name, share in zip(names, values / values.sum(), strict=True)})
            ui.note(area, "Each is a share of their sum. Where the first two meet, the camera holds still.")
        self._unsaved |= before != (settings.camera, settings.camera_smoothing)
        if self._unsaved and not ui.focus.dragging:
            self._unsaved = False
            lab.app.apply_settings()

    def _draw_views(self, ui: LabUi, row: Area) -> None:
        orbit = self.lab.live.viewport.orbit
        for name, cell in zip(("front", "side", "above", "behind"), row.columns(4, 4), strict=True):
            if ui.button(cell, name.capitalize(), size=FINE):
                view, orbit.locked = views(orbit.level)[name], False
                orbit.choose(MANUAL, (view.yaw, view.pitch))
