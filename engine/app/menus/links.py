"""A card that leads to another screen, with a name and a sentence."""

from typing import NamedTuple

from ..widgets import Area, Ui, style


class Link(NamedTuple):
    name: str
    about: str
    route: str  # in app/routes.py


def link_card(ui: Ui, card: Area, link: Link) -> bool:
    touch = ui.touch(card)[1]
    ui.box(card, style.ACCENT if touch.focused else style.RAISED, 14)
    width, ink = card.w - 48, style.INK if touch.focused else style.TEXT
    inside = card.centred(width, min(36 + ui.height(link.about, width - 30, 16), card.h - 8))
    ui.icon(inside.cut_right(22), "next", ink, 22)
    ui.text(inside.cut_top(36, 0), link.name, 26, ink, bold=True)
    ui.paragraph(inside, link.about, 16, ink if touch.focused else style.MUTED)
    return touch.chosen
