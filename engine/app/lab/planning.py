"""Timed moves, shown whole before they are made."""

from typing import NamedTuple

import numpy as np

from ... import files, paths
from ...arms import analysis
from ...arms.motion_table import RATES, plan_table
from ...arms.plans import Plan, Profile
from ...errors import Refusal
from ...maths.rotation import about_z, rotate
from ...maths.vector import Array, Vector, clamp, sub
from ...view.overlay import Overlay
from ...words import sentence
from ..widgets import Area, style
from . import moves
from .lab import Lab
from .maps import Maps
from .panel import Panel, outlined
from .plots import Axis, Plot
from .widgets import ORANGE, ROW, SERIES, SIZE, LabUi

GHOST_TIMES = 0.0, 0.33, 0.66

_PROFILES: dict[str, Profile] = {"Minimum jerk": "minimum-jerk", "Trapezoid": "trapezoid"}
_GHOSTS = 70, 150, 255
_SAMPLES = 61
_PAUSE = 0.08  # seconds for which all must have been still before a line is planned again


class Preview(NamedTuple):
    plan: Plan
    times: Array
    joints: Array  # (times, n), in degrees or mm
    path: Array  # (times, 3) of the tip, in the world
    speeds: Array  # of the tip
    manipulability: Array
    ghosts: Array


def preview_of(lab: Lab, plan: Plan) -> Preview:
    times, joints = plan.sample(_SAMPLES)
    path = lab.in_world(lab.arm.fk(joints)[:, :3, 3])
    speeds = np.linalg.norm(np.gradient(path, plan.duration / (_SAMPLES - 1) or 1.0, axis=0, edge_order=2), axis=1)
    ghosts = plan.at(np.multiply(GHOST_TIMES, plan.duration))
    return Preview(plan, times, joints / lab.arm.units, path, speeds, analysis.manipulability(lab.arm, joints), ghosts)


