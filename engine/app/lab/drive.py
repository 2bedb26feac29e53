"""Sliders, jog buttons and gestures."""

from functools import partial
from math import isfinite, radians, remainder
from typing import Literal

import numpy as np

from ...errors import Refusal
from ...macros.library import GESTURES, gestures_for
from ...macros.macro_file import read_macro
from ...sim.command import CLOSED
from ...words import sentence
from ..widgets import Area, style
from . import moves
from .lab import Lab
from .panel import Panel
from .widgets import AXES, FINE, ROW, SIZE, LabUi, figure

JOG_MOVE, JOG_TURN = 0.01, radians(5)

_FRAMES: tuple[Literal["world"], Literal["tool"]] = "world", "tool"
_JOG_SECONDS = 0.12
_SLIDER = 25


class DrivePanel(Panel):
    title = "Drive"
    about = "Set each joint, nudge the tool, or play a gesture."

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self.frame = 0
        self._gestures = {
            sentence(id.replace("-", " ")) if id in GESTURES else "Cheer": read_macro(path)
            for id, path in gestures_for(lab.arm.file).items()
        }

    def jog(self, axis: int, sign: int, turning: bool) -> None:
        """Presses add up, however quickly they come."""
        lab, step = self.lab, np.eye(3)[axis] * sign
        start = lab.wish if lab.moving else lab.controller.arm.q
        move, turn = step * JOG_MOVE * (not turning), step * JOG_TURN * turning
        found = lab.arm.jog(start, move, turn, _FRAMES[self.frame], lab.arm.floor)
        try:
            if found.q is None and turning and not lab.rig.can_lean and not found.refused:
                raise Refusal("from this pose, the arm's joints cannot turn the tool that way on the spot")
            if found.q is None:
                raise Refusal(found.reason)
            plan = moves.unobstructed(
                lab.controller, lab.arm.move_j(lab.controller.arm.q, found.q, _JOG_SECONDS, "minimum-jerk")
            )
        except Refusal as refusal:
            lab.say(f"No jog: {lab.explain(refusal)}", bad=True)
        else:
            lab.play(plan)

    def draw(self, ui: LabUi, area: Area) -> None:
        self._draw_joints(ui, area)
        self._draw_gripper(ui, area)
        self._draw_jogs(ui, area)
        self._draw_gestures(ui, area)

    def _draw_joints(self, ui: LabUi, area: Area) -> None:
        lab, arm = self.lab, self.lab.arm
        units = dict.fromkeys("degrees" if symbol == "°" else "mm" for symbol in arm.symbols)
        ui.heading(area, "Joints", f"in {' and '.join(units)}")
        wish = lab.wish.copy()
        for index, (name, label) in enumerate(zip(arm.names, arm.labels, strict=True)):
            low, high = (arm.limits[index] / arm.units[index]).tolist()
            value, endless = float(wish[index] / arm.units[index]), not isfinite(high - low)
            shown = remainder(value, 360) if endless else value
            soft = index - lab.rig.joint_count
            words = f"{name}  {label if soft < 0 else ('bend', 'bend', 'stretch')[soft % 3]}"
            edited = self._slider(ui, area, words, shown, low, high)
            if edited != shown:
                wish[index] += (remainder(edited - shown, 360) if endless else edited - shown) * arm.units[index]
                lab.set_joints(wish)

    def _draw_gripper(self, ui: LabUi, area: Area) -> None:
        lab, servo = self.lab, self.lab.rig.claw_readings
        controller, grip = lab.controller, lab.controller.closure
        if lab.rig.suction:
            wanted = CLOSED * ui.toggle(area.cut_top(_SLIDER, 3), "Suction", controller.closed, size=SIZE)
        else:
            low, high = servo or (0, 100)
            name = f"J{len(lab.q) + 1}  {lab.arm.file.gripper.kind}" if servo else "Jaws, % open"
            edited = self._slider(ui, area, name, high + (low - high) * grip / CLOSED, low, high)
            wanted = min(max(round(CLOSED * (edited - high) / (low - high)), 0), CLOSED)
        if wanted != grip:
            lab.perform(moves.set_grip(controller, wanted))

    def _slider(self, ui: LabUi, area: Area, label: str, value: float, low: float, high: float) -> float:
        row = area.cut_top(_SLIDER, 3)
        ui.text(row.cut_left(108, 0), label, SIZE)
        typed = ui.number(row.cut_right(58, 2), value, label)
        ui.text(row.cut_left(34, 3), figure(low, ".0f"), 12, style.MUTED, align="right")
        ui.text(row.cut_right(26, 3), figure(high, ".0f"), 12, style.MUTED)
        slid = ui.slider(row, "", value, *((low, high) if isfinite(high - low) else (-180, 180)), step=1)
        return typed if slid == value else slid

    def _draw_jogs(self, ui: LabUi, area: Area) -> None:
        area.cut_top(2)
        row = area.cut_top(ROW, 4)
        self.frame = ui.tabs(row.cut_right(230), ("World's axes", "Tool's axes"), self.frame, size=SIZE)
        ui.text(row, "Jog the tool", SIZE, bold=True)
        for turning, label in enumerate(("Move 10 mm", "Turn 5°")):
            row = area.cut_top(ROW, 4)
            ui.text(row.cut_left(88, 4), label, SIZE)
            for axis, pair in enumerate(row.columns(3)):
                for sign, cell in zip((-1, 1), pair.columns(2, 2), strict=True):
                    if ui.button(
                        cell,
                        "−+"[sign > 0] + "XYZ"[axis],
                        size=SIZE,
                        enabled=self.lab.rig.can_tilt or not turning,
                    ):
                        self.jog(axis, sign, bool(turning))
                    ui.box(cell.inset(12, 0).cut_bottom(2), AXES[axis], 1)

    def _draw_gestures(self, ui: LabUi, area: Area) -> None:
        lab = self.lab
        area.cut_top(0, 4)
        ui.heading(area, "Gestures")
        actions = [(name, partial(lab.play_macro, macro)) for name, macro in self._gestures.items()]
        for first in range(0, len(actions), 4):
            for cell, (name, act) in zip(area.cut_top(ROW, 4).columns(4, 4), actions[first:], strict=False):
                if ui.button(cell, name, size=FINE):
                    act()
        area.cut_top(0, 2)
        ui.heading(area, "The workshop")
        commands = {"Go home": lab.go_home, "New block": lab.spawn, "Clear all": lab.clear}
        for cell, (name, command) in zip(area.cut_top(ROW, 0).columns(3, 4), commands.items(), strict=True):
            if ui.button(cell, name, size=FINE):
                command()
