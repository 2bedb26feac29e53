"""What the Lab asks of a panel of instruments, and the controls that several of them have."""

from math import log10

import numpy as np
from numpy.typing import ArrayLike

from ...maths.vector import ZERO, Array, Vector
from ...sim.snapshot import ArmState
from ...view.overlay import Ghost, Overlay, Polyline
from ..widgets import Area, style
from ..widgets.style import Colour, rgb
from . import moves
from .lab import DAMPINGS, ORIENTATIONS, Lab
from .widgets import AXES, ROW, SIZE, LabUi

LABEL = 84  # the width of a row's label
LECTURE_WIDTH = 600  # of a panel in large type


def outlined(points: ArrayLike, colour: Colour, width: float = 3.0) -> list[Polyline]:
    """A line with a dark outline, so that it shows against any background."""
    line = Polyline(np.asarray(points), rgb(colour), width, on_top=True)
    return [line._replace(colour=rgb(style.INK), width=width + 2.5, opacity=0.55), line]


class Panel:
    """The base of every panel. Used as it is, it is the Lab with none open, where the tool goes to the target."""

    title = about = ""
    keeps_target = False  # it is shown even when the tool is not on its way there
    width = 424  # points

    def __init__(self, lab: Lab) -> None:
        self.lab = lab

    @staticmethod
    def suits(lab: Lab) -> bool:
        """Whether its instruments have a meaning for this arm."""
        return True

    def open(self) -> None:
        """Called when the player opens the panel."""

    def retarget(self) -> None:
        """Called when the target has moved."""
        lab = self.lab
        lab.keep_up(lambda: moves.glide_to(lab.controller, lambda: lab.target))

    def refresh(self) -> None:
        """Called in place of `retarget` when the arm is already on its way there."""

    def update(self, seconds: float) -> bool:
        """Lets time pass. True while the panel is animating, and so needs drawing again."""
        return False

    def overlay(self) -> Overlay:
        return Overlay()

    def labels(self) -> list[tuple[Vector, str]]:
        """Words to stand beside points of the 3D picture."""
        return []

    def draw(self, ui: LabUi, area: Area) -> None:
        """Cuts what it needs off the top of `area`."""

    def ghost(self, q: Array, colour: Colour, opacity: float) -> Ghost:
        return Ghost(ArmState(q, self.lab.controller.arm.opening), rgb(colour), opacity)

    def labelled(self, ui: LabUi, area: Area, label: str) -> Area:
        """Cuts a row off `area`, and returns what its label leaves of it."""
        row = area.cut_top(ROW, 4)
        ui.text(row.cut_left(LABEL, 4), label, SIZE)
        return row

    def vector(self, ui: LabUi, row: Area, name: str, values: Array, step: float) -> Array:
        """Three numbers to type or drag."""
        edited = values.copy()
        for axis, cell in enumerate(row.columns(3)):
            ui.text(cell.cut_left(12, 4), "xyz"[axis], SIZE, AXES[axis], bold=True)
            edited[axis] = ui.number(cell, float(values[axis]), (name, axis), step)
        return edited

    def draw_target(self, ui: LabUi, area: Area, origin: Vector = ZERO) -> None:
        lab = self.lab
        shown = np.subtract(lab.target, origin) * 1000
        edited = self.vector(ui, self.labelled(ui, area, "Target, mm"), "target", shown, 1 if lab.arm.reach < 1 else 10)
        if (edited != shown).any():
            lab.aim_at(edited / 1000 + origin)
            self.retarget()

    def draw_orientation(self, ui: LabUi, area: Area) -> None:
        lab = self.lab
        if lab.rig.can_tilt:
            chosen = ui.tabs(self.labelled(ui, area, "Tool points"), ORIENTATIONS, lab.orientation, size=SIZE)
            if chosen != lab.orientation:
                lab.orientation = chosen
                self.retarget()

    def draw_damping(self, ui: LabUi, area: Area) -> bool:
        """True if it was changed."""
        lab, row = self.lab, self.labelled(ui, area, "Damping λ")
        typed = ui.number(row.cut_right(64, 4), lab.damping, "damping", 0.001, ".3f")
        power = ui.slider(row, "", log10(lab.damping), *map(log10, DAMPINGS))
        wanted = typed if power == log10(lab.damping) else round(10**power, 3)
        before, lab.damping = lab.damping, min(max(wanted, DAMPINGS[0]), DAMPINGS[1])
        return lab.damping != before
