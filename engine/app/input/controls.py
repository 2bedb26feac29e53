"""The one reader of keyboard and gamepad events."""

import sys
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from enum import Enum, auto

import pygame

from ...control.actions import Action
from . import pads
from .bindings import PAIR_SHORTCUTS, Bindings
from .buttons import Buttons
from .keys import Key, forget_layout, scancode_of
from .meanings import Bindable, Nav, Shortcut, Signal
from .pads import Button, Pad
from .player import PlayerControls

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
_TRIGGERS = Button.RIGHT_TRIGGER, Button.LEFT_TRIGGER
_FUNCTION_KEYS = range(pygame.KSCAN_F1, pygame.KSCAN_F12 + 1)
_SYSTEM_MODIFIERS = {
    pygame.KMOD_LALT: Key.named("lalt"),
    pygame.KMOD_CTRL: Key.named("lctrl"),
    pygame.KMOD_GUI: Key.named("lgui"),
}


class Context(Enum):
    MENU = auto()
    PLAY = auto()
    PAIR = auto()  # two people are driving
    TYPING = auto()  # letters belong to a text box
    REBINDING = auto()  # every key belongs to the screen; a pad can still back out


DRIVING = Context.PLAY, Context.PAIR


class Device(Enum):
    KEYBOARD = auto()
    PAD = auto()


@dataclass
class _Repeat:
    source: Hashable
    step: Nav
    wait: float = REPEAT_DELAY


