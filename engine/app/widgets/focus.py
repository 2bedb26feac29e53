"""Which widget the mouse, the keys or the pad are talking to."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple

from ..input import Nav
from .area import Area

DIRECTIONS = {Nav.UP: (0, -1), Nav.DOWN: (0, 1), Nav.LEFT: (-1, 0), Nav.RIGHT: (1, 0)}


@dataclass
class PendingInput:
    """What the player did since the last frame. A widget that acts on the `nav` clears it."""

    nav: Nav | None = None
    moved: bool = False
    pressed: bool = False
    released: bool = False
    wheel: float = 0.0

    @property
    def is_decisive(self) -> bool:
        """The widgets must act on it before any later event, which could change what it means."""
        return self.nav is not None or self.pressed or self.released


class Touch(NamedTuple):
    """How the player is using one widget in this frame."""

    focused: bool
    held: bool  # the mouse went down on it, and is still down or has just come up
    chosen: bool  # clicked, or accepted


class Focus:
    def __init__(self) -> None:
        self.key: Hashable = None
        self.pointer = (-1.0, -1.0)
        self.pending = PendingInput()
        self.stepped = False  # the keys moved the focus in the last frame, so a list should scroll to it
        self.places: dict[Hashable, Area] = {}  # of this frame's widgets
        self._held: Hashable = None
        self._seen: list[Hashable] = []  # those that are not scrolled out of sight

    @property
    def dragging(self) -> bool:
        return self._held is not None

    def begin(self) -> None:
        self.places, self._seen = {}, []

    def touch(self, key: Hashable, area: Area, visible: Area) -> Touch:
        """Declares a widget, of which only `visible` can be seen."""
        pending = self.pending
        self.places[key] = area.copy()
        if visible.h >= area.h / 2:
            self._seen.append(key)
        under = visible.collidepoint(self.pointer)
        if under and pending.pressed:
            self._held = key
        if under and (pending.moved or pending.pressed) and self._held in (None, key):
            self.key = key
        held = self._held == key
        return Touch(self.key == key, held, (held and under and pending.released) or self.take(key, Nav.ACCEPT))

    def take(self, key: Hashable, nav: Nav) -> bool:
        """Whether `nav` was meant for this widget, which then has it to itself."""
        taken = self.key == key and self.pending.nav is nav
        if taken:
            self.pending.nav = None
        return taken

    def end(self, by_keys: bool) -> Nav | None:
        """Moves the focus, and returns a Nav that no widget wanted. Without `by_keys` it only follows the mouse."""
        nav, self.stepped = self.pending.nav, False
        if self.pending.released:
            self._held = None
        self.pending = PendingInput()
        if not by_keys:
            if not self.dragging and not self.places.get(self.key, Area()).collidepoint(self.pointer):
                self.key = None
        elif self.key not in self.places:
            self.key = next(iter(self._seen), None)
        elif nav in DIRECTIONS and (neighbour := self._neighbour(*DIRECTIONS[nav])) is not None:
            self.key, self.stepped = neighbour, True
            return None
        return nav

    def _neighbour(self, dx: int, dy: int) -> Hashable:
        """The nearest widget that way, preferring one in line. Past the top or the bottom it wraps round."""
        here = self.places[self.key]

        def cost(key: Hashable) -> tuple[bool, float]:
            there = self.places[key]
            gap_x = max(there.left - here.right, here.left - there.right, 0)
            gap_y = max(there.top - here.bottom, here.top - there.bottom, 0)
            ahead = (there.centerx - here.centerx) * dx + (there.centery - here.centery) * dy
            along, aside = (gap_x, gap_y) if dx else (gap_y, gap_x)
            drift = abs(there.top - here.top) if dx else abs(there.left - here.left)
            beyond = ahead > 1 and along > 0
            return not beyond, (along if beyond else ahead) + 3 * aside + 0.01 * drift

        # A widget that is scrolled out of sight can be reached only from its own list.
        others = [key for key in self.places if key != self.key and (key in self._seen or _same_list(key, self.key))]
        best = min(others, key=cost, default=None)
        return None if best is None or (dx and cost(best)[0]) else best


def _same_list(first: Hashable, second: Hashable) -> bool:
    return isinstance(first, tuple) and isinstance(second, tuple) and first[0] == second[0]
