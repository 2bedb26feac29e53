"""The one reader of keyboard and gamepad events."""

import sys
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from enum import Enum, auto

import pygame

from ...control.actions import Action, Input, Mode
from . import pads
from .bindings import Bindings
from .keys import Key, forget_layout, scancode_of
from .meanings import Bindable, Nav, Shortcut, Signal
from .pads import Button, Pad
from .presses import Presses

REPEAT_DELAY, REPEAT_INTERVAL = 0.35, 0.08  # seconds

# Menu keys are fixed, so that no rebinding can lock a player out.
_BESIDE_TEXT = {
    Key.named("up"): Nav.UP,
    Key.named("down"): Nav.DOWN,
    Key.named("return"): Nav.ACCEPT,
    Key.named("escape"): Nav.BACK,
    Key.named("tab"): Nav.NEXT,
    Key.named("shift+tab"): Nav.PREVIOUS,
}
_IN_MENUS = _BESIDE_TEXT | {Key.named("left"): Nav.LEFT, Key.named("right"): Nav.RIGHT, Key.named("space"): Nav.ACCEPT}
_MOVES_IN_MENUS = {Action.FORWARD: Nav.UP, Action.BACK: Nav.DOWN, Action.LEFT: Nav.LEFT, Action.RIGHT: Nav.RIGHT}
# With Alt or Cmd, these stand in for F11 and F1, which macOS keeps for itself.
_CHORDS = {Key.named("return"): Shortcut.FULL_SCREEN, Key.named("slash"): Shortcut.HELP}
_FUNCTION_KEYS = range(pygame.KSCAN_F1, pygame.KSCAN_F12 + 1)
_SYSTEM_MODIFIERS = {
    pygame.KMOD_LALT: Key.named("lalt"),
    pygame.KMOD_CTRL: Key.named("lctrl"),
    pygame.KMOD_GUI: Key.named("lgui"),
}


class Context(Enum):
    MENU = auto()
    PLAY = auto()
    TYPING = auto()  # letters belong to a text box
    REBINDING = auto()  # every key belongs to the screen; a pad can still back out


class Device(Enum):
    KEYBOARD = auto()
    PAD = auto()


@dataclass
class _Repeat:
    source: Hashable
    step: Nav
    wait: float = REPEAT_DELAY


