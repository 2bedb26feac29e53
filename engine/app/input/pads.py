"""Gamepads, through SDL's mapping of every make onto one layout."""

import contextlib
import math
import re
from enum import Enum
from typing import NamedTuple

import pygame
from pygame._sdl2 import controller, sdl2

from ...control.actions import Action, Mode
from .meanings import Bindable, Nav, Shortcut

DEAD_ZONE = 0.2  # of a stick's travel: worn sticks rest this far from the centre
FULL_TILT = 0.95  # few sticks reach 1 in every direction
PUSHED, LET_GO = 0.6, 0.4  # an axis as a button; the gap stops it chattering
_AXIS_RANGE = 32767
_ERRORS = pygame.error, sdl2.error


class Button(Enum):
    """The buttons, and the axes' ends where they serve as buttons. The values are the labels."""

    A = "A"
    B = "B"
    X = "X"
    Y = "Y"
    BACK = "View"
    START = "Menu"
    LEFTSTICK = "L3"
    RIGHTSTICK = "R3"
    LEFTSHOULDER = "LB"
    RIGHTSHOULDER = "RB"
    DPAD_UP = "D-pad up"
    DPAD_DOWN = "D-pad down"
    DPAD_LEFT = "D-pad left"
    DPAD_RIGHT = "D-pad right"
    LEFT_TRIGGER = "LT"
    RIGHT_TRIGGER = "RT"
    STICK_UP = "Left stick up"
    STICK_DOWN = "Left stick down"
    STICK_LEFT = "Left stick left"
    STICK_RIGHT = "Left stick right"


_BUTTONS = {code: b for b in Button if (code := getattr(pygame, f"CONTROLLER_BUTTON_{b.name}", None)) is not None}
STICK_ENDS = Button.STICK_UP, Button.STICK_DOWN, Button.STICK_LEFT, Button.STICK_RIGHT
_ENDS = {
    Button.STICK_LEFT: (pygame.CONTROLLER_AXIS_LEFTX, -1),
    Button.STICK_RIGHT: (pygame.CONTROLLER_AXIS_LEFTX, 1),
    Button.STICK_UP: (pygame.CONTROLLER_AXIS_LEFTY, -1),
    Button.STICK_DOWN: (pygame.CONTROLLER_AXIS_LEFTY, 1),
    Button.LEFT_TRIGGER: (pygame.CONTROLLER_AXIS_TRIGGERLEFT, 1),
    Button.RIGHT_TRIGGER: (pygame.CONTROLLER_AXIS_TRIGGERRIGHT, 1),
}
_PLAYSTATION = {
    "A": "Cross", "B": "Circle", "X": "Square", "Y": "Triangle", "View": "Share", "Menu": "Options",
    "LB": "L1", "RB": "R1", "LT": "L2", "RT": "R2",
}  # fmt: skip
_NINTENDO = {"View": "Minus", "Menu": "Plus", "LB": "L", "RB": "R", "LT": "ZL", "RT": "ZR"}
_MAKES = {r"\bps[345]\b|dualsense|dualshock|playstation": _PLAYSTATION, r"nintendo|switch|joy-con": _NINTENDO}

_TIP: dict[Button, Bindable] = {
    Button.A: Action.GRIP,
    Button.X: Action.THROW,
    Button.Y: Action.MODE,
    Button.B: Action.SWITCH,
    Button.LEFTSTICK: Action.HOME,
    Button.LEFTSHOULDER: Action.TWIST_LEFT,
    Button.RIGHTSHOULDER: Action.TWIST_RIGHT,
    Button.DPAD_UP: Action.TILT_OUT,
    Button.DPAD_DOWN: Action.TILT_IN,
    Button.DPAD_LEFT: Action.LEAN_LEFT,
    Button.DPAD_RIGHT: Action.LEAN_RIGHT,
    Button.RIGHTSTICK: Shortcut.CAMERA,
    Button.BACK: Shortcut.RESTART,
    Button.START: Shortcut.PAUSE,
}
_THIRD_PAIR: dict[Button, Bindable] = {Button.LEFT_TRIGGER: Action.J3_DOWN, Button.RIGHT_TRIGGER: Action.J3_UP}

# A pad has fewer buttons than a keyboard, so some change their job with the mode.
LAYOUTS: dict[Mode, dict[Button, Bindable]] = {
    Mode.TIP: _TIP,
    Mode.TOOL: _TIP,
    Mode.JOINT: {**_TIP, **_THIRD_PAIR, Button.LEFTSHOULDER: Action.J6_DOWN, Button.RIGHTSHOULDER: Action.J6_UP},
    Mode.TENDON: {**_TIP, **_THIRD_PAIR, Button.DPAD_UP: Action.UP, Button.DPAD_DOWN: Action.DOWN},
}
# These move by how far they are pushed, through `Input.stick`, unless the layout gives them a job.
ANALOGUE: dict[Button, Bindable] = {
    Button.STICK_UP: Action.FORWARD,
    Button.STICK_DOWN: Action.BACK,
    Button.STICK_LEFT: Action.LEFT,
    Button.STICK_RIGHT: Action.RIGHT,
    Button.RIGHT_TRIGGER: Action.UP,
    Button.LEFT_TRIGGER: Action.DOWN,
}
NAVIGATION = {
    Button.DPAD_UP: Nav.UP,
    Button.DPAD_DOWN: Nav.DOWN,
    Button.DPAD_LEFT: Nav.LEFT,
    Button.DPAD_RIGHT: Nav.RIGHT,
    Button.STICK_UP: Nav.UP,
    Button.STICK_DOWN: Nav.DOWN,
    Button.STICK_LEFT: Nav.LEFT,
    Button.STICK_RIGHT: Nav.RIGHT,
    Button.A: Nav.ACCEPT,
    Button.B: Nav.BACK,
    Button.LEFTSHOULDER: Nav.PREVIOUS,
    Button.RIGHTSHOULDER: Nav.NEXT,
}
EVENTS = frozenset((
    pygame.CONTROLLERDEVICEADDED, pygame.CONTROLLERDEVICEREMOVED, pygame.CONTROLLERAXISMOTION,
    pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP,
))  # fmt: skip