class PlanPanel(Panel):
    title = "Plan"
    about = "Place the target and see the whole move before it is made. Ghosts stand at 0, 33 and 66% of its time."
    keeps_target = True

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self.straight, self.profile, self.seconds = 0, 0, 2.0
        self.preview: Preview | None = None
        self.refusal, self.rate = "", 100.0
        self.maps = Maps(lab)
        self._elapsed: float | None = None  # of the move on show, once it has begun
        self._due: float | None = None  # seconds until it plans again
        self._pose = lab.q

    def open(self) -> None:
        lab = self.lab
        if lab.error < lab.rig.block_size:
            self._suggest()
        self.plan()

    def retarget(self) -> None:
        self._due = _PAUSE * self.straight

    def show(self, plan: Plan) -> None:
        """Makes a move, from here or from the command box, and keeps it on show."""
        lab = self.lab
        self.preview, self.refusal, self._elapsed, self._due = preview_of(lab, plan), "", 0.0, None
        lab.aim_at(self.preview.path[-1])
        lab.perform(moves.play(lab.controller, plan, self._note_time), plan.end)

    def plan(self) -> None:
        lab, arm, start = self.lab, self.lab.arm, self.lab.controller.arm.q
        profile, target, pointing = list(_PROFILES.values())[self.profile], lab.base_target, lab.pointing()
        self.preview, self.refusal, self._elapsed, self._due, self._pose = None, "", None, None, start
        found = arm.ik(target, start=start, pointing=pointing, floor=arm.floor)
        try:
            if found.q is None:
                raise Refusal(found.reason)
            if self.straight:
                plan = self._line(start, found.q, profile)
            else:
                plan = arm.move_j(start, found.q, self.seconds, profile)
            self.preview = preview_of(lab, plan)
            moves.unobstructed(lab.controller, plan)
        except Refusal as refusal:
            self.refusal = sentence(lab.explain(refusal))

    def go(self) -> None:
        """Once a move has been made, this goes back to where it began."""
        if self._elapsed is not None and self.preview and self.lab.error < 1e-3:
            self.lab.aim_at(self.preview.path[0])
        self.plan()
        if self.preview and not self.refusal:
            self.show(self.preview.plan)
        else:
            self.lab.say(f"No move: {self.refusal[:1].lower()}{self.refusal[1:]}", bad=True)

    def update(self, seconds: float) -> bool:
        lab = self.lab
        q = lab.controller.arm.q
        if lab.arm.apart(self._pose, q) > 1e-3 and not lab.moving and lab.error > 1e-3:
            self._due = _PAUSE
        self._pose = q
        if self._due is not None:
            self._due -= seconds
            if self._due <= 0:
                self.plan()
            return True
        return False

    def overlay(self) -> Overlay:
        if not self.preview:
            return Overlay()
        colour, path = (style.BAD, style.BAD) if self.refusal else (_GHOSTS, style.ACCENT)
        away = [q for q in self.preview.ghosts if self.lab.arm.apart(q, self.lab.q) > 0.01]
        return Overlay(ghosts=[self.ghost(q, colour, 0.42) for q in away], lines=outlined(self.preview.path, path))

    def labels(self) -> list[tuple[Vector, str]]:
        if not self.preview or self.lab.arm.apart(self.preview.ghosts[0], self.preview.plan.end) < 0.15:
            return []
        return [(self.lab.tool(q)[1], f"{time:.0%}") for q, time in zip(self.preview.ghosts, GHOST_TIMES, strict=True)]

    def draw(self, ui: LabUi, area: Area) -> None:
        before = self.straight, self.profile, self.seconds
        path, profile = area.cut_top(ROW, 4).columns(2, 6)
        self.straight = ui.tabs(path.inflate(-16, 0).move(-8, 0), ("Joints", "Line"), self.straight, size=SIZE)
        self.profile = ui.tabs(profile.inflate(16, 0).move(-8, 0), list(_PROFILES), self.profile, size=13)
        self.draw_orientation(ui, area)
        self.draw_target(ui, area)
        row = self.labelled(ui, area, "Time")
        done = self._elapsed is not None and self.lab.error < 1e-3
        go = ui.button(row.cut_right(126, 6), "Go back" if done else "Plan and go", size=SIZE, selected=True, key="go")
        self.seconds = ui.slider(row, "", self.seconds, 0.5, 8, step=0.5, shown=f"{self.seconds:g} s", size=SIZE)
        dragged = self.maps.draw(ui, area.cut_top(130, 6), self.lab.overlay, self.preview and self.preview.path)
        if dragged or before != (self.straight, self.profile, self.seconds):
            self.retarget()
        if go:
            self.go()
        if self.refusal:
            ui.note(area, self.refusal, style.BAD)
        elif self.preview:
            self._draw_plots(ui, area, self.preview)
            self._draw_export(ui, self.labelled(ui, area, "Rows a sec."), self.preview.plan)

    def _draw_export(self, ui: LabUi, row: Area, plan: Plan) -> None:
        lab = self.lab
        self.rate = clamp(ui.number(row.cut_left(80), self.rate, "rate", 10, ".0f"), 1.0, RATES[1])
        if ui.button(row.cut_right(126), "Export CSV", size=SIZE, key="export"):
            folder, table = paths.home() / "exports", plan_table(lab.arm, plan, self.rate, lab.rig.base)
            with files.writing(folder):
                lab.say(f"Saved {files.write_new(folder, f'{lab.arm.file.name} plan', '.csv', table.encode())}")

    def _line(self, start: Array, end: Array, profile: Profile) -> Plan:
        """If the tool may point any way, it turns towards the way that it would at the end of a joint move."""
        lab, arm = self.lab, self.lab.arm
        try:
            return arm.move_l(start, lab.base_target, pointing=lab.pointing(), seconds=self.seconds, profile=profile)
        except Refusal:
            if lab.pointing() or not lab.rig.free_wrist:
                raise
            return arm.move_l(start, lab.base_target, arm.fk(end)[:3, :3], seconds=self.seconds, profile=profile)

    def _suggest(self) -> None:
        """A target that makes a move worth looking at, so that the panel never opens empty."""
        lab, base = self.lab, self.lab.rig.base[1]
        out = sub(lab.tool(lab.rig.start)[1], base)
        rise = 0.12 * lab.arm.reach
        for turn, spread in ((-1.1, 1.2), (1.1, 1.2), (-1.1, 0.9), (1.1, 0.9), (0.4, 0.7), (0.0, 0.3)):
            x, y, z = rotate(about_z(0.0 if lab.upright else turn), out)
            lab.aim_at(np.add(base, (x * spread, y * spread, z + rise)))
            self.plan()
            if not self.refusal and lab.error > 0.2 * lab.arm.reach:
                return

    def _note_time(self, seconds: float) -> None:
        self._elapsed = seconds

    def _draw_plots(self, ui: LabUi, area: Area, preview: Preview) -> None:
        arm, times, duration = self.lab.arm, preview.times, preview.plan.duration
        time, colours = Axis(0.0, duration or 1.0, label="s"), [SERIES[k % len(SERIES)] for k in range(len(arm.names))]
        names = dict(zip(arm.names, colours, strict=True))
        title = "Joint angles, °" if set(arm.symbols) == {"°"} else "Joints, ° and mm"
        if not self.lab.rig.joint_count:
            title = "Bends and stretches, mm"
            colours = list(SERIES[:3]) * self.lab.rig.link_count
            names = dict(zip(("Dx", "Dy", "Dl"), SERIES, strict=False))
        joints = Plot(
            ui, area.cut_top(122, 6), title, time, Axis.round(preview.joints), names if len(names) < 7 else {}
        )
        for values, colour in zip(preview.joints.T, colours, strict=True):
            joints.line(times, values, colour)
        left, right = area.cut_top(112, 4).columns(2, 6)
        ease = Plot(ui, left, "Manipulability", time, Axis.round(preview.manipulability))
        ease.line(times, preview.manipulability, ORANGE)
        speed = Plot(ui, right, "Tool speed, mm/s", time, Axis.round(preview.speeds * 1000))
        speed.line(times, preview.speeds * 1000, style.ACCENT)
        if self._elapsed is not None and self.lab.moving:
            for plot in (joints, ease, speed):
                plot.cursor(min(self._elapsed, duration))
        if preview.plan.slowed:
            ui.note(area, f"The servos are too slow for that, so it takes {duration:.1f} s.", style.ACCENT)
