"""The triangle of an upper arm and a forearm, worked in numbers for the target."""

from math import cos, degrees, sin

import numpy as np

from ...arms.ik import Branch
from ...arms.working import triangle
from ...maths.vector import DOWN, UP, Array, Vector, load
from ...view.overlay import Overlay
from ...words import sentence
from ..widgets import Area, style
from .lab import Lab
from .panel import outlined
from .widgets import LARGE, ORANGE, SIZE, VIOLET, WELL, LabUi, figure

_LINE = 31  # points
_A_COLOUR, _B_COLOUR, _R_COLOUR = style.COOL, VIOLET, ORANGE  # of the sides


class WorkedTriangle:
    """An arm with a wrist has its tool down, so its triangle ends at the wrist."""

    def __init__(self, lab: Lab) -> None:
        self.lab, layout = lab, lab.arm.layout
        self.upper_arm, self.forearm, self.hand = (float(layout[name]) for name in ("upper_arm", "forearm", "hand"))
        self.work()

    @staticmethod
    def suits(lab: Lab) -> bool:
        """Its triangle must stand upright."""
        return lab.arm.closed_form and abs(lab.arm.layout["frame"][:3, 1] @ lab.arm.down) < 0.01

    def work(self) -> None:
        lab, arm = self.lab, self.lab.arm
        self.out = np.array([cos(lab.heading), sin(lab.heading), 0.0])
        self.end = np.array(lab.target) - self.hand * np.array(DOWN)
        start, hub = lab.in_world(arm.shoulder(lab.rig.start)), np.array(lab.rig.base[1])
        offset = (start - hub) @ (self.out if lab.upright else lab.controller.outward(lab.tool(lab.rig.start)[1]))
        self.ahead, self.above = float((self.end - hub) @ self.out - offset), float(self.end[2] - start[2])
        self.shoulder = self.end - self.ahead * self.out - self.above * np.array(UP)
        self.triangle = triangle(self.ahead, self.above, self.upper_arm, self.forearm)
        branches = arm.branches(lab.base_target, start=lab.rig.start, floor=arm.floor)
        self.solutions = [(elbow, self._branch_at(elbow, branches)) for elbow in self._elbows()]

    def overlay(self) -> Overlay:
        lines = outlined((self.shoulder, self.end), _R_COLOUR, 4)
        for elbow, branch in self.solutions:
            width = 1.5 if not branch or branch.reason else 4
            lines += outlined((self.shoulder, elbow), _A_COLOUR, width) + outlined((elbow, self.end), _B_COLOUR, width)
        return Overlay(lines=lines)

    def labels(self) -> list[tuple[Vector, str]]:
        named = [((self.shoulder + self.end) / 2, "r")]
        for number, (elbow, _) in enumerate(self.solutions, 1):
            named += [((self.shoulder + elbow) / 2, "a"), ((elbow + self.end) / 2, "b"), (elbow, f"pose {number}")]
        return [(load(point), text) for point, text in named]

    def draw(self, ui: LabUi, area: Area) -> None:
        distance, bearing, cosine, bend, off = self.triangle
        a, b, x, z, r = (
            figure(1000 * value) for value in (self.upper_arm, self.forearm, self.ahead, self.above, distance)
        )
        what = "wrist" if self.hand else "target"
        ui.note(
            area,
            f"The links are a = {a} and b = {b} mm. The {what} is x = {x} ahead of the shoulder, and z = {z} above it.",
            style.TEXT,
            size=SIZE + 2,
        )
        working = [
            ("r = √(x² + z²)", f"{r} mm"),
            ("φ = atan2(z, x)", _angle(bearing)),
            ("cos θ = (r² − a² − b²) / 2ab", ""),
            (
                f"   = ({r}² − {a}² − {b}²) / {figure(2e6 * self.upper_arm * self.forearm, '.0f')}",
                figure(cosine, ".4f"),
            ),
        ]
        if bend is not None and off is not None:
            working += [
                ("θ, the elbow's bend", f"±{_angle(bend)}"),
                ("β = atan2(b sin θ, a + b cos θ)", f"±{_angle(off)}"),
            ]
        sheet = area.cut_top(_LINE * len(working) + 8, 6)
        ui.box(sheet, WELL, 8)
        inside, size = sheet.inset(10, 4), LARGE + (1 if area.w > 500 else -3)
        for formula, value in working:
            row = inside.cut_top(_LINE, 0)
            row.cut_right(ui.text(row, value and f"= {value}", size, style.ACCENT, bold=True, align="right"))
            ui.text(row, formula, size)
        if bend is None or off is None:
            why = "beyond a + b" if cosine > 1 else "inside a − b"
            ui.note(
                area, f"No angle has that cosine: the {what} is {why}, so no triangle closes.", style.BAD, size=LARGE
            )
            return
        for number, (sign, (_, branch)) in enumerate(zip((1, -1), self.solutions, strict=True), 1):
            rise = f"φ − β = {_angle(bearing - sign * off)}"
            self._draw_pose(
                ui, area, f"Pose {number}:  θ = {_angle(sign * bend)},  upper arm at {rise}", branch, size - 2
            )

    def _draw_pose(self, ui: LabUi, area: Area, words: str, branch: Branch | None, size: float) -> None:
        arm, refused = self.lab.arm, branch.reason if branch else "the rest of the arm cannot follow"
        colour, reason = style.BAD if refused else style.GOOD, sentence(refused or "")
        card = area.cut_top(62 + ui.height(reason, area.w - 48, SIZE + 1) * bool(refused), 6)
        ui.box(card, WELL, 8)
        inside = card.inset(10, 4)
        ui.icon(inside.cut_left(20).cut_top(27), "cross" if refused else "tick", colour, 16)
        ui.text(inside.cut_top(27, 0), words, size)
        if branch:
            joints = int(arm.layout["shoulder"]), int(arm.layout["shoulder"]) + 1
            readings = ", ".join(f"{arm.labels[k]} {_angle(branch.q[k])}" for k in joints)
            ui.text(inside.cut_top(27, 0), f"so the joints read: {readings}", size, colour, bold=True)
        ui.paragraph(inside, reason, SIZE + 1, colour)

    def _elbows(self) -> list[Array]:
        if self.triangle.off is None:
            return []
        angles = (self.triangle.bearing - sign * self.triangle.off for sign in (1, -1))
        return [
            self.shoulder + self.upper_arm * (cos(angle) * self.out + sin(angle) * np.array(UP)) for angle in angles
        ]

    def _branch_at(self, elbow: Array, branches: list[Branch]) -> Branch | None:
        """The solution whose elbow is there: one that the arm can hold, if any, and then the least turned."""
        lab, joint = self.lab, int(self.lab.arm.layout["shoulder"]) + 2
        plane = np.array([self.out, UP])
        apart = [np.abs(plane @ (lab.in_world(lab.arm.skeleton(q)[joint]) - elbow)).max() for q, _ in branches]
        there = [branch for branch, gap in zip(branches, apart, strict=True) if gap < 0.01 * lab.arm.reach]
        return min(
            there, key=lambda branch: (bool(branch.reason), lab.arm.apart(branch.q, lab.rig.start)), default=None
        )


def _angle(radians: float) -> str:
    return f"{figure(degrees(radians), '.2f')}°"
