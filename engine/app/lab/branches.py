"""Every solution for the target, and why the arm cannot hold some of them."""

from typing import Any

import numpy as np
import pygame

from ...arms import reasons
from ...arms.ik import Branch, nearest
from ...errors import Refusal
from ...kinematics import inverse
from ...kinematics.closed_form import MOST_BRANCHES, SLACK
from ...maths.vector import DOWN
from ...view.overlay import Overlay, Polyline
from ...words import sentence
from ..widgets import Area, style
from ..widgets.style import rgb
from . import moves
from .lab import ORIENTATIONS, Lab
from .maps import Map
from .panel import Panel
from .widgets import FINE, SIZE, WELL, LabUi, figure

_ALIKE = 0.002  # of the reach: poses whose joints are this close together look the same
_CELL = 2.5  # points between the samples of the region
_OPACITY = 80
_HELD, _REFUSED = (60, 190, 130), (200, 80, 90)


class BranchesPanel(Panel):
    title = "Branches"
    keeps_target = True

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        many = "A triangle closes two ways, so a target has more than one pose."
        if not lab.arm.closed_form:
            many = "These poses were found by search."
            many += " With joints to spare there are endless more." if len(lab.q) > 6 else ""
        self.about = f"{many} Red ones break a limit or hit the floor."
        self.map = Map(lab, side=True)
        self.level = 0  # 1 if the tool is to point outwards, not down
        self._bounds = self.map.low, self.map.high
        self.branches: list[Branch] = []
        self.refusal = ""  # why there are none
        self._region: tuple[object, pygame.Surface] | None = None

    def open(self) -> None:
        lab = self.lab
        for q in (lab.q, lab.rig.start):
            lab.aim_at(lab.tool(q)[1])
            self.refresh()
            if self.branches:
                break

    def retarget(self) -> None:
        self.refresh()
        if allowed := [branch for branch in self.branches if not branch.reason]:
            q = nearest(self.lab.arm, allowed, self.lab.controller.arm.q).q
            self.lab.set_joints(self.lab.arm.move_j(self.lab.controller.arm.q, q).end)

    def overlay(self) -> Overlay:
        lab, ghosts, lines = self.lab, [], []
        for q, reason in self.branches:
            colour = style.BAD if reason else style.GOOD
            if lab.arm.apart(q, lab.q) > 0.01:
                ghosts.append(self.ghost(q, colour, 0.5))
        if lab.upright:
            ends = [(side * lab.arm.reach, lab.rig.base[1][1], lab.rig.clearance) for side in (-0.4, 1.1)]
            lines.append(Polyline(np.array(ends), rgb(style.BAD), 2, dashed=True))
        return Overlay(ghosts=ghosts, lines=lines)

    def draw(self, ui: LabUi, area: Area) -> None:
        lab = self.lab
        if lab.rig.can_tilt:
            chosen = ui.tabs(self.labelled(ui, area, "Tool points"), ORIENTATIONS[1:], self.level, size=SIZE)
            if chosen != self.level:
                self.level = chosen
                self.retarget()
        self.draw_target(ui, area, lab.rig.base[1])
        self._fit_map()
        height = 170 if not lab.arm.closed_form else 240 if lab.rig.free_wrist else 300  # more branches need more room
        if self.map.lay_out(ui, area.cut_top(height, 4)):
            self.retarget()
        if lab.arm.closed_form:
            self._draw_region(ui)
        self.map.draw(ui, lab.overlay)
        self._draw_keep_out(ui)
        row = area.cut_top(18, 6)
        ui.text(row, "Measured from the base", FINE, style.MUTED)
        ui.legend(row, {"reachable": _HELD, "refused": _REFUSED} if lab.arm.closed_form else {})
        if self.refusal:
            ui.note(area, self.refusal, style.BAD)
        for number, branch in enumerate(self.branches):
            self._draw_branch(ui, area, number, branch)

    def refresh(self) -> None:
        """Branches that differ only in the turn of a wrist or of the base look alike: one stands for them all."""
        lab, arm, start = self.lab, self.lab.arm, self.lab.controller.arm.q
        pointing = lab.pointing(1 + self.level)
        alike: list[list[Branch]] = []
        for branch in arm.branches(lab.base_target, start=start, pointing=pointing, floor=arm.floor):
            bones = arm.skeleton(branch.q)
            twins = (group for group in alike if np.abs(arm.skeleton(group[0].q) - bones).max() < _ALIKE * arm.reach)
            if group := next(twins, None):
                group.append(branch)
            else:
                alike.append([branch])
        self.branches = [nearest(arm, [b for b in group if not b.reason] or group, start) for group in alike]
        self.refusal = ""
        if not self.branches:
            found = arm.ik(lab.base_target, pointing=pointing)
            self.refusal = f"{'No triangle closes' if arm.closed_form else 'No pose was found'}: {found.reason}."

    def _fit_map(self) -> None:
        """With the tool down, nothing gets further from the shoulder than the wrist does."""
        low, high = self._bounds
        if self.lab.arm.closed_form and self.lab.rig.can_tilt and not self.level:
            layout = self.lab.arm.layout
            span = layout["upper_arm"] + layout["forearm"]
            high = np.minimum(high, (abs(layout["shoulder_x"]) + span, layout["shoulder_z"] + span))
        self.map.low, self.map.high = low, high

    def _draw_branch(self, ui: LabUi, area: Area, number: int, branch: Branch) -> None:
        lab, arm, (q, reason) = self.lab, self.lab.arm, branch
        words = sentence(reason) if reason else ""
        card = area.cut_top(30 + (ui.height(words, area.w - 40, FINE) if reason else 0), 4)
        ui.box(card, WELL, 8)
        inside = card.inset(8, 3)
        colour, row = style.BAD if reason else style.GOOD, inside.cut_top(24, 0)
        ui.icon(row.cut_left(16, 6), "cross" if reason else "tick", colour, 13)
        if not reason and arm.apart(q, lab.q) < 0.01:
            ui.text(row.cut_right(60), "in use", FINE, colour, align="right")
        elif not reason and ui.button(row.cut_right(60), "Use", size=FINE, key=("branch", number)):
            self._use(q)
        shoulder, values = int(arm.layout["shoulder"]), (q / arm.units).tolist()
        if arm.closed_form:
            angles = (f"{arm.labels[k]} {figure(values[k], '.2f')}°" for k in (shoulder, shoulder + 1))
            ui.text(row, sentence(",  ".join(angles)), SIZE)
        else:
            ui.text(row, ",  ".join(figure(value, ".0f") for value in values), SIZE)
        inside.cut_left(22, 0)
        ui.paragraph(inside, words, FINE, colour)

    def _use(self, q: np.ndarray) -> None:
        lab = self.lab
        try:
            plan = moves.unobstructed(lab.controller, lab.arm.move_j(lab.controller.arm.q, q, 1.5, "minimum-jerk"))
        except Refusal as refusal:
            lab.say(f"The arm can hold that pose, but not swing straight to it: {refusal}", bad=True)
        else:
            lab.play(plan)

    def _draw_keep_out(self, ui: LabUi) -> None:
        area = self.map.area.inset(4)
        height = float(self.map.places((0.0, 0.0, self.lab.rig.clearance))[1])
        ui.dashes([(x, height) for x in np.arange(area.left, area.right, 6).tolist()], style.BAD)
        ui.text(Area(area.x + 4, height - 18, 100, 16), "keep-out line", 12, style.BAD)

    def _draw_region(self, ui: LabUi) -> None:
        """The reachable region is the same at every heading of the base, so it is sampled straight ahead."""
        rect = ui.pixels(self.map.area.inset(2))
        if not self._region or self._region[0] != (rect.size, self.level):
            heading, self.lab.heading = self.lab.heading, 0.0
            area = self.map.area.inset(2)
            counts = int(area.w / _CELL), int(area.h / _CELL)
            places = (np.indices(counts).transpose(1, 2, 0) + 0.5) * np.divide(area.size, counts) + area.topleft
            closes, held = self.reachable(self.map.points(places.reshape(-1, 2)))
            self.lab.heading = heading
            picture = pygame.Surface(counts, pygame.SRCALPHA)
            pygame.surfarray.pixels3d(picture)[:] = np.where(held.reshape(*counts, 1), _HELD, _REFUSED)
            pygame.surfarray.pixels_alpha(picture)[:] = _OPACITY * closes.reshape(counts)
            smooth = pygame.transform.box_blur(pygame.transform.smoothscale(picture, rect.size), round(1.5 * ui.scale))
            self._region = (rect.size, self.level), smooth
        ui.surface.blit(self._region[1], rect)

    def reachable(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each of (m, 3) points: whether it has a branch at all, and whether it has one that the arm can hold."""
        lab, arm = self.lab, self.lab.arm
        poses = np.full((len(points), MOST_BRANCHES, len(arm.home)), np.nan)
        # Down, or outwards on whichever side of the base the point is.
        aims = [np.array([lab.axes @ way])[: lab.rig.can_tilt] for way in (DOWN, (1, 0, 0), (-1, 0, 0))]
        room = inverse.new_room(len(arm.home))
        for target, out in zip((points - lab.rig.base[1]) @ lab.axes.T, poses, strict=True):
            aim = aims[self.level * (1 + (target[0] < 0))]
            count = inverse.solve(
                arm.chain, arm.travel, arm.layouts, room, target, aim, arm.home, inverse.EVERY_BRANCH, 0
            )
            out[:count] = room[:count, : len(arm.home)]
        held: Any = ((poses >= arm.limits[:, 0] - SLACK) & (poses <= arm.limits[:, 1] + SLACK)).all(axis=2)
        heights = reasons.height(arm, arm.skeleton(poses[held])[:, 2:])
        held[held] = heights.min(axis=1) >= reasons.keep_out(arm, arm.floor)
        return ~np.isnan(poses[:, 0, 0]), held.any(axis=1)
