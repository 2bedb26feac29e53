"""What the editor's buttons and keys do to the selection."""

from dataclasses import dataclass
from math import hypot, radians
from typing import NamedTuple

import numpy as np

from ...authoring import arranging, palette
from ...authoring.draft import LevelDraft, Selection, Version, model_from
from ...authoring.table_paths import Table, tidy_number
from ...authoring.things import bounds, place_of, vector
from ...errors import InputError
from ...maths.rotation import about_z
from ...maths.vector import Vector
from ...play.level import Level
from ...play.level_tables import MOST_BLOCKS
from ...toml_text import as_file
from ...view.placing import corners_of
from ...words import counted
from ..editing.clipboard import Clipboard
from .pointer import Pointer
from .view import MM, EditorView

MOST_ACROSS = 40

_GAP = 0.04  # blocks between the things of a pattern, to begin with


@dataclass
class Pattern:
    across: int = 4
    high: int = 3
    axis: int = 1  # of the first thing
    gap: float = 2.0


class _Laid(NamedTuple):
    """A pattern that has been made, and what from."""

    name: str
    result: Version
    table: Table
    things: Selection
    level: Level
    sides: list[Vector]  # of the upright box round the things


class Actions:
    def __init__(self, draft: LevelDraft, view: EditorView, pointer: Pointer) -> None:
        self.draft, self.view, self.pointer = draft, view, pointer
        self.pattern = Pattern()
        self._laid: _Laid | None = None
        self._clipboard = Clipboard()

    @property
    def laid_out(self) -> str | None:
        """The pattern that the last edit made, which can still be changed."""
        laid = self._laid
        fresh = laid and laid.result is self.draft.content and len(self.draft.cursor) > len(laid.things)
        return laid.name if laid and fresh else None

    def take(self, offer: palette.Offer, colour: str, on_pointer: bool) -> None:
        """An arm takes the place of a selected one, or of the only thing in the level."""
        draft, part = self.draft, offer.scaled(self.draft.level, colour)
        if "arm" in part:
            model = model_from(draft.folder, part["arm"][0]["model"])
            replaced = self.view.layout.things if len(self.view.layout.things) == 1 else draft.cursor
            if len(replaced) == 1 and replaced[0][0] == "arm":
                draft.edit(palette.with_arm(draft, replaced[0][1], model))
                return
            part = {"arm": [{"model": model}]}
            self.view.app.toast("This adds another arm. To swap one, select it first.")
        elif "game" in draft.table:  # which has no goals
            part.pop("goal", None)
        self.pointer.offer(part, on_pointer)

    def select_all(self) -> None:
        self.draft.cursor = tuple(thing for thing in self.view.layout.things if thing[0] != "arm")

    def frame(self) -> None:
        things, view = self.draft.cursor, self.view
        corners = corners_of(view.layout.cubes_of(things) @ np.diag((2.5, 2.5, 2.5, 1))) / MM if things else None
        view.look(view.name, corners)

    def delete(self) -> None:
        self.draft.edit(arranging.removed(self.draft.table, self._chosen()), ())

    def copy(self) -> None:
        """As TOML, so that it can be pasted into another level or into a text editor."""
        self._clipboard.put(as_file(arranging.excerpt(self.draft.table, self._chosen())))
        self.view.app.toast(f"Copied {counted(len(self.draft.cursor), 'thing')}")

    def cut(self) -> None:
        self.copy()
        self.delete()

    def paste(self) -> None:
        self.pointer.offer(arranging.from_text(self._clipboard.get()), self.pointer.over_scene)

    def duplicate(self, on_pointer: bool) -> None:
        self.pointer.offer(arranging.excerpt(self.draft.table, self._chosen()), on_pointer)

    def mirror(self) -> None:
        """Adds a mirror image, on the other side of the line y = 0 that the arm faces along."""
        draft, things = self.draft, self._chosen()
        image = arranging.mirrored(draft.table, things, draft.level, 1)
        low, high = bounds(self.view.layout.cubes_of(things))
        if low[1] < 0 < high[1] and len(things) == 1:
            raise InputError("It lies on the arm's centre line, so its mirror image would overlap it.")
        self._commit(*arranging.added(draft.table, arranging.excerpt(image, things)))

    def flip(self) -> None:
        """Mirrors the selection where it stands, from the left of the picture to the right."""
        draft, axis = self.draft, self.view.across
        draft.edit(arranging.mirrored(draft.table, self._chosen(), draft.level, axis, self._middle()[axis]))

    def turn(self, steps: int) -> None:
        draft, things = self.draft, self._chosen()
        pivot = place_of(draft.table, things[0], draft.level) if len(things) == 1 else self._middle()
        draft.edit(arranging.turned(draft.table, things, draft.level, pivot, steps * self.pointer.grid.angle))

    def nudge(self, right: int, away: int, up: int) -> None:
        """By steps of the grid, along the world's axes that are nearest the picture's."""
        draft, view, things = self.draft, self.view, self._chosen()
        axis, lens, shift = view.across, view.camera.lens, np.zeros(3)
        away, up = (0, up + away) if view.is_edge_on else (away, up)
        shift[[axis, 1 - axis, 2]] = right * np.sign(lens.right[axis]), away * np.sign(lens.forward[1 - axis]), up
        shift *= self.pointer.grid.length
        shift[2] = max(shift[2], min(-bounds(view.layout.cubes_of(things))[0][2], 0))
        draft.edit(arranging.moved(draft.table, things, draft.level, vector(shift)))

    def lay_out(self, name: str) -> None:
        """Repeats the selection as one of `PATTERNS`. Straight after another, it takes that one's place."""
        draft, pattern = self.draft, self.pattern
        if self._laid and self.laid_out:
            table, things, level, sides = self._laid[2:]
        else:
            table, things, level = draft.table, self._chosen(), draft.level
            sides = self._sides(things)
            self.pattern = pattern = Pattern(gap=tidy_number(_GAP * draft.block))
        x, y, _ = sides[pattern.axis]
        stretched = 1 + pattern.gap / hypot(x, y)
        step = x * stretched, y * stretched, 0.0
        shifts = arranging.pattern(name, pattern.across, pattern.high, step, sides[2][2])
        if len(shifts) * len(things) > MOST_BLOCKS:
            raise InputError(f"That would add {len(shifts) * len(things):,} things; the limit is {MOST_BLOCKS:,}.")
        self._commit(*arranging.repeated(table, things, level, shifts), run=("pattern", id(table)))
        self._laid = _Laid(name, draft.content, table, things, level, sides)
        self.pointer.catch_up()
        self.view.bring_into_sight(draft.cursor)

    def _sides(self, things: Selection) -> list[Vector]:
        """The box is turned as the first of them is."""
        kind, index = things[0]
        axes = np.array(about_z(radians(self.draft.table[kind][index].get("yaw", 0))))
        lengths = np.ptp(corners_of(self.view.layout.cubes_of(things)) @ axes.T, axis=0)
        return [vector(side) for side in axes * lengths[:, None]]

    def _commit(self, table: Table, things: Selection, run: tuple[str, int] | None = None) -> None:
        """Raises InputError, and changes nothing, if there would be too many."""
        self.draft.tried(table)
        self.draft.edit(table, things, run)

    def _chosen(self) -> Selection:
        if not self.draft.cursor:
            raise InputError("Select something first: click it, or drag a box round several.")
        return self.draft.cursor

    def _middle(self) -> Vector:
        return vector(np.mean(bounds(self.view.layout.cubes_of(self._chosen())), axis=0))