class Controls(PlayerControls):
    """One player has every key and pad, and the pad in use is the last thing used, unless that was the keyboard."""

    def __init__(
        self,
        changed_keys: dict[str, str],
        changed_buttons: dict[str, str] | None = None,
        shared_keys: Sequence[dict[str, str]] | None = None,
    ) -> None:
        """Each is a table of the settings; `shared_keys` has one for each of two players at one keyboard."""
        super().__init__(Bindings(changed_keys), Buttons({} if changed_buttons is None else changed_buttons))
        self.shared_bindings = [Bindings(changes, seat) for seat, changes in enumerate(shared_keys or ({}, {}))]
        self.context = Context.MENU
        self.pair: list[PlayerControls] = []  # who share the controls in Context.PAIR
        self._keys_down: set[int] = set()
        self._repeat: _Repeat | None = None
        self._pads: dict[int, Pad] = {}
        forget_layout()
        pads.start()

    def share(self, devices: Sequence[Device]) -> None:
        """Seats two players. One who has the keyboard alone keeps the usual keys. A pad takes a seat as it is used."""
        if devices == [Device.PAD if player.needs_pad else Device.KEYBOARD for player in self.pair]:
            return
        keys = [self.bindings] * 2 if Device.PAD in devices else self.shared_bindings
        self.pair = [PlayerControls(own, self.buttons, on is Device.PAD) for own, on in zip(keys, devices, strict=True)]

    def enter(self, context: Context) -> None:
        """Whatever is held now does nothing more until it is pressed again."""
        self.context = context
        for player in (self, *self.pair):
            player.presses.clear()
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
            self.pad = None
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

    @property
    def stick(self) -> tuple[float, float, float]:
        return super().stick if self.context is Context.PLAY else (0.0, 0.0, 0.0)

    @property
    def look(self) -> tuple[float, float]:
        """The right stick: right and up, each -1..1."""
        return self.pad.look if self.pad else (0.0, 0.0)

    @property
    def device(self) -> Device:
        """The device that was used last."""
        return Device.PAD if self.pad else Device.KEYBOARD

    @property
    def any_pad(self) -> Pad:
        """For its labels: the one in use, or one that is plugged in, or an Xbox pad."""
        return self.pad or next(iter(self._pads.values()), Pad())

    def label(self, meaning: Bindable | Nav) -> str:
        """What to press, on the device last used. What a pad has no button for shows its key."""
        if self.pad and self._button_for(meaning):
            return super().label(meaning)
        if isinstance(meaning, Nav):
            return next(key for key, step in _IN_MENUS.items() if step is meaning).label
        key = self.bindings.key(meaning)
        if sys.platform == "darwin" and key.scancode in _FUNCTION_KEYS:
            return next((f"Cmd+{chord.label}" for chord, job in _CHORDS.items() if job is meaning), key.label)
        return key.label

    def _button_for(self, meaning: Bindable | Nav) -> Button | None:
        step = (button for button, job in pads.NAVIGATION.items() if job is meaning)
        return next(step, None) or super()._button_for(meaning)

    def _key_down(self, event: pygame.Event) -> list[Signal]:
        source, key = scancode_of(event), Key.of(event)
        # Text boxes turn on pygame's own repeats, which look like presses.
        if source in self._keys_down and pygame.key.get_repeat()[0]:
            return []
        self._keys_down.add(source)
        self.pad = None
        if self.context is Context.REBINDING:
            return []
        if modifiers := self._system_modifiers(event):
            return [_CHORDS[key.plain]] if key.plain in _CHORDS and not modifiers & pygame.KMOD_CTRL else []
        meanings = self.bindings.meanings(key)
        if self.context is Context.PLAY:
            self.press(source, meanings)
        elif self.context is Context.PAIR:
            for player in self._at_keyboard():
                player.press(source, player.bindings.meanings(key.plain))
        if self.context in DRIVING:
            return self._shortcuts(meanings)
        if self.context is Context.TYPING:
            steps = _BESIDE_TEXT
            meanings = [m for m in meanings if m is Shortcut.FULL_SCREEN and key.scancode in _FUNCTION_KEYS]
        else:
            steps = {self.bindings.key(move): step for move, step in _MOVES_IN_MENUS.items()} | _IN_MENUS
        return self._browse(source, steps.get(key) or steps.get(key.plain), meanings)

    def _system_modifiers(self, event: pygame.Event) -> int:
        """Those held. Alt+Tab and Ctrl+S are not Tab and S, unless the player has given Alt or Ctrl a job."""
        players = self._at_keyboard() if self.context is Context.PAIR else [self]
        held = {bit: key for bit, key in _SYSTEM_MODIFIERS.items() if getattr(event, "mod", 0) & bit}
        return sum(bit for bit, key in held.items() if not any(player.bindings.meanings(key) for player in players))

    def _at_keyboard(self) -> list[PlayerControls]:
        return [player for player in self.pair if not player.needs_pad]

    def _pad_event(self, event: pygame.Event) -> list[Signal]:
        if event.type == pygame.CONTROLLERDEVICEADDED:
            pads.plug_in(self._pads, event.device_index)
            return []
        if event.type == pygame.CONTROLLERDEVICEREMOVED:
            return self._unplug(event.instance_id)
        pad = self._pads.get(event.instance_id) or self._pads.setdefault(event.instance_id, Pad())
        changes, signals = pad.read(event), list[Signal]()
        if any(down for _, down in changes) or any((*pad.move, *pad.look, pad.lift(*_TRIGGERS))):
            self._take_up(pad)
        for button, down in changes:
            if down:
                signals += self._button_down(pad, button)
            else:
                self._release((pad, button))
        return signals

    def _take_up(self, pad: Pad) -> None:
        self.pad = pad
        waiting = [player for player in self.pair if player.needs_pad and not player.pad]
        if self.context is Context.PAIR and waiting and all(player.pad is not pad for player in self.pair):
            waiting[0].pad = pad

    def _button_down(self, pad: Pad, button: Button) -> list[Signal]:
        seated = [player for player in self.pair if player.pad is pad and self.context is Context.PAIR]
        job = self.buttons.layout((seated[0] if seated else self).mode).get(button)
        meanings = [job] if job else []
        if self.context in DRIVING:
            for player in seated if self.context is Context.PAIR else [self]:
                player.press((pad, button), meanings)
            return self._shortcuts(meanings)
        return self._browse((pad, button), pads.NAVIGATION.get(button), meanings)

    def _shortcuts(self, meanings: Sequence[Bindable]) -> list[Signal]:
        allowed = PAIR_SHORTCUTS if self.context is Context.PAIR else tuple(Shortcut)
        return [meaning for meaning in meanings if isinstance(meaning, Shortcut) and meaning in allowed]

    def _browse(self, source: Hashable, step: Nav | None, meanings: Sequence[Bindable]) -> list[Signal]:
        if step is None:
            return self._shortcuts(meanings)
        self._repeat = _Repeat(source, step) if step in _MOVES_IN_MENUS.values() else None
        return [step]

    def _release(self, source: Hashable) -> None:
        for player in (self, *self.pair):
            player.presses.release(source)
        if self._repeat and self._repeat.source == source:
            self._repeat = None

    def _unplug(self, instance_id: int) -> list[Signal]:
        pad = self._pads.pop(instance_id, None)
        if pad is None:
            return []
        for button in pad.down:
            self._release((pad, button))
        users = [player for player in (self, *self.pair) if player.pad is pad]
        for player in users:
            player.pad = None
        driving = self.pair if self.context is Context.PAIR else [self]
        return self._interruption() if any(player in driving for player in users) else []

    def _lose_focus(self) -> list[Signal]:
        """Lets go of everything, since the releases will go to another window."""
        self.enter(self.context)
        self._keys_down.clear()
        for pad in self._pads.values():
            pad.centre()
        return self._interruption()

    def _interruption(self) -> list[Signal]:
        return [Shortcut.PAUSE] if self.context in DRIVING else []
