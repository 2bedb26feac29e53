"""The line in which moves are typed."""

from collections import deque
from collections.abc import Callable

from ...arms.plans import Plan
from ...control import move_line
from ...errors import InputError, Refusal
from ..input import Nav
from ..widgets import Area, style
from ..widgets.editing import Editing
from . import moves
from .lab import Lab
from .widgets import FINE, SIZE, LabUi

KEY = "command"

_HEIGHT, _HELP = 46, 60  # points
_LONGEST = 200


class CommandBox:
    """It keeps the keys until Esc or a click elsewhere, so that a second line cannot drive the arm by mistake."""

    def __init__(self, start: Callable[[Plan], None]) -> None:
        self.history = deque[str](maxlen=100)
        self.text = ""
        self._start = start
        self._back = 0  # lines into the history
        self._draft = ""  # what was being typed before that

    def begin(self, ui: LabUi, text: str | None = None) -> None:
        ui.editing = Editing(KEY, self.text if text is None else text, _LONGEST)
        ui.editing.selected = False

    def submit(self, lab: Lab, text: str) -> bool:
        """False, with the reason said, if nothing moves."""
        if text not in list(self.history)[-1:]:
            self.history.append(text)
        try:
            line = move_line.parse(text)
            plan, note = moves.plan_line(lab.controller, line)
        except (InputError, Refusal) as error:
            lab.say(lab.explain(error), bad=True)
            return False
        self._start(plan)
        slowed = ", as the servos allow" * plan.slowed
        lab.say(f"{'A straight' if line.straight else 'A joint'} move of {plan.duration:.2f} s{slowed}. {note}".strip())
        return True

    def draw(self, ui: LabUi, lab: Lab, area: Area, steady: bool) -> None:
        """Cuts its place off the bottom of `area`. With `steady`, always as much as it needs while being typed in."""
        typing = bool(ui.editing and ui.editing.key == KEY)
        place = area.cut_bottom(_HEIGHT + _HELP * (typing or steady), 6)
        inside = ui.panel(place.cut_bottom(_HEIGHT + _HELP * typing), (*style.INK, 235), 7)
        row = inside.cut_bottom(32, 2)
        if ui.button(row.cut_right(64, 6), "Here", size=FINE, key="here"):
            self.text = move_line.line_to(lab.tool(lab.controller.arm.q))
            self.begin(ui)
        if ui.editing and typing:
            self._take_keys(ui, lab, ui.editing)
            self._draw_help(ui, inside.inset(8, 0))
        elif not ui.editing:
            ui.keycaps(row.cut_left(26, 6), ["/"], style.MUTED)
        self.text = ui.entry(
            row, self.text, "Type a move, or click Here to fill in this pose", longest=_LONGEST, size=SIZE + 1, key=KEY
        )

    def _take_keys(self, ui: LabUi, lab: Lab, editing: Editing) -> None:
        pending = ui.focus.pending
        self.text = editing.text
        if pending.nav is Nav.ACCEPT and self.text.strip():
            self._back, self.text = 0, "" if self.submit(lab, self.text.strip()) else self.text
        elif pending.nav in (Nav.UP, Nav.DOWN):
            self._draft = self._draft if self._back else self.text
            self._back = min(max(self._back + (1 if pending.nav is Nav.UP else -1), 0), len(self.history))
            self.text = self.history[-self._back] if self._back else self._draft
        else:
            return
        pending.nav = None
        self.begin(ui)

    def _draw_help(self, ui: LabUi, area: Area) -> None:
        for letter in move_line.FORMS:
            ui.text(area.cut_top(19, 0), move_line.form(letter), FINE, style.COOL)
        ui.text(area, "mm, radians, seconds.  Up: earlier lines.  Esc: drive again.", FINE, style.MUTED)
