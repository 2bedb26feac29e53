"""What the editor draws on its scene: ranges, the autopilot's route, outlines, handles, and `check`'s findings."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...authoring.draft import Thing
from ...authoring.reviewer import Reviewer
from ...authoring.reviewing import Remark
from ...authoring.things import bounds, title_of
from ...control.boundary import reach_outline
from ...maths.vector import Array
from ...play.level import Level
from ...play.run import Run
from ...raster.mesh import Instances
from ...view.flat import circle
from ...view.layout import Outline, shaded
from ...view.overlay import Overlay, Polyline
from ...view.placing import stretch
from ...view.shapes import raised
from ...view.theme import BLOCK_COLOURS, WHITE
from ..lab.widgets import AXES
from ..widgets import Area, Ui, style
from ..widgets.style import Colour, rgb
from .handles import Handle
from .pointer import Pointer
from .view import MM, EditorView

REACH, THROW = style.TEXT, style.ACCENT

_MOST_CARDS, _CARD_WIDTH = 2, 280
_LOOP = circle(1, 48)[[*range(48), 0]]
_TO_METRES = stretch(1 / MM)
_ICONS = {"lift": "up", "turn": "turn", "tilt": "tilt"}


class Marks:
    def __init__(self, view: EditorView, pointer: Pointer, reviewer: Reviewer) -> None:
        self._view, self._pointer, self._reviewer = view, pointer, reviewer
        self._shaded_for: tuple[object, ...] = ()
        self._shading: list[Instances] = []
        self._lines: list[Polyline] = []
        self._handles: list[Handle] = []

    def overlay(self) -> Overlay:
        """It also tells the scene what to shade and outline."""
        scene, pointer, attempt = self._view.scene, self._pointer, self._reviewer.attempt
        self._shade(scene.level, self._reviewer.ranges)
        self._handles = pointer.handles()
        chosen = pointer.carry.things if pointer.carry else pointer.draft.cursor
        faulty = {thing for remark in self._reviewer.remarks or () if remark.sure for thing in remark.things}
        hovered = {pointer.hovered} - {*chosen} if pointer.hovered else set()
        groups = (hovered - faulty, style.TEXT, 2), ({*chosen} - faulty, style.ACCENT, 3), (faulty, style.BAD, 3)
        scene.outlines = [Outline(_TO_METRES @ self._cubes([*some]), rgb(c), width) for some, c, width in groups]
        scene.shading, lines = self._shading, list(self._lines)
        for centre, radius in (handle.ring for handle in self._handles if handle.ring):
            lines.append(Polyline((raised(_LOOP * radius) + centre) / MM, WHITE, 1.6, 0.6, on_top=True))
        if attempt and not pointer.carry:
            lines += [Polyline(path, WHITE, 1.4, 0.55) for path in attempt.tips if len(path) > 1]
            lines += [Polyline(path, BLOCK_COLOURS[colour], 3.5) for colour, path in attempt.carried if len(path) > 1]
        if pointer.carry and len(cubes := self._cubes(chosen)):
            low, high = bounds(cubes)
            foot = np.array((*(low + high)[:2] / 2, low[2])) / MM
            lines.append(Polyline(np.array((foot, foot * (1, 1, 0))), WHITE, 2, 0.8, on_top=True))
        return Overlay(lines=lines)

    def draw(self, ui: Ui) -> None:
        """Over the picture, and under the panels."""
        pointer = self._pointer
        self._draw_remarks(ui, self._reviewer.remarks or ())
        for handle in self._handles:
            self._draw_handle(ui, handle, pointer.handle_near is not None and handle.at == pointer.handle_near.at)
        if pointer.band:
            band = pointer.band
            ui.polyline((band.topleft, band.topright, band.bottomright, band.bottomleft, band.topleft), style.ACCENT)
        near = pointer.handle_near.name if pointer.handle_near else ""
        name = title_of(self._view.layout.table, pointer.hovered) if pointer.hovered else near
        if (words := pointer.carry.readout if pointer.carry else name) and pointer.over_scene:
            x, y = ui.focus.pointer
            chip = Area(x + 16, y + 16, ui.width(words, 14, bold=True) + 18, 26).clamp(self._view.area)
            ui.box(chip, style.GLASS, 8)
            ui.text(chip, words, 14, bold=True, align="centre")

    def _cubes(self, things: Sequence[Thing]) -> Array:
        """Where they are now shown, in mm."""
        layout, carry = self._view.layout, self._pointer.carry
        things = [thing for thing in things if thing in layout.rows]
        cubes = layout.cubes_of(things)
        if carry:
            carried = set(carry.things)
            rows = [thing in carried for thing in things]
            cubes[rows] = stretch(MM) @ self._view.scene.motion @ _TO_METRES @ cubes[rows]
        return cubes

    def _shade(self, level: Level, ranges: list[Array]) -> None:
        wanted = *level.stage.rigs, *(outline.tobytes() for outline in ranges)
        if wanted == self._shaded_for:
            return
        self._shaded_for, self._shading, self._lines = wanted, [], []
        for rig, ends in zip(level.stage.rigs, ranges, strict=False):
            if len(ends) == 2:  # of an arm that works in one plane
                aside = np.cross((0, 0, 1), ends[0] - ends[1])
                aside *= rig.block_size / (np.linalg.norm(aside) or 1.0)
                self._add(ends + aside, ends - aside, THROW, 0.2)
            elif len(ends):
                loop = _smoothed(ends)
                self._add(loop, np.tile((*rig.base[1][:2], 0.0), (len(loop), 1)), THROW, 0.13)
        for arm in Run(level).sim.arms:
            for outer, inner in _strips(reach_outline(arm), arm.rig.base[1][:2]):
                self._add(outer, inner, REACH, 0.24)

    def _add(self, outer: Array, inner: Array, colour: Colour, opacity: float) -> None:
        self._shading.append(shaded(outer, inner, (*rgb(colour), opacity)))
        self._lines.append(Polyline(np.add(outer, (0, 0, 1e-3)), rgb(colour), 1.8, 0.8))

    def _draw_handle(self, ui: Ui, handle: Handle, lit: bool) -> None:
        x, y, depth = self._view.project(np.array(handle.at), ui).tolist()
        side = (11 if handle.role == "size" else 22) + 4 * lit
        if depth > 0:
            knob, radius = Area(x, y, 0, 0).centred(side, side), 3 if handle.role == "size" else side
            ui.box(knob.inflate(4, 4), style.INK, radius + 2)
            ui.box(knob, style.ACCENT if lit else AXES[handle.axis] if handle.role == "size" else style.TEXT, radius)
            if handle.role in _ICONS:
                ui.icon(knob, _ICONS[handle.role], style.INK, 15)

    def _draw_remarks(self, ui: Ui, remarks: Sequence[Remark]) -> None:
        """A badge on each thing at fault, which says what is wrong while it is held, selected or pointed at."""
        pointer, placed, cards = self._pointer, list[Area](), 0
        noticed = {*(pointer.carry.things if pointer.carry else pointer.draft.cursor), pointer.hovered}
        shown = [(r, next((t for t in r.things if t in noticed), None)) for r in remarks if r.things]
        shown = [(remark, thing) for remark, thing in shown if (thing or remark.things[0]) in self._view.layout.rows]
        cubes = self._cubes([thing or remark.things[0] for remark, thing in shown])
        tops = cubes[:, :3, 3] + np.abs(cubes[:, 2:3, :3]).sum(axis=2) * (0, 0, 1)
        for (remark, thing), (x, y, depth) in zip(shown, self._view.project(tops, ui).tolist(), strict=True):
            colour, card = style.BAD if remark.sure else style.ACCENT, Area(x, y - 16, 0, 0).centred(22, 22)
            if depth <= 0:
                continue
            if thing and cards < (_MOST_CARDS if len(noticed) <= _MOST_CARDS else 1):
                cards, width = cards + 1, min(ui.width(remark.words, 14) + 2, _CARD_WIDTH)
                height = ui.height(remark.words, width, 14) + 14
                card = Area(x - width / 2 - 22, y - 70 - height, width + 44, height).clamp(self._view.area)
                while card.collidelist(placed) >= 0:
                    card.y -= 8
                placed.append(card.inflate(4, 4))
                ui.box(card, style.mix(colour, style.TEXT, 0.25), 10)
                inside = card.inset(10, 7)
                ui.icon(inside.cut_left(16), "warning", style.INK, 15)
                ui.paragraph(inside.inflate(1, 0), remark.words, 14, style.INK)
            elif card.collidelist(placed) < 0:
                ui.box(card.inflate(4, 4), style.INK, 13)
                ui.box(card, colour, 11)
                ui.icon(card, "warning", style.INK, 13)


def _strips(lines: list[Array], hub: Sequence[float]) -> Iterator[tuple[Array, Array]]:
    """The outer and the inner edge of a `reach_outline`: a ring, a disc, or a sector that goes out and comes back."""
    if len(lines) == 2:
        yield lines[0], lines[1]
    elif lines and np.allclose(lines[0][0], lines[0][-1]) and len(lines[0]) % 2 and not _goes_round(lines[0], hub):
        count = len(lines[0]) // 2
        yield lines[0][:count], lines[0][count:-1][::-1]
    elif lines:
        yield lines[0], np.tile((*hub, 0.0), (len(lines[0]), 1))


def _goes_round(line: Array, hub: Sequence[float]) -> bool:
    angles = np.unwrap(np.arctan2(line[:, 1] - hub[1], line[:, 0] - hub[0]))
    return bool(abs(angles[-1] - angles[0]) > np.pi) and not np.ptp(line[:, 2])


def _smoothed(points: Array) -> Array:
    """A closed line with its corners cut, by Chaikin's method."""
    for _ in range(2):
        after = np.roll(points, -1, axis=0)
        points = np.stack((0.75 * points + 0.25 * after, 0.25 * points + 0.75 * after), axis=1).reshape(-1, 3)
    return np.vstack((points, points[:1]))
