"""The 2D view: the side and top maps in place of the 3D picture, with whatever the open panel shows."""

import numpy as np

from ...maths.pose import matrix_of
from ...maths.vector import Vector
from ...view.overlay import Overlay
from ..widgets import Area, style
from .follow import ease_of_motion, velocity_overlay
from .lab import Lab
from .maps import Map, Maps
from .widgets import AXES, LARGE, LabUi

_BOLD = 2.2  # times the strokes of a small map


class FlatView:
    def __init__(self, lab: Lab) -> None:
        self.lab, self.maps = lab, Maps(lab).maps

    def draw(self, ui: LabUi, area: Area, labels: list[tuple[Vector, str]]) -> bool:
        """True if the target was dragged."""
        lab, area, overlay = self.lab, area.copy(), self.lab.overlay
        overlay = overlay._replace(ellipsoids=overlay.ellipsoids or velocity_overlay(lab).ellipsoids)
        ui.readouts(area, ease_of_motion(lab), LARGE + 2 if area.w > 560 else LARGE - 4)
        cells = area.columns(len(self.maps), 6)
        if area.h > area.w and len(self.maps) > 1:
            cells = [area.cut_top(area.h / 2 - 3, 6), area]
        dragged = [each.lay_out(ui, cell, "view") for each, cell in zip(self.maps, cells, strict=True)]
        for each in self.maps:
            with ui.clipped(each.area.inset(2)):
                self._draw_blocks(ui, each)
                each.draw(ui, overlay, bold=_BOLD)
                self._draw_marks(ui, each, overlay, labels)
        return any(dragged)

    def _draw_blocks(self, ui: LabUi, flat: Map) -> None:
        snapshot, side = self.lab.live.snapshot, self.lab.rig.block_size * flat.zoom
        for block, position in zip(snapshot.pool, snapshot.positions, strict=False):
            if block:
                x, y = flat.places(position).tolist()
                ui.box(Area(x - side / 2, y - side / 2, side, side), style.MUTED, 2, line=2)

    def _draw_marks(self, ui: LabUi, flat: Map, overlay: Overlay, labels: list[tuple[Vector, str]]) -> None:
        for line in overlay.lines:
            if line.on_top and line.opacity == 1.0:  # not the outlines that they need in the 3D picture
                ui.stroke(flat.places(line.points).tolist(), style.from_rgb(line.colour), line.width)
        for pose, length in overlay.triads:
            *axes, origin = (pose if isinstance(pose, np.ndarray) else matrix_of(pose))[:3].T
            for axis, colour in zip(axes, AXES, strict=True):
                ui.stroke(flat.places(np.array([origin, origin + length * axis])).tolist(), colour, 3)
        for point, text in labels:
            ui.chip(flat.places(point).tolist(), text)