class Change(NamedTuple):
    button: Button
    down: bool


def button_of(event: pygame.Event) -> Button | None:
    """The button or trigger that an event presses, if any."""
    if event.type == pygame.CONTROLLERBUTTONDOWN:
        return _BUTTONS.get(event.button)
    if event.type == pygame.CONTROLLERAXISMOTION and event.value > PUSHED * _AXIS_RANGE:
        return next((end for end, (axis, _) in _ENDS.items() if axis == event.axis and end not in STICK_ENDS), None)
    return None


def deflection(x: float, y: float = 0.0) -> tuple[float, float]:
    """A stick past its dead zone. The zone is round, so directions keep; the curve is gentle near the centre."""
    tilt = math.hypot(x, y)
    if tilt <= DEAD_ZONE:
        return 0.0, 0.0
    share = min(1.0, (tilt - DEAD_ZONE) / (FULL_TILT - DEAD_ZONE))
    gain = share * (0.4 + 0.6 * share) / tilt
    return x * gain, y * gain


class Pad:
    def __init__(self, device: controller.Controller | None = None) -> None:
        self._device = device  # SDL sends a pad's events only while it is held open
        name = (device.name or "") if device else ""
        self._labels = next((labels for make, labels in _MAKES.items() if re.search(make, name, re.I)), {})
        self._axes = [0.0] * pygame.CONTROLLER_AXIS_MAX
        self._ignored: set[int] = set()
        self._stale: set[Button] = set()  # held since another screen
        self.down: set[Button] = set()

    def label(self, usual: str) -> str:
        """What this make calls a button."""
        return self._labels.get(usual, usual)

    def read(self, event: pygame.Event) -> list[Change]:
        """Takes in a button's or an axis's event."""
        if event.type != pygame.CONTROLLERAXISMOTION:
            button = _BUTTONS.get(event.button)
            return self._set(button, event.type == pygame.CONTROLLERBUTTONDOWN) if button else []
        value = self._axes[event.axis] = event.value / _AXIS_RANGE
        if abs(value) <= DEAD_ZONE:
            self._ignored.discard(event.axis)
        changes = []
        for end, (axis, sign) in _ENDS.items():
            if axis == event.axis:
                changes += self._set(end, value * sign > (LET_GO if end in self.down else PUSHED))
        return changes

    def ignore_until_centred(self) -> None:
        self._ignored = {axis for axis, value in enumerate(self._axes) if abs(value) > DEAD_ZONE}
        self._stale = set(self.down)

    def centre(self) -> None:
        """For when its releases may go unreported."""
        self._axes = [0.0] * len(self._axes)
        self._ignored.clear()
        self.down.clear()

    @property
    def move(self) -> tuple[float, float]:
        """Right and forward."""
        return deflection(self._axis(pygame.CONTROLLER_AXIS_LEFTX), -self._axis(pygame.CONTROLLER_AXIS_LEFTY))

    @property
    def look(self) -> tuple[float, float]:
        """Right and up."""
        return deflection(self._axis(pygame.CONTROLLER_AXIS_RIGHTX), -self._axis(pygame.CONTROLLER_AXIS_RIGHTY))

    def lift(self, up: Button, down: Button) -> float:
        return deflection(self._push(up) - self._push(down))[0]

    def _push(self, button: Button) -> float:
        """From 0 to 1. Only a trigger has anything in between."""
        return self._axis(_ENDS[button][0]) if button in _ENDS else float(button in self.down - self._stale)

    def _axis(self, axis: int) -> float:
        return 0.0 if axis in self._ignored else self._axes[axis]

    def _set(self, button: Button, down: bool) -> list[Change]:
        if down == (button in self.down):
            return []
        self.down ^= {button}
        self._stale.discard(button)
        return [Change(button, down)]


def start() -> None:
    """SDL then announces each pad, those already plugged in included. Without it the keyboard still works."""
    with contextlib.suppress(*_ERRORS):
        controller.init()


def plug_in(pads: dict[int, Pad], device_index: int) -> None:
    # A pad may be gone again by the time that its announcement is read.
    with contextlib.suppress(*_ERRORS):
        device = controller.Controller(device_index)
        pads[device.as_joystick().get_instance_id()] = Pad(device)
