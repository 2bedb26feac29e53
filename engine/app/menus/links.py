"""A page that leads to other screens: a column of cards, each with a name and a sentence."""

from typing import ClassVar, NamedTuple

from ..shell.screen import Screen
from ..widgets import Area, Ui, style

_WIDTH, _TALLEST_CARD, _GAP = 820, 120, 12  # points


class Link(NamedTuple):
    name: str
    about: str
    route: str  # in app/routes.py


class HubScreen(Screen):
    title: ClassVar[str]
    links: ClassVar[list[Link]]

    def draw(self, ui: Ui) -> None:
        body = self.page(self.title, width=_WIDTH)
        for link in self.links:
            card = body.cut_top(min(_TALLEST_CARD, ui.area.h / 7), _GAP)
            if link_card(ui, card, link):
                self.app.open(link.route)


def link_card(ui: Ui, card: Area, link: Link) -> bool:
    touch = ui.touch(card)[1]
    ui.box(card, style.ACCENT if touch.focused else style.RAISED, 14)
    width, ink = card.w - 48, style.INK if touch.focused else style.TEXT
    inside = card.centred(width, min(36 + ui.height(link.about, width - 30, 16), card.h - 8))
    ui.icon(inside.cut_right(22), "next", ink, 22)
    ui.text(inside.cut_top(36, 0), link.name, 26, ink, bold=True)
    ui.paragraph(inside, link.about, 16, ink if touch.focused else style.MUTED)
    return touch.chosen
