"""The Arcade's menu."""

from ..menus.hub import HubScreen, Link

LINKS: list[Link] = [Link("Two players", "Matches and levels for an arm each, with a friend or a bot.", "two players")]


class ArcadeScreen(HubScreen):
    title, links = "Arcade", LINKS