class Controls:
    def __init__(self, changed_keys: dict[str, str]) -> None:
        self.bindings = Bindings(changed_keys)
        self.context = Context.MENU
        self.mode = Mode.TIP  # of the arm being driven: it decides what some of a pad's buttons do
        self._presses = Presses()
        self._keys_down: set[int] = set()
        self._repeat: _Repeat | None = None
        self._pads: dict[int, Pad] = {}
        self._pad: Pad | None = None  # the last thing used, unless that was the keyboard
        forget_layout()
        pads.start()

    def enter(self, context: Context) -> None:
        """Whatever is held now does nothing more until it is pressed again."""
        self.context = context
        self._presses.clear()
        self._repeat = None
        for pad in self._pads.values():
            pad.ignore_until_centred()

    def handle(self, event: pygame.Event) -> list[Signal]:
        """Takes every event. Actions wait for `tick`; all else that the event means is returned."""
        if event.type == pygame.KEYDOWN:
            return self._key_down(event)
        if event.type in pads.EVENTS:
            return self._pad_event(event)
        if event.type == pygame.WINDOWFOCUSLOST:
            return self._lose_focus()
        if event.type == pygame.KEYUP:
            self._keys_down.discard(scancode_of(event))
            self._release(scancode_of(event))
        elif event.type == pygame.MOUSEBUTTONDOWN:
            self._pad = None
        elif event.type == pygame.KEYMAPCHANGED:
            forget_layout()
        return []

    def update(self, seconds: float) -> list[Nav]:
        """A held direction's repeats: at most one a frame, so that a slow frame cannot skip down a menu."""
        if self._repeat is None:
            return []
        self._repeat.wait -= seconds
        if self._repeat.wait > 0.0:
            return []
        self._repeat.wait = max(0.0, self._repeat.wait + REPEAT_INTERVAL)
        return [self._repeat.step]

    def tick(self, yaw: float) -> Input:
        return Input(self._presses.tick(), yaw, self._stick())

    @property
    def active(self) -> bool:
        """Whether the player is asking the arm to move."""
        return bool(self._presses.upcoming() & ~(Action.FINE | Action.MODE | Action.SWITCH)) or any(self._stick())

    @property
    def look(self) -> tuple[float, float]:
        """The right stick: right and up, each -1..1."""
        return self._pad.look if self._pad else (0.0, 0.0)

    @property
    def device(self) -> Device:
        """The device that was used last."""
        return Device.PAD if self._pad else Device.KEYBOARD

    def label(self, meaning: Bindable | Nav) -> str:
        """What to press, on the device last used. What a pad has no button for shows its key."""
        if self._pad and (button := self._button_for(meaning)):
            return self._pad.label(button.value)
        if isinstance(meaning, Nav):
            return next(key for key, step in _IN_MENUS.items() if step is meaning).label
        key = self.bindings.key(meaning)
        if sys.platform == "darwin" and key.scancode in _FUNCTION_KEYS:
            return next((f"Cmd+{chord.label}" for chord, job in _CHORDS.items() if job is meaning), key.label)
        return key.label

    def labels(self, *meanings: Bindable | Nav) -> list[str]:
        """A label for each, except that several directions of one stick or D-pad become its name."""
        labels = [self.label(meaning) for meaning in meanings]
        for part in ("Left stick", "D-pad"):
            if sum(label.startswith(part) for label in labels) > 1:
                labels = [part if label.startswith(part) else label for label in labels]
        return list(dict.fromkeys(labels))

    def pad_guide(self) -> list[tuple[list[str], str]]:
        """A pad's buttons and their jobs, in the labels of the one that is plugged in."""
        pad = self._pad or next(iter(self._pads.values()), Pad())
        return [([pad.label(button) for button in buttons], job) for job, buttons in pads.GUIDE.items()]

    def _button_for(self, meaning: Bindable | Nav) -> Button | None:
        layout = pads.NAVIGATION if isinstance(meaning, Nav) else pads.ANALOGUE | pads.LAYOUTS[self.mode]
        return next((button for button, job in layout.items() if job is meaning), None)

    def _stick(self) -> tuple[float, float, float]:
        if self._pad is None or self.context is not Context.PLAY:
            return 0.0, 0.0, 0.0
        return *self._pad.move, 0.0 if Button.RIGHT_TRIGGER in pads.LAYOUTS[self.mode] else self._pad.lift

    def _key_down(self, event: pygame.Event) -> list[Signal]:
        source, key = scancode_of(event), Key.of(event)
        # Text boxes turn on pygame's own repeats, which look like presses.
        if source in self._keys_down and pygame.key.get_repeat()[0]:
            return []
        self._keys_down.add(source)
        self._pad = None
        if self.context is Context.REBINDING:
            return []
        if modifiers := self._system_modifiers(event):
            return [_CHORDS[key.plain]] if key.plain in _CHORDS and not modifiers & pygame.KMOD_CTRL else []
        meanings = self.bindings.meanings(key)
        if self.context is Context.PLAY:
            return self._play(source, meanings)
        if self.context is Context.TYPING:
            steps = _BESIDE_TEXT
            meanings = [m for m in meanings if m is Shortcut.FULL_SCREEN and key.scancode in _FUNCTION_KEYS]
        else:
            steps = {self.bindings.key(move): step for move, step in _MOVES_IN_MENUS.items()} | _IN_MENUS
        return self._browse(source, steps.get(key) or steps.get(key.plain), meanings)

    def _system_modifiers(self, event: pygame.Event) -> int:
        """Those held. Alt+Tab and Ctrl+S are not Tab and S, unless the player has given Alt or Ctrl a job."""
        held = getattr(event, "mod", 0)
        return sum(bit for bit, key in _SYSTEM_MODIFIERS.items() if held & bit and not self.bindings.meanings(key))

    def _pad_event(self, event: pygame.Event) -> list[Signal]:
        if event.type == pygame.CONTROLLERDEVICEADDED:
            pads.plug_in(self._pads, event.device_index)
            return []
        if event.type == pygame.CONTROLLERDEVICEREMOVED:
            return self._unplug(event.instance_id)
        pad = self._pads.get(event.instance_id) or self._pads.setdefault(event.instance_id, Pad())
        signals: list[Signal] = []
        for button, down in pad.read(event):
            if down:
                self._pad = pad
                signals += self._button_down(pad, button)
            else:
                self._release((pad, button))
        if any((*pad.move, *pad.look, pad.lift)):
            self._pad = pad
        return signals

    def _button_down(self, pad: Pad, button: Button) -> list[Signal]:
        job = pads.LAYOUTS[self.mode].get(button)
        meanings = [job] if job else []
        if self.context is Context.PLAY:
            return self._play((pad, button), meanings)
        return self._browse((pad, button), pads.NAVIGATION.get(button), meanings)

    def _play(self, source: Hashable, meanings: Sequence[Bindable]) -> list[Signal]:
        self._presses.press(source, Action(sum(meaning for meaning in meanings if isinstance(meaning, Action))))
        return [meaning for meaning in meanings if isinstance(meaning, Shortcut)]

    def _browse(self, source: Hashable, step: Nav | None, meanings: Sequence[Bindable]) -> list[Signal]:
        if step is None:
            return [meaning for meaning in meanings if isinstance(meaning, Shortcut)]
        self._repeat = _Repeat(source, step) if step in _MOVES_IN_MENUS.values() else None
        return [step]

    def _release(self, source: Hashable) -> None:
        self._presses.release(source)
        if self._repeat and self._repeat.source == source:
            self._repeat = None

    def _unplug(self, instance_id: int) -> list[Signal]:
        pad = self._pads.pop(instance_id, None)
        if pad is None:
            return []
        for button in pad.down:
            self._release((pad, button))
        if pad is not self._pad:
            return []
        self._pad = None
        return self._interruption()

    def _lose_focus(self) -> list[Signal]:
        """Lets go of everything, since the releases will go to another window."""
        self.enter(self.context)
        self._keys_down.clear()
        for pad in self._pads.values():
            pad.centre()
        return self._interruption()

    def _interruption(self) -> list[Signal]:
        return [Shortcut.PAUSE] if self.context is Context.PLAY else []
