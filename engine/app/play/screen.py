"""A level in play."""

from collections import deque
from collections.abc import Sequence
from pathlib import Path

import pygame

from ...maths.vector import Vector
from ...play.catalogue import Entry
from ...play.medals import clock_text
from ...saves.progress import way_of
from ...saves.replays.library import save_replay
from ...saves.replays.replay import Replay
from ...sim.clock import ticks
from ...sim.snapshot import Happening, Snapshot
from ...view.overlay import Overlay
from .. import settings
from ..editing.file_watcher import FileWatcher
from ..editing.question import ask
from ..input import Context, Device, Shortcut
from ..live import hud, prompts
from ..live.live_run import LiveRun
from ..macro_editor import MacroKeys
from ..shell.screen import FULL_RATE, Screen, Shell
from ..widgets import Area, Ui, style
from ..widgets.canvas import Hint
from .brief_card import BriefCard
from .coach import Coach, on_target
from .playtest import PlaytestEntry
from .rivals import Marathon, Rival, chosen_rival
from .show_me import show_how
from .tip_card import TipCard

_SPLIT_SHOWN, _FAULT_SHOWN = 2.5, 0.7  # seconds
_BRIEF_TICKS, _FIRST_BRIEF_TICKS = 1200, 3600  # it goes after this long: later, in a level not yet won
_CHECKPOINT_TICKS, _REWIND_TICKS, _MOST_CHECKPOINTS = ticks(0.5), ticks(2.0), 120
_STILL_AFTER = 2.0  # seconds of waiting for a first input, after which only events cause a picture


