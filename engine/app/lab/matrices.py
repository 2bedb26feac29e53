"""The pose matrix, the Jacobian and each joint's frame, in type for the back of a room."""

from collections.abc import Sequence
from math import isfinite

import numpy as np

from ...arms.working import joint_frames
from ...maths.pose import matrix_of
from ...maths.vector import Array, Vector, load
from ...view.overlay import Marker, Overlay, Triad
from ..widgets import Area, style
from ..widgets.style import Colour, rgb
from .lab import Lab
from .panel import LECTURE_WIDTH, Panel, outlined
from .widgets import AXES, LARGE, ORANGE, ROW, SIZE, LabUi, figure

_MOST_COLUMNS = 9  # of the Jacobian at once
_LINE = 33  # points
_FRAME, _CHOSEN_FRAME, _AXIS = 0.09, 0.2, 0.28  # reaches
_ARROW_SECONDS = 0.4  # a column is drawn as far as the tool would go in this time, at a radian a second


class MatricesPanel(Panel):
    title = "Matrices"
    about = "Choose a joint to see its frame, and its column of the Jacobian as an orange arrow."
    width = LECTURE_WIDTH

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self.joint: int | None = None  # the chosen coordinate, or else the tool

    def frames(self) -> Array:
        """Each link's and then the tool's, in the base frame."""
        return np.array([*joint_frames(self.lab.arm, self.lab.q), self.lab.arm.fk(self.lab.q)])

    def overlay(self) -> Overlay:
        lab, reach = self.lab, self.lab.arm.reach
        frames = matrix_of(lab.rig.base) @ self.frames()
        triads = [Triad(frame, _FRAME * reach) for frame in frames[:-1] if self.joint is None]
        triads.append(Triad(frames[self._link], _CHOSEN_FRAME * reach))
        if self.joint is None:
            return Overlay(triads=triads)
        tip, (*_, axis, origin) = frames[-1, :3, 3], frames[self._link, :3].T
        end = tip + lab.arm.jacobian(lab.q)[:3, self.joint] @ lab.axes * lab.arm.scales[self.joint] * _ARROW_SECONDS
        lines = outlined((tip, end), ORANGE, 5)
        if self.joint < lab.rig.joint_count:
            lines += outlined((origin - _AXIS * reach * axis, origin + _AXIS * reach * axis), AXES[2], 2)
        return Overlay(triads=triads, lines=lines, markers=[Marker(load(end), rgb(ORANGE), 7, on_top=True)])

    def labels(self) -> list[tuple[Vector, str]]:
        """Frames that share an origin share a label."""
        named: dict[tuple[float, ...], tuple[Vector, str]] = {}
        for link, origin in enumerate(self.lab.in_world(self.frames()[:-1, :3, 3])):
            if self.joint is None or link == self._link:
                place, name = tuple((origin / self.lab.arm.reach).round(1).tolist()), self._name(link)
                named[place] = load(origin), f"{named[place][1]}, {name}" if place in named else name
        return list(named.values())

    def draw(self, ui: LabUi, area: Area) -> None:
        lab, arm = self.lab, self.lab.arm
        left, right = area.cut_top(ROW + 4, 6).columns(2, 6)
        names = ["Tool", *(f"{name} {label}" for name, label in zip(arm.names, arm.labels, strict=True))]
        index = ui.choice(left, "", names, 0 if self.joint is None else self.joint + 1, size=SIZE + 2, key="frame")
        self.joint = index - 1 if index else None
        if self.joint is not None:
            self._draw_slider(ui, right, self.joint)

        pose = self.frames()[self._link]
        ui.heading(area, f"Pose of {self._name(self._link)}", "in the base frame, in mm", LARGE)
        rows = [[*(figure(value, ".3f") for value in row[:3]), figure(1000 * row[3])] for row in pose[:3].tolist()]
        heads = [*zip(("x axis", "y axis", "z axis"), AXES, strict=True), ("origin", style.TEXT)]
        _draw_matrix(ui, area, heads, ("x", "y", "z", ""), [*rows, ["0", "0", "0", "1"]])

        first = (self.joint or 0) // _MOST_COLUMNS * _MOST_COLUMNS
        shown = range(first, min(first + _MOST_COLUMNS, len(arm.names)))
        per = "a radian" if all(symbol == "°" for symbol in arm.symbols) else "a radian or a metre of the joint"
        ui.heading(area, "Jacobian", f"metres and radians, for {per}", LARGE)
        heads = [(arm.names[k], ORANGE if k == self.joint else style.TEXT) for k in shown]
        cells = [[_short(value) for value in row] for row in arm.jacobian(lab.q)[:, shown].tolist()]
        _draw_matrix(ui, area, heads, ("vx", "vy", "vz", "ωx", "ωy", "ωz"), cells)

    @property
    def _link(self) -> int:
        """The chosen one's index in `frames`."""
        return len(self.lab.arm.chain) if self.joint is None else int(self.lab.arm.links[self.joint]) - 1

    def _name(self, link: int) -> str:
        rig = self.lab.rig
        if link == rig.link_count:
            return "the tool"
        return f"J{link + 1}" if link < rig.joint_count else f"segment {link - rig.joint_count + 1}"

    def _draw_slider(self, ui: LabUi, area: Area, joint: int) -> None:
        lab, unit = self.lab, self.lab.arm.units[joint]
        wish, (low, high) = lab.wish.copy(), (lab.arm.limits[joint] / unit).tolist()
        value = float(wish[joint] / unit)
        low, high = low if isfinite(low) else min(value, -180.0), high if isfinite(high) else max(value, 180.0)
        shown = figure(value)
        if (moved := ui.slider(area, "", value, low, high, shown=shown, size=SIZE, key="value")) != value:
            wish[joint] = moved * unit
            lab.set_joints(wish)


def _short(value: float) -> str:
    """With the same number of digits, however large."""
    return figure(value, ".3f" if abs(value) < 9.9995 else ".2f" if abs(value) < 99.995 else ".0f")


def _draw_matrix(
    ui: LabUi, area: Area, heads: Sequence[tuple[str, Colour]], names: Sequence[str], rows: Sequence[Sequence[str]]
) -> None:
    """Cuts a bracketed matrix off the top of `area`. Each column has its heading's colour, and zeros are dim."""
    grid = area.cut_top(_LINE * (len(rows) + 1), 6)
    margin = grid.cut_left(30, 2)
    grid.w = min(grid.w, 150 * len(heads))
    columns = grid.inset(8, 0).columns(len(heads), 0)
    size = min(LARGE + 6, int(columns[0].w / 4.0))
    for column, (head, colour), cells in zip(columns, heads, zip(*rows, strict=True), strict=True):
        ui.text(column.cut_top(_LINE, 0), head, min(size, LARGE - 2), colour, bold=True, align="right")
        for cell in cells:
            ink = colour if cell.strip("0.") else style.mix(style.INK, colour, 0.5)
            ui.text(column.cut_top(_LINE, 0), cell, size, ink, mono=True, align="right")
    for line, name in enumerate(names, 1):
        ui.text(Area(margin.x, margin.y + line * _LINE, margin.w, _LINE), name, LARGE - 2, style.MUTED)
    top, bottom = grid.y + _LINE, grid.bottom
    for edge, inward in ((grid.left + 1, 6), (grid.right - 1, -6)):
        ui.stroke([(edge + inward, top), (edge, top), (edge, bottom), (edge + inward, bottom)], style.MUTED, 2)
