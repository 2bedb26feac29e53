"""The level's brief: under its goals, or across the screen from them while an arm is there."""

from ..live import hud
from ..live.live_run import LiveRun
from ..widgets import Area, Ui
from .tip_card import arms_on_screen

_WIDTH, _HEIGHT = 310, 100  # points: the room that a brief of three lines takes
_LOOK_EVERY = 24  # ticks: finding the arms on the screen takes as long as the rest of the HUD


class BriefCard:
    def __init__(self, live: LiveRun) -> None:
        self._live, self._side, self._looked = live, 0, 0
        self._crowded = False  # each side has an arm

    def draw(self, ui: Ui, left: Area, right: Area) -> None:
        """At the top of one of the two. It moves when an arm comes, unless the other has an arm or a block."""
        live, corners = self._live, (left, right.copy().cut_right(min(_WIDTH, right.w)))
        if not live.started or abs(live.run.tick - self._looked) >= _LOOK_EVERY:
            self._looked = live.run.tick
            self._make_way(ui, corners)
        if not (self._crowded and live.started):
            hud.draw_brief(ui, corners[self._side], live.level.file.brief, live.started, bool(self._side))

    def _make_way(self, ui: Ui, corners: tuple[Area, Area]) -> None:
        arms = arms_on_screen(ui, self._live)
        cards = [Area(corner.x, corner.y, min(_WIDTH, corner.w), _HEIGHT) for corner in corners]
        here, there = cards[self._side], cards[1 - self._side]
        if here.collidelist(arms) >= 0 and there.collidelist(arms) < 0:
            blocks = ui.project(self._live.viewport.orbit.camera, self._live.run.snapshot.positions).tolist()
            self._side ^= not any(there.collidepoint(x, y) for x, y, _ in blocks)
        self._crowded = here.collidelist(arms) >= 0 and there.collidelist(arms) >= 0
