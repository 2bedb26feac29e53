"""The two players' menu: who takes each seat, and what they will play."""

from functools import partial
from typing import get_args

from ...bots.seated import route_of
from ...errors import InputError
from ...play.catalogue import Entry, arcade_games, every_level
from ...play.level import build_level
from ...play.medals import clock_text
from ...play.warm_up import needs_toys
from ..input import Context, Nav
from ..play.opening import BrokenLevelScreen
from ..play.rivals import Marathon, Rival
from ..settings import Sitter
from ..shell.loading import once_ready
from ..shell.screen import Screen, Shell
from ..shell.warming import Stage
from ..viewport.thumbnails import GalleryScreen, draw_locked, draw_thumbnail
from ..widgets import Area, Ui, style
from .controls_test import ControlsTestScreen
from .hud import SEAT_COLOURS, draw_badge
from .level import PairScreen
from .match import match_screen
from .run import PairRun, seat_people

_SITTERS: tuple[Sitter, ...] = get_args(Sitter)
_PEOPLE = {"keyboard": "Keyboard", "pad": "Gamepad"}
_ACROSS, _GAP = 3, 12


def pair_screen(app: Shell, entry: Entry, marathon: Marathon | None = None, rival: Rival | None = None) -> Screen:
    """A level or a match, with the seats as the settings have them."""
    try:
        if entry.source.file.game:
            return match_screen(app, entry)
        level, route = build_level(entry.source, str(entry.path)), route_of(entry)
    except InputError as error:
        return BrokenLevelScreen(app, entry, str(error))
    stage = Stage.TOYS if needs_toys(level) else Stage.PLAY
    return once_ready(app, stage, lambda: PairScreen(app, entry, PairRun(app, level, route), marathon, rival))


def _pages() -> dict[str, list[Entry]]:
    entries = [entry for entry in (*arcade_games(), *every_level()) if not entry.error and len(entry.source.arms) > 1]
    pages: dict[str, list[Entry]] = {"Matches": [], "Pairs": [], "Other levels": []}
    for entry in entries:
        if (file := entry.source.file).played != "program":
            pages["Matches" if file.game else "Pairs" if file.played == "pair" else "Other levels"].append(entry)
    return {name: entries for name, entries in pages.items() if entries}


class TwoPlayersScreen(GalleryScreen):
    guide_page = "Two players"

    def __init__(
        self, app: Shell, entry: Entry | None = None, marathon: Marathon | None = None, rival: Rival | None = None
    ) -> None:
        """With an `entry`, only the seats are left to choose, and the level then takes this screen's place."""
        super().__init__(app)
        self._pages, self._tab = {"": [entry]} if entry else _pages(), 0
        self._chosen, self._marathon, self._rival = entry, marathon, rival
        self.ui.focus.key = next(iter(self._pages)), 0, 0

    def draw(self, ui: Ui) -> None:
        labels = self.app.controls.labels
        on_a_seat = ui.focus.key in ("seat 0", "seat 1")
        hints = [
            (labels(Nav.LEFT, Nav.RIGHT) if on_a_seat else labels(Nav.UP), "Keyboard, gamepad or bot"),
            *[(labels(Nav.NEXT), "Next page")] * (not self._chosen),
        ]
        body = self.page("Two players", hints)
        self._draw_seats(ui, body)
        names, before = list(self._pages), self._tab
        if not self._chosen:
            self._tab = ui.tabs(body.cut_top(40, 10), names, self._tab)
        name, details = names[self._tab], body.cut_bottom(48)
        if self._tab != before and isinstance(ui.focus.key, tuple) and ui.focus.key[0]:
            ui.focus.key = name, 0, 0
        entries = self._pages[name]
        shown, height = self._chosen, (body.h - _GAP) / (2 if len(entries) > _ACROSS else 1.4)
        across, height = (1, body.h) if self._chosen else (_ACROSS, height)
        for entry, card, _ in ui.grid(body, name, entries, across, height, _GAP):
            card = card.centred(min(1.6 * card.h, card.w), card.h) if self._chosen else card
            touch = ui.touch(card)[1]
            self._draw_card(ui, card, entry, touch.focused)
            shown = entry if touch.focused else shown
            if touch.chosen:
                self._play(entry)
        if shown:
            ui.paragraph(details, shown.source.file.brief, 16, align="centre")

    def _draw_seats(self, ui: Ui, body: Area) -> None:
        settings = self.app.settings
        options = [_PEOPLE.get(sitter) or f"{sitter} bot".capitalize() for sitter in _SITTERS]
        chosen = []
        for seat, sitter in enumerate(settings.sitters):
            row = body.cut_top(40, 6 if not seat else 14).centred(520, 40)
            draw_badge(ui, row.cut_left(30), seat, 28)
            label = f"Player {seat + 1}"
            chosen.append(_SITTERS[ui.choice(row, label, options, _SITTERS.index(sitter), key=f"seat {seat}")])
            ui.box(row.copy().cut_left(4).inset(0, 8), SEAT_COLOURS[seat], 2)
        if tuple(chosen) != settings.sitters:
            settings.seat_1, settings.seat_2 = chosen
            self.app.apply_settings()

    def _draw_card(self, ui: Ui, card: Area, entry: Entry, focused: bool) -> None:
        records, ink = self.app.records, style.INK if focused else style.TEXT
        ui.box(card, style.ACCENT if focused else style.RAISED, 12)
        picture = card.inset(4)
        caption = picture.cut_bottom(34, 0).inset(8, 0).move(0, 2)
        draw_thumbnail(ui, picture, entry)
        if not self._is_open(entry):
            draw_locked(ui, picture)
        elif not entry.source.file.game and (best := records.best(entry, "pair")):
            ui.text(caption.cut_right(60), clock_text(best.ticks), 15, ink, bold=True, align="right")
        elif entry.source.file.game and (table := records.scores.table(entry, "pair")):
            ui.text(caption.cut_right(70), f"{table[0].points:,}", 15, ink, bold=True, align="right")
        if name := (records.scores if entry.source.file.game else records).medal(entry, "pair"):
            ui.medal(Area(picture.right - 50, picture.y + 6, 44, 44), name, 42)
        ui.text(caption, f"Start {entry.name}" if self._chosen else entry.name, 16, ink, bold=True)

    def _is_open(self, entry: Entry) -> bool:
        """A guest need not have played the campaign, so only the pair levels open in turn."""
        return bool(self._chosen) or entry.source.file.players == 1 or self.app.records.is_open(entry)

    def _play(self, entry: Entry) -> None:
        app, start = self.app, partial(pair_screen, self.app, entry, self._marathon, self._rival)
        if not self._is_open(entry):
            app.refuse("Win one of the open pair levels to open the next.")
            return
        screen = ControlsTestScreen(app, start) if seat_people(app) is Context.PAIR else start()
        (app.replace if self._chosen else app.push)(screen)
