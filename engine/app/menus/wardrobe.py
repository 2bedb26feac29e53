"""The wardrobe: the paints and hats that medals have earned, and those that they have yet to."""

import pygame

from ...arms.outfits import Item, Outfit, PaintJob, outfits
from ...saves.progress import Earnings, price_in_words
from ...view.extent import at_start
from ..input import Nav
from ..play.rewards import news, wear
from ..shell.screen import FULL_RATE, Screen, Shell
from ..sound import Cue
from ..viewport.showcase import CAST, close_up, solo
from ..widgets import Area, Ui, style

_WIDTH, _ACROSS, _ROW = 420, 2, 40  # points
_KINDS = {"hat": "Hats", "paint": "Paint"}
_NOTHING = {"hat": "No hat", "paint": "Its own"}


class WardrobeScreen(Screen):
    def __init__(self, app: Shell) -> None:
        super().__init__(app)
        self.earnings, self._tab, self._model = Earnings(app.records), 0, 0
        self._levels = [solo(model) for model in CAST]
        self.viewport, self._shown = close_up(app, self._levels[0]), app.settings.outfit
        self.ui.focus.key = "hat", 0, 0
        news(app)

    def handle(self, event: pygame.Event) -> bool:
        self.viewport.handle(event, self.ui)
        return False

    def update(self, seconds: float) -> None:
        self.frame_rate = FULL_RATE if any(self.app.controls.look) else 0.0
        self.viewport.update(seconds)

    def draw(self, ui: Ui) -> None:
        app, area, viewport = self.app, ui.area.inset(16), self.viewport
        viewport.orbit.covered = (_WIDTH + 16) / ui.area.w
        if self.frame_rate:
            viewport.update(0.0)
        else:
            viewport.settle()
        viewport.scene.dress(self._shown)
        viewport.draw(ui, at_start(viewport.scene.level))
        column = ui.panel(area.cut_left(_WIDTH, 16).centred(_WIDTH, min(area.h, 640)), style.SHEET, 18)
        header = column.cut_top(44, 8)
        if ui.click(arrow := header.cut_left(36, 10).centred(36, 36)):
            self.back()
        ui.icon(arrow, "previous", style.MUTED)
        ui.text(header, "Wardrobe", style.HEADING, bold=True)
        labels = app.controls.labels
        ui.hints(
            column.cut_bottom(28, 6),
            [(labels(Nav.ACCEPT), "Wear"), (labels(Nav.NEXT), "Hats or paint"), (labels(Nav.BACK), "Back")],
        )
        tab = ui.tabs(column.cut_top(38, 8), list(_KINDS.values()), self._tab)
        kind, turned, self._tab = list(_KINDS)[tab], tab != self._tab, tab
        if turned and ui.focus.key != ("", 0, 0):
            ui.focus.key = kind, 0, 0
        names = [level.file.name for level in self._levels]
        if (model := ui.choice(column.cut_bottom(38, 8), "Try it on", names, self._model, size=15)) != self._model:
            self._model, self.viewport = model, close_up(app, self._levels[model])
        item, shown = self._draw_items(ui, column, kind)
        self._shown, changed = shown, shown != self._shown
        if changed:
            app.redraw()
        if item:
            self._draw_price(ui, area.cut_bottom(76).centred(min(area.w, 420), 76), item)

    def _draw_items(self, ui: Ui, area: Area, kind: str) -> tuple[Item | None, Outfit]:
        """Returns the one in focus, and the outfit with it on."""
        items: list[tuple[str, Item | None]] = [("", None), *getattr(outfits(), kind).items()]
        outfit = self.app.settings.outfit
        focused: tuple[Item | None, Outfit] = None, outfit
        for (id, item), cell, (line, column) in ui.grid(area, kind, items, _ACROSS, _ROW):
            owned, worn = not item or self.earnings.has(item), id == getattr(outfit, kind)
            icon, name = "tick" if worn else None if owned else "lock", item.name if item else _NOTHING[kind]
            if ui.button(cell, name, icon=icon, size=15, align="left", selected=worn):
                wear(self.app, kind, id) if owned else self.app.audio.play(Cue.DENY)
            if isinstance(item, PaintJob):
                for paint in (item.accent, item.body):
                    swatch = cell.cut_right(16, -6).centred(16, 16).move(-10, 0)
                    ui.box(swatch, tuple(bytes.fromhex(paint.colour[1:])), 8)
            if ui.focus.key == (kind, line, column):
                focused = item, outfit._replace(**{kind: id})
        return focused

    def _draw_price(self, ui: Ui, card: Area, item: Item) -> None:
        inside, price, paid = ui.panel(card, padding=12), item.price, self.earnings.paid(item.price)
        ui.medal(inside.cut_left(40, 12), price.medal, 40)
        top = inside.cut_top(32, 6)
        words, colour = ("Earned", style.GOOD) if paid == price.count else (f"{paid} of {price.count}", style.MUTED)
        ui.text(top.cut_right(64), words, 15, colour, align="right")
        ui.text(top, price_in_words(price), 15, bold=True)
        ui.progress(inside.cut_top(6), paid / price.count, style.MEDALS[price.medal])
