"""The Arcade's menu."""

from ..menus.hub import HubScreen, Link

LINKS: list[Link] = []


class ArcadeScreen(HubScreen):
    title, links = "Arcade", LINKS
