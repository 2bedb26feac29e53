"""The level menu: the sets and the player's packs in a list, and a card for each level of the chosen one."""

from functools import cache, partial
from pathlib import Path

import pygame

from ...arms.library import listed
from ...play.catalogue import USER_SET, Entry, LevelSet, entry_at, is_own, sets, shipped_levels, user_levels, user_sets
from ...play.medals import MEDALS, reaches
from ...play.variants import Variant
from ...saves.progress import campaign, medals_won, way_of_set
from ..input import Nav
from ..input.keys import letter_of
from ..play.rewards import news, news_in_words
from ..play.rivals import Marathon
from ..shell.screen import Shell
from ..viewport.thumbnails import GalleryScreen
from ..widgets import Area, Ui, style
from . import set_list
from .level_cards import draw_card, draw_challenge, draw_details, time_text

_ACROSS = 3
_GAP, _LIST_WIDTH, _CHALLENGE = 10, 176, 30  # points
_PEEK = 0.92  # of the height of two rows, when there are more


def first_unbeaten(app: Shell) -> Entry | None:
    return next((entry for entry in campaign() if not app.records.is_finished(entry)), None)


def _remix_word(entry: Entry) -> str:
    return "Edit" if is_own(entry) else "Remix"


def _remix_chip(card: Area, entry: Entry) -> Area:
    return Area() if entry.error or entry.is_challenge else Area(card.x + 10, card.y + 10, 66, 28)


