"""Damped least squares, live."""

import numpy as np

from ...arms import analysis
from ...maths.vector import Array
from ...sim.clock import seconds
from ...view.overlay import Ellipsoid, Overlay, Polyline
from ..widgets import Area, style
from ..widgets.style import rgb
from . import moves
from .lab import ERROR_SAMPLES, ERROR_TICKS, Lab
from .maps import Maps
from .panel import Panel
from .plots import Axis, Plot
from .widgets import ORANGE, ROW, SIZE, LabUi, figure

_ELLIPSOID_SECONDS = 0.3  # it is drawn as far as the tip would go in this time
_THINNEST = 0.002  # of the reach, so that a flat ellipsoid can still be seen
_SIGMA, _GAIN = Axis(0.001, 10, True, "σ"), Axis(0.05, 1000, True)
_SIGMAS = np.geomspace(_SIGMA.low, _SIGMA.high, 48)
_RING_COLOUR = 0.8, 0.25, 0.0
_CIRCLE = np.array([(np.cos(turn), np.sin(turn)) for turn in np.linspace(0, 2 * np.pi, 41)])
_SPAN = seconds(ERROR_TICKS * ERROR_SAMPLES)


def velocity_overlay(lab: Lab) -> Overlay:
    _, axes, radii = analysis.velocity_ellipsoid(lab.arm, lab.q)
    lengths = np.maximum(radii * _ELLIPSOID_SECONDS, _THINNEST * lab.arm.reach)
    tip, semi = lab.tool()[1], lab.axes.T @ axes * lengths
    rings = [Polyline(_CIRCLE @ semi.T[pair] + tip, _RING_COLOUR, 2) for pair in ([0, 1], [0, 2], [1, 2])]
    return Overlay(ellipsoids=[Ellipsoid(tip, semi, rgb(ORANGE), 0.35)], lines=rings)


def ease_of_motion(lab: Lab) -> dict[str, str]:
    """Readouts, by their labels."""
    condition = float(analysis.condition_number(lab.arm, lab.q))
    return {
        "Error": f"{figure(lab.error * 1000, ',.1f')} mm",
        "Manipulability": figure(float(analysis.manipulability(lab.arm, lab.q)), "#.3g"),
        "Condition": figure(condition, ",.1f" if condition < 1e4 else ".0e"),
        "Reach": f"{analysis.reach_share(lab.arm, lab.q):.0%}",
    }


class FollowPanel(Panel):
    title = "Follow"
    about = (
        "Drag the target, and damped least squares chases it. The orange velocity ellipsoid goes flat at a singularity."
    )
    keeps_target = True

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self.live = True
        self.maps = Maps(lab)

    def open(self) -> None:
        self.lab.aim_at(self.lab.tool()[1])
        self.lab.errors.clear()

    def retarget(self) -> None:
        if self.live:
            self.lab.keep_up(lambda: moves.track(self.lab.controller, self._next_pose))

    def overlay(self) -> Overlay:
        return velocity_overlay(self.lab)

    def draw(self, ui: LabUi, area: Area) -> None:
        lab = self.lab
        if ui.toggle(area.cut_top(ROW, 4), "Live follow", self.live, size=SIZE) != self.live:
            self.live = not self.live
            lab.live.command_source.stop()
            self.retarget()
        if self.draw_damping(ui, area):
            self.retarget()
        self.draw_orientation(ui, area)
        self.draw_target(ui, area)
        if self.maps.draw(ui, area.cut_top(180, 6), lab.overlay):
            self.retarget()
        sigma = analysis.singular_values(lab.arm, lab.q)
        ui.readouts(area, ease_of_motion(lab))
        left, right = area.cut_top(150, 4).columns(2, 6)
        self._draw_gains(ui, left, sigma)
        self._draw_errors(ui, right)
        values = ", ".join(f"{value:.3f}" for value in sigma)
        ui.note(area, f"Dots: the singular values now, {values} m/rad.\nDashed: the gain with no damping, 1/σ.")

    def _next_pose(self, q: Array, seconds: float) -> Array:
        lab = self.lab
        return lab.arm.follow(q, lab.base_target, pointing=lab.pointing(), damping=lab.damping, seconds=seconds)

    def _draw_gains(self, ui: LabUi, area: Area, sigma: Array) -> None:
        plot, damping = Plot(ui, area, "Filter factor σ/(σ²+λ²)", _SIGMA, _GAIN), self.lab.damping
        plot.line(_SIGMAS, analysis.filter_factors(_SIGMAS, 0.0), style.MUTED, dashed=True)
        plot.line(_SIGMAS, analysis.filter_factors(_SIGMAS, damping), style.COOL)
        plot.dots(sigma, analysis.filter_factors(sigma, damping), [ORANGE])

    def _draw_errors(self, ui: LabUi, area: Area) -> None:
        errors = np.array(self.lab.errors) * 1000
        plot = Plot(ui, area, "Tracking error, mm", Axis(-_SPAN, 0, label="s"), Axis(0.1, 2000, True))
        plot.line(seconds(ERROR_TICKS) * np.arange(1 - len(errors), 1), errors, style.ACCENT)
