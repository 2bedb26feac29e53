"""The Workshop: the parts of the game in which you study or make things."""

from ..shell.screen import Screen
from ..widgets import Ui
from .links import Link, link_card

_WIDTH, _TALLEST_CARD, _GAP = 820, 120, 12  # points

LINKS = [
    Link("Level editor", "Build a level, prove it, and share it.", "choose a level to edit"),
    Link("Lab", "Drive any arm with no clock, and see its mathematics.", "lab"),
    Link("Your arms", "Bring in a robot of your own, and play the levels with it.", "arms"),
    Link("Add a pack", "Install the levels that a friend has shared.", "add a pack"),
]


class WorkshopScreen(Screen):
    def draw(self, ui: Ui) -> None:
        body = self.page("Workshop", width=_WIDTH)
        for link in LINKS:
            if link_card(ui, body.cut_top(min(_TALLEST_CARD, ui.area.h / 7), _GAP), link):
                self.app.open(link.route)
