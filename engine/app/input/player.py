"""One person's share of the controls: what they hold, and what they should be told to press."""

from collections.abc import Hashable, Sequence

from ...control.actions import Action, Input, Mode
from .bindings import Bindings
from .buttons import Buttons
from .meanings import Bindable, Nav
from .pads import Button, Pad
from .presses import Presses

_STILL = Action.FINE | Action.MODE | Action.SWITCH | Action.THROW  # by themselves, these move no empty hand


class PlayerControls:
    def __init__(self, bindings: Bindings, buttons: Buttons, needs_pad: bool = False) -> None:
        """One who `needs_pad` leaves the keyboard to the other player."""
        self.bindings, self.buttons, self.needs_pad = bindings, buttons, needs_pad
        self.mode = Mode.TIP  # of the arm being driven: it decides what some of a pad's buttons do
        self.pad: Pad | None = None  # in use
        self.presses = Presses()

    def tick(self, yaw: float) -> Input:
        return Input(self.presses.tick(), yaw, self.stick)

    @property
    def active(self) -> bool:
        """Whether the player is asking the arm to move."""
        return bool(self.presses.upcoming() & ~_STILL) or any(self.stick)

    @property
    def stick(self) -> tuple[float, float, float]:
        if self.pad is None:
            return 0.0, 0.0, 0.0
        lifts = self.buttons.button(Action.UP), self.buttons.button(Action.DOWN)
        return *self.pad.move, self.pad.lift(*lifts) if self.mode in (Mode.TIP, Mode.TOOL) else 0.0

    def press(self, source: Hashable, meanings: Sequence[Bindable]) -> None:
        self.presses.press(source, Action(sum(meaning for meaning in meanings if isinstance(meaning, Action))))

    def label(self, meaning: Bindable | Nav) -> str:
        """What to press. It is empty if this player has nothing for it."""
        if (self.pad or self.needs_pad) and (button := self._button_for(meaning)):
            return (self.pad or Pad()).label(button.value)
        if self.needs_pad or isinstance(meaning, Nav) or meaning not in self.bindings.controls:
            return ""
        return self.bindings.key(meaning).label

    def labels(self, *meanings: Bindable | Nav) -> list[str]:
        """A label for each, except that several directions of one stick or D-pad become its name."""
        labels = [label for label in map(self.label, meanings) if label]
        for part in ("Left stick", "D-pad"):
            if sum(label.startswith(part) for label in labels) > 1:
                labels = [part if label.startswith(part) else label for label in labels]
        return list(dict.fromkeys(labels))

    def _button_for(self, meaning: Bindable | Nav) -> Button | None:
        layout = self.buttons.analogue() | self.buttons.layout(self.mode)
        return next((button for button, job in layout.items() if job is meaning), None)
