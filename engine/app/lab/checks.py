"""The 1 cm experiment, and the numerical checks."""

import numpy as np

from ...arms import analysis
from ...arms.checks import run_checks
from ...maths.vector import Vector, load
from ...view.overlay import Marker, Overlay
from ..widgets import Area, style
from ..widgets.style import rgb
from .lab import DAMPINGS, Lab
from .panel import Panel, outlined
from .plots import Axis, Plot
from .widgets import FINE, LabUi, figure

_EVERY = 0.25  # seconds between runs of the checks while the arm moves


class ChecksPanel(Panel):
    title = "Checks"
    about = "The ghost is nearly straight, and is asked to reach 1 cm further. How far does the solver turn its joints?"

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self.sweep = analysis.experiment(lab.arm, np.geomspace(*DAMPINGS, 25))
        self.trial = analysis.experiment(lab.arm, [lab.damping])
        self.open()

    def open(self) -> None:
        self._checked, self._age = self.lab.controller.arm.q, 0.0
        self.checks = run_checks(self.lab.arm, self._checked)

    def update(self, seconds: float) -> bool:
        self._age += seconds
        stale = bool((self._checked != self.lab.controller.arm.q).any())
        if stale and self._age > _EVERY:
            self.open()
        return stale

    def overlay(self) -> Overlay:
        lab, sweep = self.lab, self.sweep
        ends = lab.in_world(lab.arm.fk(sweep.q)[:3, 3] + np.outer((0, 1), sweep.error))
        return Overlay(
            ghosts=[self.ghost(sweep.q, (70, 150, 255), 0.5)],
            lines=outlined(ends, style.ACCENT),
            markers=[Marker(load(ends[1]), rgb(style.ACCENT), 4, on_top=True)],
        )

    def labels(self) -> list[tuple[Vector, str]]:
        return [(self.lab.tool(self.sweep.q)[1], "1 cm further")]

    def draw(self, ui: LabUi, area: Area) -> None:
        lab, sweep = self.lab, self.sweep
        self.draw_damping(ui, area)
        if self.trial.dampings[0] != lab.damping:
            self.trial = analysis.experiment(lab.arm, [lab.damping])
        steps = np.concatenate((sweep.measured, sweep.predicted)).clip(1e-9)
        legend = {"measured": style.ACCENT, "predicted": style.COOL}
        sizes = Axis(steps.min() / 2, steps.max() * 2, True)
        plot = Plot(ui, area.cut_top(190, 6), "Joint step, rad", Axis(*DAMPINGS, True, "λ"), sizes, legend)
        plot.line(sweep.dampings, sweep.predicted, style.COOL)
        plot.dots(sweep.dampings, sweep.measured, [style.ACCENT], 3)
        plot.cursor(lab.damping)
        readouts = {
            "Measured": f"{self.trial.measured[0]:.5f} rad",
            "Predicted": f"{self.trial.predicted[0]:.5f} rad",
            "Least σ": f"{sweep.sigma:.4f} m/rad",
        }
        ui.readouts(area, readouts)
        soft = " A soft arm can lengthen, so straight is not singular for it." * lab.rig.soft
        ui.note(area, "The prediction is e·σ/(σ²+λ²), with e = 1 cm." + soft)
        ui.heading(area, "Numerical checks, at this pose", "largest difference")
        for check in self.checks:
            row, colour = area.cut_top(22, 0), style.GOOD if check.passed else style.BAD
            ui.icon(row.cut_left(16, 6), "tick" if check.passed else "cross", colour, 13)
            ui.text(row.cut_right(64), figure(check.error, ".1e") if check.error else "0", FINE, colour, align="right")
            ui.text(row, check.name, FINE)
