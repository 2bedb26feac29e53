"""What tells two players apart: each one's colour and number, on their gripper and on their corner of the screen."""

from ...view.theme import CUES
from ..live import prompts
from ..live.seat import Seat
from ..play.coach import Coach, on_target
from ..widgets import Area, Ui, style
from ..widgets.canvas import Hint
from .run import PairRun

SEAT_COLOURS = [style.from_rgb(colour) for colour in CUES.seats]

_TAG, _TAG_ASIDE = 24, 44  # points: a tag's side, and how far from the gripper it floats
_WIDEST_CARD, _LINE, _HINT_GAP, _BADGE_ROOM = 600, 30, 24, 48  # points
_MOST_LINES = 2
_FAULT_SHOWN = 0.7  # seconds


def draw_badge(ui: Ui, area: Area, seat: int, side: float = 26) -> None:
    badge = area.centred(side, side)
    ui.box(badge.inset(-2), style.INK, side)
    ui.box(badge, SEAT_COLOURS[seat], side)
    ui.text(badge, str(seat + 1), 0.66 * side, style.INK, bold=True, align="centre")


class SeatsHud:
    """For one attempt. The first seat has the bottom left corner, and the second the bottom right."""

    def __init__(self, live: PairRun) -> None:
        self._live = live
        self.coaches = {seat: Coach(live, seat) for seat in live.people}
        self._faults: dict[Seat, tuple[str, float]] = {}  # the latest, and the seconds that it is still shown for

    def update(self, seconds: float) -> None:
        for seat, coach in self.coaches.items():
            coach.notice_keys()
            reason, left = self._faults.get(seat, ("", 0.0))
            fault = seat.guides.fault
            self._faults[seat] = (fault.reason, _FAULT_SHOWN) if fault else (reason, left - seconds)

    def draw(self, ui: Ui, area: Area) -> None:
        """The cards are cut off the bottom of `area`."""
        live, halves = self._live, area.columns(2, 16)
        for number, (seat, half) in enumerate(zip(live.seats, halves, strict=True)):
            self._draw_tag(ui, number, seat)
            width = min(_WIDEST_CARD, half.w)
            corner = half.cut_right(width) if number else half.cut_left(width)
            if seat in self.coaches:
                self._draw_prompts(ui, corner, number, seat)
            else:
                self._draw_name(ui, corner, number)
        area.cut_bottom(_MOST_LINES * _LINE + 12)

    def _draw_tag(self, ui: Ui, number: int, seat: Seat) -> None:
        """On the side away from the other player, clear of what the gripper is over."""
        live, arm = self._live, seat.command_source.active
        grip = live.level.stage.rigs[arm].grip_pose(live.snapshot.arms[arm].q)[1]
        x, y, depth = ui.project(live.viewport.orbit.camera, grip).tolist()
        if depth > 0:
            aside = _TAG_ASIDE * (1 if number else -1)
            draw_badge(ui, Area(x + aside, y - _TAG_ASIDE, 0, 0), number, _TAG)

    def _draw_name(self, ui: Ui, corner: Area, number: int) -> None:
        name = self._live.names[number]
        ui.text(_card(ui, corner, number, ui.width(name, bold=True) + 14), name, colour=SEAT_COLOURS[number], bold=True)

    def _draw_prompts(self, ui: Ui, corner: Area, number: int, seat: Seat) -> None:
        """On one line if they fit, and otherwise on two."""
        live, lines, widths = self._live, [list[Hint]()], [0.0]
        for labels, words in prompts.driving_hints(live, seat):
            width = ui.keycaps_width(labels) + ui.width(words, 15) + _HINT_GAP
            if widths[-1] + width > corner.w - _BADGE_ROOM and len(lines) < _MOST_LINES:
                lines, widths = [*lines, []], [*widths, 0.0]
            lines[-1].append((labels, words))
            widths[-1] += width
        inside = _card(ui, corner, number, max(widths), len(lines))
        for line in lines:
            ui.hints(inside.cut_top(_LINE, 0), line, lit=prompts.lit_hint(live, seat, on_target(live, seat)))
        reason, left = self._faults.get(seat, ("", 0.0))
        if left > 0:
            prompts.draw_fault(ui, corner, reason)
        elif words := self.coaches[seat].words:
            prompts.draw_fault(ui, corner, words, style.TEXT)


def _card(ui: Ui, corner: Area, seat: int, width: float, lines: int = 1) -> Area:
    """Cut off the bottom of `corner`, on the seat's side. Returns the room beside its badge."""
    strip, width = corner.cut_bottom(lines * _LINE + 12), min(width + _BADGE_ROOM, corner.w)
    card = strip.cut_right(width) if seat else strip.cut_left(width)
    ui.box(card, style.GLASS, 14)
    ui.box(card, SEAT_COLOURS[seat], 14, line=2)
    inside = card.inset(0, 6)
    draw_badge(ui, inside.cut_left(_BADGE_ROOM - 2, 0), seat)
    return inside