class LevelsScreen(GalleryScreen):
    def __init__(self, app: Shell) -> None:
        super().__init__(app)
        self.sets, self.tab = list(sets()), 0
        self.entry: Entry | None = None  # that was last in focus
        self._in_list = False
        self._with_arm: dict[Entry, Entry] = {}  # levels as the chosen arm plays them
        self._show((first_unbeaten(app) or shipped_levels()[0]).path)
        app.last_played = None

    def enter(self) -> None:
        app, (own, *packs) = self.app, user_sets()
        known = {entry.path.resolve() for entry in user_levels()} if app.outside_levels else set()
        outside_levels = [entry_at(path) for path in app.outside_levels if path not in known]
        self.sets = [*sets(), own._replace(levels=(*outside_levels, *own.levels)), *packs]
        self.tab = min(self.tab, len(self.sets) - 1)
        self._standings = [set_list.standing(app.records, level_set) for level_set in self.sets]
        self._won = medals_won(app.records)
        self._remix_word = cache(_remix_word)  # which looks through a folder
        self._arm, self._with_arm = listed(app.arm) if app.arm else None, {}
        if self._arm and self._arm.error:
            app.toast(self._arm.error, bad=True)
            app.arm = self._arm = None
        if app.last_played and not (self.entry and self.entry.path == app.last_played):
            self._show(app.last_played)
        if self.entry and self.entry.variant.arm != app.arm:
            self.entry = self._as_played(self.entry.varied(Variant()))
        if found := news(app):
            app.toast(f"{news_in_words(found)}. See the Wardrobe.")

    def _show(self, path: Path) -> None:
        for tab, level_set in enumerate(self.sets):
            for index, entry in enumerate(level_set.levels):
                if entry.path == path:
                    self.tab, self.ui.focus.key = tab, (level_set.id, *divmod(index, _ACROSS))
                    self.ui.focus.stepped = True
                    self.ui.scrolls.pop(set_list.NAME, None)

    def handle(self, event: pygame.Event) -> bool:
        if remixing := event.type == pygame.KEYDOWN and letter_of(event) == "e" and self.entry is not None:
            self.app.open("remix", self.entry)
        return remixing

    def draw(self, ui: Ui) -> None:
        body = self.page("Levels", [(self.app.controls.labels(Nav.NEXT), "Next set")], width=1280)
        header, tools = Area(body.x, body.y - 60, body.w, 40), Area(body.x, body.bottom + 12, body.w, 32)
        self._draw_sets(ui, body.cut_left(_LIST_WIDTH, 16))
        level_set = self.sets[self.tab]
        summary, details = body.cut_top(36, 10), body.cut_bottom(48, 8)
        self._draw_levels(ui, body, level_set)
        self._draw_summary(ui, summary, level_set)
        self._draw_header(ui, header)
        self._draw_tools(ui, tools)
        if self.entry:
            draw_details(ui, details, self.app.records, self.entry)

    def _draw_sets(self, ui: Ui, area: Area) -> None:
        focus = ui.focus
        accepts = focus.pending.nav is Nav.ACCEPT or focus.pending.released
        tab = set_list.choose_set(ui, area, self.sets, self._standings, self.tab, self._in_list)
        self._in_list = isinstance(focus.key, tuple) and focus.key[0] == set_list.NAME
        if self.sets[tab].levels and (accepts if self._in_list else tab != self.tab):
            focus.key, focus.stepped, self._in_list = (self.sets[tab].id, 0, 0), True, False
        elif tab != self.tab:
            focus.key, self._in_list = (set_list.NAME, tab, 0), True
        self.entry, self.tab = self.entry if tab == self.tab else None, tab

    def _draw_levels(self, ui: Ui, body: Area, level_set: LevelSet) -> None:
        levels, records = level_set.levels, self.app.records
        if not levels:
            notice = body.centred(min(body.w, 520), 120)
            words = "Make a level of your own, or add a friend's pack. You can also drop either on this window."
            ui.paragraph(notice.cut_top(60), words, colour=style.MUTED, align="centre")
            if ui.button(notice.centred(220, style.ROW), "Level editor", key="editor"):
                self.app.open("choose a level to edit")
        height = (body.h - _GAP) / 2 * (_PEEK if len(levels) > 2 * _ACROSS else 1.0)
        for entry, card, (line, column) in ui.grid(body, level_set.id, levels, _ACROSS, height, _GAP):
            entry, seen = self._as_played(entry), card.colliderect(body)
            if seen and entry.challenge:
                strip = card.cut_bottom(_CHALLENGE, 3)
                focused = self._offer(ui, strip, entry.challenge, (level_set.id, line, _ACROSS + column))
                draw_challenge(ui, strip, records, entry, focused)
            focused = self._offer(ui, card, entry, (level_set.id, line, column))
            if seen:
                draw_card(ui, card, records, entry, focused)
            if seen and focused:
                self._draw_remix(ui, card, entry)

    def _as_played(self, entry: Entry) -> Entry:
        if self.app.arm and entry not in self._with_arm:
            self._with_arm[entry] = entry.varied(Variant(arm=self.app.arm))
        return self._with_arm.get(entry, entry)

    def _offer(self, ui: Ui, area: Area, entry: Entry, key: tuple[str, int, int]) -> bool:
        """Returns whether it is in focus."""
        touch = ui.touch(area, key)[1]
        self.entry = entry if touch.focused else self.entry
        if touch.chosen and ui.focus.pending.released and _remix_chip(area, entry).collidepoint(ui.focus.pointer):
            self.app.open("remix", entry)
        elif touch.chosen:
            self._play(entry)
        return touch.focused

    def _draw_remix(self, ui: Ui, card: Area, entry: Entry) -> None:
        """On the card itself, since the mouse would cross other cards on its way to a button."""
        if chip := _remix_chip(card, entry):
            pointed = chip.collidepoint(ui.focus.pointer)
            fill, ink = (style.TEXT, style.INK) if pointed else (style.GLASS, style.TEXT)
            ui.box(chip, fill, 8)
            ui.text(chip, self._remix_word(entry), 14, ink, bold=True, align="centre")

    def _play(self, entry: Entry) -> None:
        if self.app.records.is_open(entry):
            self.app.open("level", entry if entry.set_id else entry.afresh())
        elif entry.is_challenge:
            self.app.refuse("Win the level to open its side challenge.")
        else:
            self.app.refuse("Win one of this set's open levels to open the next.")

    def _draw_header(self, ui: Ui, header: Area) -> None:
        if ui.button(header.cut_right(140, 20), "Wardrobe", icon="hat", size=15, key="wardrobe"):
            self.app.open("wardrobe")
        arm = f"Arm: {self._arm.name:.12}" if self._arm else "Arm"
        place = header.cut_right(ui.width(arm, 15, bold=True) + 56, 16)
        if ui.button(place, arm, icon="swap", size=15, selected=bool(self._arm), key="arm"):
            self.app.open("arms", partial(setattr, self.app, "arm"), self.app.arm, True)
        for name in reversed(MEDALS[not any(reaches(won, "gold") for won in self._won) :]):
            cell = header.cut_right(60)
            ui.medal(cell.cut_left(26), name, 26)
            ui.text(cell, str(self._won.count(name)), 19, bold=True)

    def _draw_tools(self, ui: Ui, row: Area) -> None:
        """Buttons at the right of the line of keys."""
        finale = campaign()[-1]
        ended = finale in self.sets[self.tab].levels and self.app.records.is_finished(finale)
        if ended and ui.button(row.cut_right(116), "Ending", icon="play", size=15, key="ending"):
            self.app.open("ending")
        level_set = self.sets[self.tab]
        if level_set.folder and level_set.levels and ui.button(row.cut_right(96), "Share", size=15, key="share"):
            self.app.open("export", level_set)
        if self.entry and ui.button(row.cut_right(120), self._remix_word(self.entry), keys=["E"], size=15, key="remix"):
            self.app.open("remix", self.entry)
        if self._suits_a_pair() and ui.button(row.cut_right(104), "As a pair", size=15, key="pair"):
            self.app.open("two players", self.entry)

    def _suits_a_pair(self) -> bool:
        """Whether the level in focus is for one player, and has several arms."""
        if not self.entry or self.entry.error or not self.app.records.is_open(self.entry):
            return False
        return self.entry.source.file.played == "keys" and len(self.entry.source.arms) > 1

    def _draw_summary(self, ui: Ui, row: Area, level_set: LevelSet) -> None:
        records = self.app.records
        if level_set.id == USER_SET and ui.button(row.cut_right(140, 12), "Add a pack", icon="plus", size=15):
            self.app.open("add a pack")
        if self._arm:
            ui.text(
                row, f"Scaled to suit {self._arm.name}. Its times are ranked apart, with no medals.", 14, style.COOL
            )
            return
        if level_set.id != USER_SET and (way := way_of_set(level_set)):
            best, older = (records.set_runs.best(level_set, way, older) for older in (False, True))
            ready = all(map(records.is_open, level_set.levels))
            note = time_text(sum(best), False) if best else time_text(sum(older), True) if older else ""
            place = row.cut_right(140 + (ui.width(note, 15) + 24) * bool(note), 12)
            if ui.button(place, "Run the set", icon="play" if ready else "lock", note=note, size=15, key="run"):
                if ready:
                    self.app.open("level", level_set.levels[0], Marathon(level_set, best, way=way))
                else:
                    self.app.refuse("Open every level of this set to run it in one go.")
            if total := records.set_total(level_set, way):
                words = f"Total {time_text(*total)}"
                ui.text(row.cut_right(ui.width(words, 15, bold=True) + 8), words, 15, bold=True, align="right")
        height = min(ui.height(level_set.about, row.w, 14), 40)
        ui.paragraph(row.centred(row.w, height), level_set.about, 14, style.MUTED)
