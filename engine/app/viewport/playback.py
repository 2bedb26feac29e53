"""A replay running in a viewport, with the effects and the sound of what happens in it."""

from math import floor

from ...saves.replays.replay import Replay
from ...sim.clock import TICKS_PER_SECOND
from ..widgets import Ui
from .viewport import Viewport


class Playback:
    def __init__(self, viewport: Viewport, replay: Replay, audible: bool = True) -> None:
        self.viewport, self.replay, self._audible = viewport, replay, audible
        viewport.scene.dress(replay.summary.outfit)
        self.seek(0.0)

    @property
    def ended(self) -> bool:
        return self.tick >= self.replay.ticks

    def seek(self, tick: float) -> None:
        self.tick = max(tick, 0.0)
        self.viewport.cut(self._audible)

    def advance(self, seconds: float) -> None:
        """Past the end the poses stand still, but time goes on, so that the confetti falls."""
        before, self.tick = floor(self.tick), self.tick + seconds * TICKS_PER_SECOND
        if (now := floor(self.tick)) > before:
            snapshot = self.replay.snapshot(now)._replace(tick=now, events=self.replay.events(before, now))
            self.viewport.observe(snapshot, self._audible)

    def draw(self, ui: Ui) -> None:
        snapshot = self.replay.snapshot(self.tick)
        # Shuttles follow the tick, and would slide out from under blocks that have stopped.
        moving = any(solid.shuttle for solid in self.replay.level.stage.solids)
        if self.ended and moving:
            self.viewport.scene.effects.clear()
        self.viewport.draw(ui, snapshot if moving else snapshot._replace(tick=self.tick))
