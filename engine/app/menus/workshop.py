"""The Workshop: the parts of the game in which you study or make things."""

from .hub import HubScreen, Link

LINKS = [
    Link("Level editor", "Build a level, prove it, and share it.", "choose a level to edit"),
    Link("Lab", "Drive any arm with no clock, and see its mathematics.", "lab"),
    Link("Your arms", "Bring in a robot of your own, and play the levels with it.", "arms"),
    Link("Add a pack", "Install the levels that a friend has shared.", "add a pack"),
]


class WorkshopScreen(HubScreen):
    title, links = "Workshop", LINKS
