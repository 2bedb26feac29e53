"""What a press can mean, besides the actions that move an arm."""

from enum import Enum, auto

from ...control.actions import Action


class Shortcut(Enum):
    """A command to the game rather than to the arm."""

    RESTART = auto()
    PAUSE = auto()
    HELP = auto()
    FULL_SCREEN = auto()
    CAMERA = auto()
    LOCK_VIEW = auto()
    MACRO_1 = auto()
    MACRO_2 = auto()
    MACRO_3 = auto()
    MACRO_4 = auto()
    SPAWN = auto()
    EDITOR = auto()
    MARK = auto()
    SHOW_ME = auto()
    GHOST = auto()
    REWIND = auto()

    @property
    def slot(self) -> int | None:
        """The macro slot that this one runs, from 0."""
        return MACROS.index(self) if self in MACROS else None


MACROS = Shortcut.MACRO_1, Shortcut.MACRO_2, Shortcut.MACRO_3, Shortcut.MACRO_4


class Nav(Enum):
    """A step through a menu."""

    UP = auto()
    DOWN = auto()
    LEFT = auto()
    RIGHT = auto()
    ACCEPT = auto()
    BACK = auto()
    NEXT = auto()
    PREVIOUS = auto()


Bindable = Action | Shortcut
Signal = Nav | Shortcut
