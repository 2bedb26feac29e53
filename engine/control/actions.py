"""What a player can do, whichever keys or pad do it."""

from enum import Enum, IntFlag, auto
from typing import NamedTuple


class Action(IntFlag):
    """Named for tip mode; the comments give the default keys and joint mode. Replays store these bits: only append."""

    LEFT = auto()  # A: J1 up
    RIGHT = auto()  # D
    FORWARD = auto()  # W
    BACK = auto()  # S: J2 up
    UP = auto()  # Up: in tendon mode, the next segment
    DOWN = auto()  # Down
    TWIST_LEFT = auto()  # Left
    TWIST_RIGHT = auto()  # Right
    J3_DOWN = auto()  # Q
    J3_UP = auto()  # E
    TILT_OUT = auto()  # R
    TILT_IN = auto()  # F: J4 up
    LEAN_LEFT = auto()  # T
    LEAN_RIGHT = auto()  # G: J5 up
    J6_DOWN = auto()  # Z
    J6_UP = auto()  # X
    GRIP = auto()  # Space
    THROW = auto()  # Enter
    FINE = auto()  # Shift
    HOME = auto()  # H
    MODE = auto()  # Tab
    SWITCH = auto()  # C: the next arm


NOTHING = Action(0)
MOVES = Action(Action.GRIP - 1)  # every action above GRIP

# Pairs of opposites, the positive one first.
MOVE_KEYS = (Action.RIGHT, Action.LEFT), (Action.FORWARD, Action.BACK), (Action.UP, Action.DOWN)
TURN_KEYS = (
    (Action.TWIST_LEFT, Action.TWIST_RIGHT),
    (Action.TILT_OUT, Action.TILT_IN),
    (Action.LEAN_LEFT, Action.LEAN_RIGHT),
)
JOINT_KEYS = (  # J1 to J6
    (Action.LEFT, Action.RIGHT),
    (Action.BACK, Action.FORWARD),
    (Action.J3_UP, Action.J3_DOWN),
    (Action.TILT_IN, Action.TILT_OUT),
    (Action.LEAN_RIGHT, Action.LEAN_LEFT),
    (Action.J6_UP, Action.J6_DOWN),
)


class Mode(Enum):
    TIP = "tip"
    JOINT = "joint"
    TOOL = "tool frame"
    TENDON = "tendon"


class Input(NamedTuple):
    """One tick of a player. A press counts on the tick when its bit first appears in `held`."""

    held: Action = NOTHING
    yaw: float = 0.0  # of the camera: the direction from its target to its eye, anticlockwise from +x
    stick: tuple[float, float, float] = (0.0, 0.0, 0.0)  # analogue right, forward and up, each -1..1


def axis(held: Action, positive: Action, negative: Action) -> float:
    """1, -1 or 0 from a pair of keys."""
    return float((positive in held) - (negative in held))
