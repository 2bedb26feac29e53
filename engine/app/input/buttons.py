"""Which of a pad's buttons does what: the player's changes to the usual layout."""

from ...control.actions import Action, Mode
from ...errors import InputError
from ...words import fold, unknown
from .meanings import Bindable
from .pads import ANALOGUE, LAYOUTS, STICK_ENDS, Button

# Each of these has one job in tip mode, by which the settings name it. Its jobs in other modes move with that one.
USUAL = {job: button for button, job in (ANALOGUE | LAYOUTS[Mode.TIP]).items() if button not in STICK_ENDS}

_JOBS = {str(job.name).lower(): job for job in USUAL}
_BUTTONS = {button.name.lower(): button for button in USUAL.values()}


class Buttons:
    """A view of the `buttons` table of the settings. Two jobs trade buttons, so none can clash or be left without."""

    def __init__(self, changes: dict[str, str]) -> None:
        self._changes = changes

    def check(self) -> None:
        """Raises InputError if the table names a control or a button that does not exist."""
        for name, button in self._changes.items():
            if name not in _JOBS:
                raise InputError(f"buttons: {unknown('control', name, _JOBS)}")
            if fold(button) not in _BUTTONS:
                raise InputError(f"buttons: {name}: {unknown('button', button, _BUTTONS)}")

    def button(self, job: Bindable) -> Button:
        return self._placed()[job]

    def layout(self, mode: Mode) -> dict[Button, Bindable]:
        """What a press of each does."""
        moved = {USUAL[job]: button for job, button in self._placed().items()}
        return {moved[usual]: job for usual, job in LAYOUTS[mode].items()}

    def analogue(self) -> dict[Button, Bindable]:
        """What moves the arm by how far it is pushed, unless the layout gives it a job."""
        lifts: dict[Button, Bindable] = {self.button(job): job for job in (Action.UP, Action.DOWN)}
        return {end: ANALOGUE[end] for end in STICK_ENDS} | lifts

    def bind(self, job: Bindable, button: Button) -> None:
        """The job that had the button takes this one's old button."""
        placed = _traded(self._placed(), job, button)
        self._changes.clear()
        self._changes |= {name: placed[j].name.lower() for name, j in _JOBS.items() if placed[j] is not USUAL[j]}

    def _placed(self) -> dict[Bindable, Button]:
        placed = USUAL
        for name, button in self._changes.items():
            placed = _traded(placed, _JOBS[name], _BUTTONS[fold(button)])
        return placed


def _traded(placed: dict[Bindable, Button], job: Bindable, button: Button) -> dict[Bindable, Button]:
    return {other: placed[job] if held is button else held for other, held in placed.items()} | {job: button}
