"""The Arcade's menu: a card for each game of one player, over the ways to its other parts."""

from ...play.catalogue import Entry
from ...play.games import scored_games
from ...saves.scores import UNSIGNED
from ..menus.links import Link, link_card
from ..shell.screen import Shell
from ..viewport.thumbnails import GalleryScreen, draw_thumbnail
from ..widgets import Area, Ui, style

_ACROSS, _GAP, _LINK_HEIGHT = 3, 12, 96  # cards, and points
_PEEK = 0.82  # of the room, for a row of games when there is another below it

LINKS = [
    Link("The daily level", "A new one each day, the same for everyone.", "daily"),
    Link("Two players", "Matches and levels for an arm each, with a friend or a bot.", "two players"),
]


class ArcadeScreen(GalleryScreen):
    guide_page = "Arcade"

    def __init__(self, app: Shell) -> None:
        super().__init__(app)
        self.games: list[Entry] = []

    def enter(self) -> None:
        self.games = [game for game in scored_games() if game.source.file.players == 1]
        self.app.records.scores.refresh()

    def draw(self, ui: Ui) -> None:
        body = self.page("Arcade")
        strip, height = body.cut_bottom(_LINK_HEIGHT, _GAP), body.h * (_PEEK if len(self.games) > _ACROSS else 1)
        for game, card, _ in ui.grid(body, "games", self.games, _ACROSS, height, _GAP):
            touch = ui.touch(card)[1]
            if card.colliderect(body):
                self._draw_card(ui, card, game, touch.focused)
            if touch.chosen:
                self.app.open("game setup", game)
        for link, card in zip(LINKS, strip.columns(len(LINKS), _GAP), strict=True):
            if link_card(ui, card, link):
                self.app.open(link.route)

    def _draw_card(self, ui: Ui, card: Area, game: Entry, focused: bool) -> None:
        scores = self.app.records.scores
        ui.box(card, style.ACCENT if focused else style.RAISED, 14)
        ink, quiet = (style.INK, style.INK) if focused else (style.TEXT, style.MUTED)
        inside = card.inset(5)
        ui.text(inside.cut_top(54, 0), game.name, 30, ink, bold=True, align="centre")
        foot, about = inside.cut_bottom(44, 0), inside.cut_bottom(76, 8).inset(12, 0)
        draw_thumbnail(ui, inside, game)
        if earned := scores.medal(game):
            ui.medal(Area(inside.right - 58, inside.y + 6, 52, 52), earned, 50)
        ui.paragraph(about, game.source.file.brief, 15, quiet)
        ui.box(foot, style.INK, 10)
        foot, best = foot.inset(14, 0), next(iter(scores.of_game(game)), None)
        ui.text(foot.cut_left(44), "Best", 15, style.MUTED, bold=True)
        ui.text(foot.cut_left(46), best.initials if best else UNSIGNED, 20, bold=True, mono=True)
        ui.text(foot, f"{best.points if best else 0:,}", 22, style.ACCENT, bold=True, align="right")
