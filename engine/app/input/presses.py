"""The buffer between key events, which come once a frame, and the ticks that act on them."""

from collections import Counter
from collections.abc import Hashable

from ...control.actions import NOTHING, Action


class Presses:
    """Every press shows in at least one tick, with a tick of release before it, however short it was."""

    def __init__(self) -> None:
        self._holders: dict[Hashable, Action] = {}  # by the key or button that is down
        self._waiting: Counter[Action] = Counter()
        self._last = NOTHING

    def press(self, source: Hashable, actions: Action) -> None:
        self._waiting.update(actions & ~self._held() & ~Action.FINE)
        self._holders[source] = actions

    def release(self, source: Hashable) -> None:
        self._holders.pop(source, None)

    def clear(self) -> None:
        self._holders.clear()
        self._waiting.clear()

    def upcoming(self) -> Action:
        """All that is held or waiting."""
        return self._held() | self._owed()

    def tick(self) -> Action:
        owed = self._owed()
        fresh = owed & ~self._last
        self._waiting -= Counter(fresh)
        self._last = (self._held() & ~owed) | fresh
        return self._last

    def _held(self) -> Action:
        held = NOTHING
        for actions in self._holders.values():
            held |= actions
        return held

    def _owed(self) -> Action:
        return Action(sum(self._waiting))
