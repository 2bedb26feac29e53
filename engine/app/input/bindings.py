"""Which key does what: the defaults, and the player's changes to them."""

from functools import cache
from typing import NamedTuple

from ...control.actions import Action
from ...errors import InputError
from ...words import unknown
from .keys import Key
from .meanings import MACROS, Bindable, Shortcut


class Control(NamedTuple):
    default: str
    title: str


GROUPS: dict[str, dict[Bindable, Control]] = {
    "Move": {
        Action.FORWARD: Control("w", "Forward"),
        Action.BACK: Control("s", "Back"),
        Action.LEFT: Control("a", "Left"),
        Action.RIGHT: Control("d", "Right"),
        Action.UP: Control("up", "Up"),
        Action.DOWN: Control("down", "Down"),
        Action.GRIP: Control("space", "Grab or set down"),
        Action.THROW: Control("return", "Throw"),
        Action.FINE: Control("lshift", "Fine movement"),
        Action.HOME: Control("h", "Go home"),
        Action.MODE: Control("tab", "Next mode"),
        Action.SWITCH: Control("c", "Next arm"),
    },
    "Turn": {
        Action.TWIST_LEFT: Control("left", "Twist left"),
        Action.TWIST_RIGHT: Control("right", "Twist right"),
        Action.TILT_OUT: Control("r", "Tilt out, J4 down"),
        Action.TILT_IN: Control("f", "Tilt in, J4 up"),
        Action.LEAN_LEFT: Control("t", "Lean left, J5 down"),
        Action.LEAN_RIGHT: Control("g", "Lean right, J5 up"),
        Action.J3_DOWN: Control("q", "J3 down"),
        Action.J3_UP: Control("e", "J3 up"),
        Action.J6_DOWN: Control("z", "J6 down"),
        Action.J6_UP: Control("x", "J6 up"),
    },
    "Game": {
        Shortcut.RESTART: Control("backspace", "Restart"),
        Shortcut.REWIND: Control("u", "Rewind, in Practice"),
        Shortcut.PAUSE: Control("escape", "Pause"),
        Shortcut.HELP: Control("f1", "Guide"),
        Shortcut.FULL_SCREEN: Control("f11", "Full screen"),
        Shortcut.CAMERA: Control("v", "Next camera"),
        Shortcut.LOCK_VIEW: Control("shift+l", "Lock the view"),
        Shortcut.GHOST: Control("o", "Next ghost"),
        Shortcut.SHOW_ME: Control("p", "Show me"),
        Shortcut.SPAWN: Control("b", "New block"),
    },
    "Macros": {
        Shortcut.EDITOR: Control("m", "Macro editor"),
        Shortcut.MARK: Control("k", "Mark a pose"),
        **{macro: Control(str(number), f"Run macro {number}") for number, macro in enumerate(MACROS, 1)},
    },
}
CONTROLS = {meaning: control for group in GROUPS.values() for meaning, control in group.items()}
SHIFT = Key.named("lshift")
_NAMES = {meaning: str(meaning.name).lower() for meaning in CONTROLS}

# For two at one keyboard: the left player's keys, and the right player's. Each has a hand to move and one to grab.
_SHARED = {
    Action.FORWARD: ("w", "up"),
    Action.BACK: ("s", "down"),
    Action.LEFT: ("a", "left"),
    Action.RIGHT: ("d", "right"),
    Action.FINE: ("lshift", "semicolon"),
    Action.GRIP: ("space", "slash"),
    Action.THROW: ("g", "return"),
    Action.UP: ("r", "o"),
    Action.DOWN: ("f", "l"),
    Action.HOME: ("t", "p"),
    Action.TWIST_LEFT: ("q", "comma"),
    Action.TWIST_RIGHT: ("e", "period"),
    Action.TILT_OUT: ("z", "i"),
    Action.TILT_IN: ("x", "k"),
    Action.SWITCH: ("c", "m"),
}
SEAT_CONTROLS: list[dict[Bindable, Control]] = [
    {action: Control(keys[seat], CONTROLS[action].title.partition(",")[0]) for action, keys in _SHARED.items()}
    for seat in range(2)
]
PAIR_SHORTCUTS = Shortcut.RESTART, Shortcut.PAUSE, Shortcut.HELP, Shortcut.FULL_SCREEN  # the rest would be in the way

_key_named = cache(Key.named)


class Bindings:
    """A view of a table of keys in the settings, which holds only what differs from the defaults."""

    def __init__(self, changes: dict[str, str], seat: int | None = None) -> None:
        """With a `seat`, they are that player's half of a shared keyboard."""
        self._changes, self.seat = changes, seat
        self.controls = CONTROLS if seat is None else SEAT_CONTROLS[seat]

    def check(self) -> None:
        """Raises InputError if the table names a control or a key that does not exist."""
        table = "keys" if self.seat is None else f"keys_{self.seat + 1}"
        names = [_NAMES[meaning] for meaning in self.controls]
        for name, key in self._changes.items():
            if name not in names:
                raise InputError(f"{table}: {unknown('control', name, names)}")
            try:
                Key.named(key)
            except InputError as error:
                raise InputError(f"{table}: {name}: {error}") from None

    def key(self, meaning: Bindable) -> Key:
        return _key_named(self._changes.get(_NAMES[meaning]) or self.controls[meaning].default)

    def meanings(self, key: Key) -> list[Bindable]:
        """What a press does. Shift is also fine movement, so it counts only where a binding asks for it.

        Of a command on Shift+L and a move on L, the one that the player put there acts.
        """
        exact = self._bound_to(key)
        if key.shift and self._fine_moves(key):
            exact = [meaning for meaning in exact if _NAMES[meaning] in self._changes]
        return exact or self._bound_to(key.plain)

    def clashes(self, meaning: Bindable) -> list[Bindable]:
        """The others that share its key. A command on Shift+L shares it with a move on L."""
        key = self.key(meaning)
        others = self._bound_to(key)
        if key.shift:
            others += self._fine_moves(key)
        elif meaning in self._fine_moves(key):
            others += self._bound_to(key._replace(shift=True))
        return [other for other in others if other is not meaning]

    def bind(self, meaning: Bindable, key: Key) -> None:
        """Clashes are allowed, since swapping two keys passes through one. Raises InputError for a nameless key."""
        key = key.plain if isinstance(meaning, Action) else key
        if key.name is None:
            raise InputError("That key cannot be used")
        if key == _key_named(self.controls[meaning].default):
            self._changes.pop(_NAMES[meaning], None)
        else:
            self._changes[_NAMES[meaning]] = key.name

    def _fine_moves(self, key: Key) -> list[Bindable]:
        """The arm's actions on that key, if Shift is itself held while driving."""
        shift_drives = any(isinstance(meaning, Action) for meaning in self._bound_to(SHIFT))
        return [meaning for meaning in self._bound_to(key.plain) if shift_drives and isinstance(meaning, Action)]

    def _bound_to(self, key: Key) -> list[Bindable]:
        """Rewind's usual key gives way to any other use: a player of the first release may have taken it."""
        found = [meaning for meaning in self.controls if self.key(meaning) == key]
        if len(found) > 1 and _NAMES[Shortcut.REWIND] not in self._changes:
            return [meaning for meaning in found if meaning is not Shortcut.REWIND]
        return found