class PlayScreen(Screen):
    way = "driven"  # of the records that it is raced against

    def __init__(
        self, app: Shell, entry: Entry, live: LiveRun, marathon: Marathon | None = None, rival: Rival | None = None
    ) -> None:
        super().__init__(app)
        self.context = Context.PLAY
        self.entry, self.live, self.marathon = entry, live, marathon
        self.brought = rival  # a replay that the player brought, which comes before the settings' ghost
        self.rival = rival
        self.macros = MacroKeys(self)
        self._watcher, self._tips = FileWatcher.of_level(entry), TipCard(live, app.records.is_finished(entry))
        self._won_before, self._brief = False, BriefCard(live)
        self._checkpoints = deque([live.checkpoint()], _MOST_CHECKPOINTS)  # the later ones only in Practice
        live.after_tick.append(self._after_tick)
        self._begin()

    def _begin(self) -> None:
        self.won: Replay | None = None  # or played to its end, if it is a game
        self._failed_at: Vector | None = None
        self._splits = len(self.live.run.splits)
        self._split_left = self._fault_left = self._waited = 0.0
        self._fault = ""
        self._coach = Coach(self.live, newcomer=not self.app.records.is_finished(self.entry))

    def restart(self) -> None:
        if self.marathon and not self.won:
            self.marathon.spent += self.live.run.clock
        elif self.marathon:
            self.marathon.spent = self.marathon.times.pop()
        self.live.restart()
        self._checkpoints = deque([self.live.checkpoint()], _MOST_CHECKPOINTS)
        self._begin()
        self.resume()

    def rewind(self) -> None:
        if not self.app.settings.practice:
            self.app.refuse("Rewinding is for Practice, which is in Settings.")
            return
        checkpoints, latest = self._checkpoints, self.live.run.clock - _REWIND_TICKS
        while len(checkpoints) > 1 and checkpoints[-1].recorder.run.tick > latest:
            checkpoints.pop()
        self.live.go_back(checkpoints[-1])
        self._begin()
        self.resume()

    def resume(self) -> None:
        if self.app.screen is not self:
            self.app.show(self.app.screens[: self.app.screens.index(self) + 1], fade=False)

    def leave_for(self, *screens: Screen) -> None:
        """Closes this screen and all above it."""
        self.app.show([*self.app.screens[: self.app.screens.index(self)], *screens])

    def leave(self) -> None:
        """From the screen that follows a run, where one Esc too many must not end a set or a match unasked."""
        if stake := self._unfinished():
            note = "It is not over, and you would have to start it again."
            ask(self.app, f"Leave the {stake}?", note, {"Leave": self.leave_for, "Keep playing": lambda: None})
        else:
            self.leave_for()

    def _unfinished(self) -> str:
        return "set" if self.marathon and self.marathon.times and self.marathon.remaining else ""

    def end_playtest(self) -> None:
        """Back to the editor, at once."""
        self.app.show(self.app.screens[: self.app.screens.index(self)], fade=False)

    def play_instead(self, entry: Entry) -> None:
        self.leave_for(self.screen_for(entry, self.marathon))

    def screen_for(self, entry: Entry, marathon: Marathon | None = None) -> Screen:
        """Another level, played in the same way as this one."""
        return self.app.make("level", entry, marathon)

    def race(self, rival: Rival) -> None:
        self.brought = self.rival = rival
        self.restart()

    def choose_ghost(self, ghost: settings.Ghost) -> None:
        self.app.settings.ghost = ghost
        self.app.apply_settings()
        self.brought, self.rival = None, chosen_rival(self.app, self.entry, self.way)

    def show_me(self) -> None:
        show_how(self.app, self.entry, self.live.level)

    def reload_if_saved(self, seconds: float) -> None:
        """The screens that stand over this one call it too: the game pauses when an author turns to the editor."""
        if self._watcher.saved(seconds):
            screen = self.screen_for(self.entry.afresh())
            self.leave_for(screen)
            if isinstance(screen, PlayScreen):
                screen.live.viewport.orbit.steer_like(self.live.viewport.orbit)
                self.app.toast(f"Reloaded {self.entry.path.name}")

    def rescue(self) -> Path | None:
        return save_replay(self.live.replay(), f"{self.entry.name} rescued") if self.live.run.tick else None

    def enter(self) -> None:
        self.live.resume()
        self.app.last_played = self.entry.path
        self.live.viewport.orbit.covered, self.live.viewport.orbit.override = 0.0, None
        self._waited = 0.0
        self._won_before = self.app.records.best(self.entry, self.way) is not None
        self._held = self.app.records.medal(self.entry, way_of(self.entry))
        if not self.brought:
            self.rival = chosen_rival(self.app, self.entry, self.way)

    def close(self) -> None:
        self.macros.close()

    def handle(self, event: pygame.Event) -> bool:
        self._waited = 0.0
        self.live.click_to_move = self.app.settings.practice
        if self.live.handle(event, self.ui):
            self._coach.point_to_the_keys("The mouse turns the camera.")
        return False

    def shortcut(self, which: Shortcut) -> None:
        if isinstance(self.entry, PlaytestEntry) and which in (Shortcut.PAUSE, Shortcut.SHOW_ME):
            self.end_playtest()
        elif which is Shortcut.RESTART:
            self.restart()
        elif which is Shortcut.REWIND:
            self.rewind()
        elif which is Shortcut.PAUSE:
            self.app.open("pause", self)
        elif which is Shortcut.SHOW_ME:
            self.show_me()
        elif which is Shortcut.GHOST:
            order = list(settings.GHOSTS)
            self.choose_ghost(order[(order.index(self.app.settings.ghost) + 1) % len(order)])
            self.app.toast(f"Ghost: {settings.GHOSTS[self.app.settings.ghost].lower()}")
        elif not self.macros.shortcut(which):
            self.live.shortcut(which)

    def update(self, seconds: float) -> None:
        live = self.live
        live.update(seconds, self.app.settings.time_scale)
        self.macros.update()
        self._coach.notice_keys()
        self._tips.update(seconds)
        self._waited = 0.0 if live.started or any(self.app.controls.look) else self._waited + seconds
        self.frame_rate = FULL_RATE if self._waited < _STILL_AFTER else 0.0
        self._split_left, self._fault_left = self._split_left - seconds, self._fault_left - seconds
        if fault := live.guides.fault:
            self._fault, self._fault_left = fault.reason, _FAULT_SHOWN
        if isinstance(self.entry, PlaytestEntry) and self.won:
            self.end_playtest()
            self.entry.ended(self.won)
        elif self.won:
            self.finish(self.won)
        elif self._failed_at and live.run.result:
            self.app.open("failure", self, live.run.result.failure, self._failed_at)
        else:
            self.reload_if_saved(seconds)

    def finish(self, replay: Replay) -> None:
        if self.marathon:
            self.marathon.won(replay)
        self.app.open("results", self, replay, self.app.records.submit(self.entry, replay))

    def _after_tick(self, snapshot: Snapshot) -> None:
        run = self.live.run
        self._coach.observe(snapshot)
        if len(run.splits) > self._splits:
            self._splits = len(run.splits)
            self._split_left = _SPLIT_SHOWN if run.splits[-1] > 0 else 0.0  # what held from the start is no split
        if run.result and not run.result.failure and not self.won:
            self.won = self.live.replay()  # in this very tick, so that the frame rate has no say in it
        if run.result:
            self._failed_at = next((e.at for e in snapshot.events if e.kind is Happening.FAIL), self._failed_at)
        elif self.app.settings.practice and run.tick % _CHECKPOINT_TICKS == 0:
            self._checkpoints.append(self.live.checkpoint())

    def draw(self, ui: Ui) -> None:
        live = self.live
        ghosts = [self.rival.ghost(live.moment)] if self.rival and live.started else []
        would_count = on_target(live)
        live.draw(ui, Overlay(ghosts=ghosts, on_target=would_count))
        area = ui.area.inset(16)
        left, _, right = area.columns(3)
        self._draw_standing(ui, area, left)
        self.macros.draw(ui, area.inset(left.w * 0.6, 0))
        self._draw_prompts(ui, area, right, would_count)
        if live.level.file.brief and live.run.tick < self._brief_ticks():
            self._brief.draw(ui, left, right)

    def _brief_ticks(self) -> int:
        return _BRIEF_TICKS if self._won_before else _FIRST_BRIEF_TICKS

    def _draw_prompts(self, ui: Ui, area: Area, corner: Area, would_count: bool) -> None:
        self._draw_status(ui, corner)
        prompts.draw_driving_hints(ui, area, self.live, would_count)
        self._tips.draw(ui, area)
        if self._fault_left > 0:
            prompts.draw_fault(ui, area, self._fault)
        elif self._coach.words:
            prompts.draw_fault(ui, area, self._coach.words, style.TEXT)

    def _draw_standing(self, ui: Ui, top: Area, corner: Area) -> None:
        live, run = self.live, self.live.run
        hud.draw_goals(ui, corner, live.level, run.snapshot.progress)
        self._draw_labels(ui, corner)
        if live.level.goals:
            self._draw_times(ui, top)
        hud.draw_limits(ui, top, run)

    def _draw_times(self, ui: Ui, top: Area) -> None:
        live, run = self.live, self.live.run
        clock = hud.draw_clock(ui, top, live.level, run.clock, live.started, self._held, run.way)
        if self._split_left > 0:
            behind = self.rival.behind(run.splits) if self.rival else None
            if behind is None:
                hud.draw_split(ui, clock, clock_text(run.splits[-1]), style.TEXT)
            else:
                hud.draw_split(ui, clock, hud.signed(behind), hud.pace_colour(behind))

    def _draw_labels(self, ui: Ui, corner: Area) -> None:
        live, run, chosen = self.live, self.live.run, self.app.settings
        if marathon := self.marathon:
            place = f"{len(marathon.times) + 1} of {len(marathon.level_set.levels)}"
            hud.draw_chip(ui, corner, f"{place}  ·  {clock_text(marathon.total + run.tick)}", left=True)
        if chosen.practice or live.practised:
            hud.draw_chip(ui, corner, f"Practice  ·  {chosen.time_scale:.0%} speed", style.COOL, left=True)
        if self.rival:
            won_at = self.rival.replay.summary.won_at
            words = f"{self.rival.name:.20}  {clock_text(won_at)}" if won_at else self.rival.name
            hud.draw_chip(ui, corner, words, style.COOL, left=True)

    def _draw_status(self, ui: Ui, corner: Area) -> None:
        live, orbit, on_pad = self.live, self.live.viewport.orbit, self.app.controls.device is Device.PAD
        offers = {Shortcut.CAMERA: f"{orbit.view} camera"} if orbit.following else {}
        if orbit.locked:
            offers[Shortcut.LOCK_VIEW] = "View locked"
        if self.app.settings.practice and live.run.tick and not on_pad:
            offers[Shortcut.REWIND] = "Rewind"
        if isinstance(self.entry, PlaytestEntry):
            offers |= {Shortcut.PAUSE: "Back to the editor", Shortcut.RESTART: "Restart"}
            offers |= {} if live.started else {Shortcut.EDITOR: "Macros"}
        elif live.started:
            offers[Shortcut.RESTART] = "Restart"
            if not self._won_before and live.run.tick >= _FIRST_BRIEF_TICKS:  # perhaps the player is stuck
                offers[Shortcut.SHOW_ME] = "Show me"
        elif on_pad:  # which finds the rest in that menu
            offers[Shortcut.PAUSE] = "Pause"
        else:
            offers |= {Shortcut.SHOW_ME: "Show me", Shortcut.EDITOR: "Macros", Shortcut.PAUSE: "Pause"}
        self._draw_shortcuts(ui, corner, offers, prompts.status_hints(live))

    def _draw_shortcuts(self, ui: Ui, corner: Area, offers: dict[Shortcut, str], above: Sequence[Hint] = ()) -> None:
        """Each with its key. A click does the same."""
        named = {words: which for which, words in offers.items()}
        hints = [*above, *((self.app.controls.labels(which), words) for words, which in named.items())]
        if clicked := prompts.draw_stacked(ui, corner, hints, named):
            self.shortcut(named[clicked])
