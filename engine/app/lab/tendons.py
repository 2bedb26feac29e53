"""A soft arm's segments, tendons and motors."""

from collections.abc import Callable
from math import cos, radians, sin

import numpy as np

from ...maths.vector import Array, Vector, load
from ...view.overlay import Overlay, Triad
from ..widgets import Area, style
from .lab import Lab
from .panel import Panel, outlined
from .widgets import FINE, GRID, SIZE, VIOLET, LabUi, figure

_HEADS = ("", ""), ("Shape", "mm"), ("", ""), ("Tendon", "mm"), ("Motor", "°"), ("Encoder", "°"), ("Torque", "N·mm")
_WIDTHS = 0.06, 0.155, 0.13, 0.16, 0.18, 0.17, 0.145
_TENDONS = style.ACCENT, style.COOL, style.GOOD
_DEGREE = radians(1)
_ARROW = 0.18  # of the reach: the length of a newton, while the force is small


class TendonsPanel(Panel):
    title = "Tendons"
    about = "Three tendons bend each segment. Drag or type any boxed number, and the others follow."

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self.s = 0.5
        self.force = np.array((1.0, 0.0, 0.0))  # N, in the world

    @staticmethod
    def suits(lab: Lab) -> bool:
        return lab.rig.soft

    @property
    def torques(self) -> Array:
        return self.lab.arm.torques_for_force(self.lab.q, self.lab.axes @ self.force)

    def overlay(self) -> Overlay:
        lab, (tip, end) = self.lab, self._arrow()
        back = 0.25 * (tip - end)
        aside = np.cross(back, lab.live.viewport.orbit.camera.lens.forward) / 2
        arrow = outlined((tip, end, end + back + aside, end, end + back - aside), VIOLET, 4) if self.force.any() else []
        return Overlay(triads=[Triad(lab.tool(s=self.s), 0.12 * lab.arm.reach)], lines=arrow)

    def labels(self) -> list[tuple[Vector, str]]:
        force = load(self._arrow()[1]), f"{np.linalg.norm(self.force):.1f} N"
        return [(self.lab.tool(s=self.s)[1], f"s = {self.s:.2f}"), force][: 1 + self.force.any()]

    def _arrow(self) -> tuple[Array, Array]:
        tip = np.array(self.lab.tool()[1])
        return tip, tip + self.force * _ARROW * self.lab.arm.reach / max(1.0, float(np.linalg.norm(self.force)) / 2)

    def draw(self, ui: LabUi, area: Area) -> None:
        self._draw_table(ui, area)
        ui.heading(area, "A frame along the arm", "0 is the base, 1 the tip")
        self.s = ui.slider(self.labelled(ui, area, "s"), "", self.s, 0, 1, step=0.01, shown=f"{self.s:.2f}", size=SIZE)
        origin = self.lab.tool(s=self.s)[1]
        ui.readouts(area, {axis: f"{figure(value * 1000)} mm" for axis, value in zip("xyz", origin, strict=True)})
        ui.heading(area, "The force that the tip pushes with", "it sets the torques")
        self.force = self.vector(ui, self.labelled(ui, area, "Force, N"), "force", self.force, 0.1).clip(-99, 99)

    def _draw_table(self, ui: LabUi, area: Area) -> None:
        lab, arm, q = self.lab, self.lab.arm, self.lab.wish
        for cell, (head, units) in zip(_cells(area.cut_top(34, 2)), _HEADS, strict=True):
            ui.text(cell.cut_top(17, 0), head, FINE, bold=True, align="right")
            ui.text(cell, units, 12, style.MUTED, align="right")
        # Each column that can be edited: its values, their unit, a drag's step, and the way back to a pose.
        columns: dict[int, tuple[Array, float, float, Callable[[Array], Array]]] = {
            1: (q, 0.001, 0.5, np.asarray),
            3: (arm.tendon_lengths(q), 0.001, 0.5, arm.from_tendon_lengths),
            4: (arm.motor_angles(q), _DEGREE, 10, arm.from_motor_angles),
        }
        encoders, torques = arm.encoder_angles(lab.q) / _DEGREE, self.torques * 1000
        for number, first in enumerate(range(lab.rig.joint_count, len(q), 3)):
            block, bend = area.cut_top(3 * 27 - 2, 9), q[first : first + 2] / arm.limits[first, 1]
            self._draw_section(ui, _cells(block)[2], number, arm.transmission.angles[first : first + 3], bend)
            for index, name in enumerate(("Dx", "Dy", "Dl"), first):
                cells = _cells(block.cut_top(25, 2))
                ui.text(cells[0], name, FINE, style.MUTED)
                for column, (values, unit, step, to_pose) in columns.items():
                    shown = float(values[index] / unit)
                    if (edited := ui.number(cells[column], shown, ("tendon", column, index), step)) != shown:
                        lab.set_joints(to_pose(np.where(np.arange(len(q)) == index, edited * unit, values)))
                ui.text(cells[5], figure(encoders[index]), SIZE, align="right")
                ui.text(
                    cells[6],
                    figure(torques[index], ".2f" if abs(torques[index]) < 100 else ".0f"),
                    SIZE,
                    VIOLET,
                    align="right",
                )
                ui.dot((cells[3].x + 7, cells[3].centery), _TENDONS[index - first], 3)

    def _draw_section(self, ui: LabUi, area: Area, number: int, angles: Array, bend: Array) -> None:
        """The segment end on: where its tendons run, and which way it bends."""
        ui.text(area.cut_bottom(16, 0), f"seg. {number + 1}", 12, style.MUTED, align="centre")
        (x, y), radius = area.center, min(area.w / 2 - 3, 20)
        ui.dot((x, y), GRID, radius)
        ui.stroke([(x, y), (x + radius * float(bend[0]), y - radius * float(bend[1]))], style.TEXT, 2)
        for angle, colour in zip(angles, _TENDONS, strict=True):
            ui.dot((x + radius * cos(angle), y - radius * sin(angle)), colour, 3.5)


def _cells(row: Area) -> list[Area]:
    rest = row.copy()
    return [rest.cut_left(share * row.w - 3, 3.5) for share in _WIDTHS]
