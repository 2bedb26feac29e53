"""The Workshop: the parts of the game in which you study or make things."""

from .hub import HubScreen, Link

LINKS = [
    Link("Lab", "Drive any arm with no clock, and see its mathematics.", "lab"),
]


class WorkshopScreen(HubScreen):
    title, links = "Workshop", LINKS
