"""Inverse kinematics step by step: the triangle of a closed form in numbers, or each damped step with its error."""

import numpy as np

from ...arms.working import Steps, damped_steps
from ...errors import Refusal
from ...maths.vector import Vector, load
from ...view.overlay import Marker, Overlay
from ..widgets import Area, style
from ..widgets.style import rgb
from . import moves
from .lab import Lab
from .panel import LECTURE_WIDTH, Panel, outlined
from .plots import Axis, Plot
from .triangle import WorkedTriangle
from .widgets import LARGE, ROW, SIZE, WELL, LabUi, figure

_WAYS = "Triangle", "Damped steps"
_ROWS, _LINE = 9, 28  # of the table, and the points of each
_ERRORS = Axis(0.005, 3000, True)  # mm
_SUGGESTED = np.array([0.12, 0.25, 0.2])  # reaches from the tool, of a first target


class StepsPanel(Panel):
    title = "IK"
    about = "Place the target, and follow the working that finds the joints for it."
    keeps_target, width = True, LECTURE_WIDTH

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self.triangle = WorkedTriangle(lab) if WorkedTriangle.suits(lab) else None
        self.damped = self.triangle is None
        self.step = 0  # the last that is shown
        self.steps = self._solved()

    def open(self) -> None:
        lab = self.lab
        if not self.damped:
            lab.aim_at(lab.tool()[1])
        elif lab.error < lab.rig.block_size:
            lab.aim_at(lab.tool()[1] + _SUGGESTED * lab.arm.reach)
        self.step = 0
        self.refresh()

    def retarget(self) -> None:
        self.refresh()
        if not self.damped:
            super().retarget()

    def refresh(self) -> None:
        self.steps = self._solved()
        self.step = min(self.step, len(self.steps.q) - 1)
        if self.triangle and not self.damped:
            self.triangle.work()

    def update(self, seconds: float) -> bool:
        """The steps begin from wherever the arm has come to rest."""
        lab = self.lab
        if self.damped and not lab.moving and lab.arm.apart(self.steps.q[0], lab.controller.arm.q) > 1e-3:
            self.refresh()
        return False

    def overlay(self) -> Overlay:
        if self.triangle and not self.damped:
            return self.triangle.overlay()
        tips = self._tips()
        lines = outlined(tips, style.COOL) * bool(self.step) + outlined((tips[-1], self.lab.target), style.BAD)
        markers = [Marker(load(tip), rgb(style.COOL), 5, on_top=True) for tip in tips]
        ghosts = [self.ghost(self.steps.q[self.step], style.COOL, 0.5)] * bool(self.step)
        return Overlay(ghosts=ghosts, lines=lines, markers=markers)

    def labels(self) -> list[tuple[Vector, str]]:
        if self.triangle and not self.damped:
            return self.triangle.labels()
        return [(load(self._tips()[-1]), f"k = {self.step}")]

    def draw(self, ui: LabUi, area: Area) -> None:
        if self.triangle and ui.tabs(area.cut_top(ROW + 4, 4), _WAYS, self.damped, size=SIZE + 2) != self.damped:
            self.damped = not self.damped
            self.open()
        self.draw_target(ui, area, self.lab.rig.base[1])
        if self.triangle and not self.damped:
            self.triangle.draw(ui, area)
            return
        if self.draw_damping(ui, area):
            self.refresh()
        formula = "e = target − tip(q)      Δq = Jᵀ (J Jᵀ + λ² I)⁻¹ e"
        ui.text(area.cut_top(36, 4), formula, LARGE + 2 * (area.w > 500), align="centre")
        self._draw_buttons(ui, area.cut_top(ROW + 6, 6))
        table, chart = area.cut_top(_LINE * (_ROWS + 1) + 8, 6).columns(2, 6)
        self._draw_table(ui, table)
        errors = 1000 * self.steps.errors[: self.step + 1]
        plot = Plot(ui, chart, "Error, mm", Axis(0, max(len(self.steps.q) - 1, 5), label="k"), _ERRORS)
        plot.line(np.arange(len(errors)), errors, style.BAD)
        plot.dots(np.arange(len(errors)), errors, [style.BAD])
        if self.step == len(self.steps.q) - 1:
            ui.note(area, self._verdict(), style.TEXT, size=SIZE + 2)

    def _solved(self) -> Steps:
        return damped_steps(self.lab.arm, self.lab.controller.arm.q, self.lab.base_target, self.lab.damping)

    def _tips(self) -> np.ndarray:
        return self.lab.in_world(self.lab.arm.fk(self.steps.q[: self.step + 1])[:, :3, 3])

    def _verdict(self) -> str:
        if self.steps.arrived:
            return "It is within 0.01 mm. The nearer it gets, the truer the straight-line step."
        return "It has not arrived: λ is too large or too small, a limit is in the way, or the target is out of reach."

    def _draw_buttons(self, ui: LabUi, row: Area) -> None:
        last, cells = len(self.steps.q) - 1, row.columns(4, 6)
        buttons = ("Back", self.step - 1), ("Step", self.step + 1), ("All", last)
        for cell, (name, step) in zip(cells, buttons, strict=False):
            if ui.button(cell, name, size=SIZE + 2, selected=name == "Step", key=name):
                self.step = min(max(step, 0), last)
        if ui.button(cells[3], "Go there", size=SIZE + 2, key="go"):
            lab = self.lab
            try:
                plan = lab.arm.move_j(lab.controller.arm.q, self.steps.q[self.step], 1.0, "minimum-jerk")
                lab.play(moves.unobstructed(lab.controller, plan))
            except Refusal as refusal:
                lab.say(f"No move: {refusal}", bad=True)

    def _draw_table(self, ui: LabUi, area: Area) -> None:
        ui.box(area, WELL, 8)
        inside, (poses, errors) = area.inset(8, 4), self.steps
        sizes = np.degrees(np.linalg.norm(np.diff(poses, axis=0) / self.lab.arm.scales, axis=1))
        lines = [("k", "|Δq|, °", "|e|, mm")]
        for k in range(max(0, self.step + 1 - _ROWS), self.step + 1):
            lines.append((str(k), figure(sizes[k - 1], ".2f") if k else "", figure(1000 * errors[k], ".3f")))
        for number, line in enumerate(lines):
            row, colour = inside.cut_top(_LINE, 0), style.ACCENT if number == len(lines) - 1 else style.TEXT
            for cell, text in zip([row.cut_left(28, 0), *row.columns(2, 0)], line, strict=True):
                size = LARGE - 3 * (area.w < 250)
                ui.text(cell, text, size, colour if number else style.MUTED, mono=bool(number), align="right")
