"""Seeded random input through every screen, until each arm has been simulated for long enough.

    python tests/system/soak.py [--minutes 60] [--seed 1] [ARM ...]

In the place of an ARM, `modes` soaks the Arcade, two players, the Factory, the daily and the Workshop, on any arm.
numba's bounds checks are on. To save time, the 3D picture is drawn in one frame of 60, and a level is drawn over it
in one frame of 25; menus and panels, whose widgets answer only as they are drawn, are drawn whenever they change.
"""

import argparse
import gc
import os
import random
import shutil
import sys
import tempfile
from collections import Counter
from datetime import date, timedelta
from itertools import cycle
from pathlib import Path
from typing import get_args
from unittest.mock import patch

if __name__ == "__main__":
    sys.path[:1] = map(str, Path(__file__).resolve().parents[1:3])
    os.environ.update(NUMBA_BOUNDSCHECK="1", SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")

import pygame
from app.headless import player_at_title
from system import laws
from system.meddler import MOVES, Meddler, live_run_of

from engine import files, jit, paths
from engine.app import routes
from engine.app.lab import LabScreen
from engine.app.live.live_run import LiveRun
from engine.app.menus.title import ENTRIES
from engine.app.play.opening import level_screen
from engine.app.play.rivals import Marathon, proof_of
from engine.app.settings import Sitter
from engine.app.shell import warming
from engine.arms.arm_file import shipped_arms
from engine.macros.draft import Draft
from engine.macros.macro_file import read_macro
from engine.play.audit import audit
from engine.play.catalogue import arcade_games, sets, shipped_levels, user_sets, with_challenges
from engine.play.games import arms_for, with_model
from engine.play.variants import Variant
from engine.saves import packs
from engine.saves.replays.replay import read_replay
from engine.sim.clock import seconds, ticks
from engine.view.scene import Scene

MOST_GROWTH = 0.05  # of Python's objects, over the second half of a soak

MODES = "modes"

_WAYS_OUT = "Leave the level", "Leave the game", "Leave the match", "Leave the Lab", "Leave", "Discard"
_ROBOTS = Path(__file__).parents[1] / "fixtures" / "robots"


class Soak:
    """Each spell begins at the title, and must find its way back there."""

    def __init__(self, player, model, seed):
        self.player, self.app, self.model = player, player.app, model
        self.chance = random.Random(f"{model} {seed}")
        self.meddler = Meddler(player, self.chance)
        self.levels = [] if model == MODES else _levels_for(model)
        self._overlapping = None  # the last level that was built with an arm inside something
        self.ticks = self.frames = self.pictures = 0
        self.screens, self.happenings = Counter(), Counter()
        self.objects = []  # Python's, after each spell

    def run(self, minutes, frames=400):
        """`frames` is the length of a spell."""
        for layer in warming.LAYERS:
            warming._warm_up(layer)
        compiled = _compiled()
        with patch.object(LiveRun, "command", self._counted()), patch.object(Scene, "draw", self._rationed()):
            while self.ticks < ticks(60 * minutes):
                for spell in self.spells():
                    spell(frames)
                    self.leave()
                gc.collect()
                self.objects.append(sys.getallocatedblocks())
        assert _compiled() == compiled, "a kernel was compiled during play"
        assert not (reports := [path.read_text() for path in paths.home().glob("errors/*")]), reports[0]  # a worker's
        return self

    def spells(self):
        return self.level, self.lab, self.editor, self.win, self.menus, self.level

    def counts(self, level):
        return any(arm.model == self.model for arm in level.file.arm)

    @property
    def growth(self):
        half = len(self.objects) // 2
        return min(self.objects[-max(half // 2, 1) :]) / max(self.objects[: max(half, 1)]) - 1

    def level(self, frames):
        entry = self.chance.choice(self.levels)[1]
        self.app.open("level", entry) if entry.variant.arm else self.player.drop(entry.path)
        self._play(4 * frames, wildness=0.01, longest_away=6)
        self._check_the_arm_answers()
        self._play(frames // 8, wildness=1.0)

    def lab(self, frames):
        self.app.push(LabScreen(self.app, self.model))
        self._play(frames, wildness=0.5, longest_away=6)

    def editor(self, frames):
        self.app.push(screen := level_screen(self.app, self.chance.choice(self.levels)[1]))
        screen.macros.edit()
        self._play(frames // 3, wildness=0.8, longest_away=6)

    def win(self, frames):
        """Random keys never win, so a proof's commands do: of a level, or of a set that has only that level."""
        level_set, entry = self.chance.choice(self.levels)
        marathon = self.chance.choice((None, Marathon(level_set._replace(levels=(entry,)), None)))
        self.app.push(screen := level_screen(self.app, entry, marathon))
        if proof := proof_of(entry):
            commands = list(proof.commands)
            screen.live.command = lambda: commands[min(screen.live.run.tick, len(commands) - 1)]
            screen.live.started = True
            self.player.until(lambda: self.player.at == "Results", 1.0)
            del screen.live.command
        self._play(frames // 8, wildness=1.0)

    def menus(self, frames):
        for name in self.chance.sample([*ENTRIES, "Guide"], 2):
            self.app.show([self.app.screens[0], self.app.make(name.lower())])
            self._play(frames // 8, wildness=1.0)
            self.leave()
        (broken := paths.home() / "broken.toml").parent.mkdir(exist_ok=True)
        broken.write_text('format = 1\nname = "Broken"', encoding="utf-8")
        self.player.drop(broken)
        self._play(5, wildness=1.0)

    def leave(self):
        """No screen is a trap: Esc, or the button that its menu offers, leads back to the title."""
        app, player = self.app, self.player
        self.meddler.errand = iter(())
        self.meddler.let_go()
        self._drain()
        app.settings.keys.clear()  # the meddler may have moved any key
        app.settings.practice = False
        for _ in range(40):
            if not app.screens:
                routes.open_title(app)
            app.redraw()
            player.wait(1)
            if player.at == "Title":
                return
            way_out = next((way for way in _WAYS_OUT if way in player.screen.ui.written), None)
            player.choose(way_out) if way_out else player.press("ESCAPE")
        raise AssertionError(f"stuck at {player.at}: {player.reads}")

    def _check_the_arm_answers(self):
        self.meddler.let_go()
        self._drain()
        if self.player.at != "Play":
            return
        run = self.player.run
        for name in [*MOVES, "H"]:
            before = [arm.q for arm in run.sim.arms]
            self.player.key(pygame.KEYDOWN, name)
            for _ in range(4):
                self._frame(0.1, drawn=False)
            self.player.key(pygame.KEYUP, name)
            if any((arm.q != q).any() for arm, q in zip(run.sim.arms, before, strict=True)) or self.player.at != "Play":
                return
        raise AssertionError(f"no key moves the arm in {run.level.file.name}")

    def _play(self, frames, wildness, longest_away=100):
        """After `longest_away` frames on other screens, it comes back to the first, if that is still there."""
        stack, away = list(self.app.screens), 0
        for frame in range(frames):
            away = 0 if self.player.screen is stack[-1] else away + 1
            if away > longest_away:
                if stack[-1] not in self.app.screens:
                    return
                self.app.show(self.app.screens[: self.app.screens.index(stack[-1]) + 1])
            driving, busy = self.player.at in ("Play", "Game", "Pair", "Match"), next(self.meddler.errand, False)
            if not busy and (not driving or self.chance.random() < 0.4):
                wild = self.chance.random() < (wildness if live_run_of(self.player.screen) else 1.0)
                self.meddler.meddle() if wild else self.meddler.drive()
            self._frame(self.chance.choice((1 / 144, 1 / 60, *[0.1] * 6)), drawn=not driving or frame % 25 == 0)

    def _drain(self):
        self._frame(0.0, drawn=True)
        self._frame(0.0, drawn=True)

    def _frame(self, lasting, drawn):
        self.frames += 1
        if self.app.screens:
            self.screens[self.player.at] += 1
            with patch.object(self.app, "_due", self.app._due if drawn else bool):
                self.app.frame(lasting)
        if not self.app.screens:
            routes.open_title(self.app)
        if live := live_run_of(self.player.screen):
            try:
                laws.check_numbers(live.run.sim)
                self._check_solidity(live)
            except AssertionError as fault:
                saved = files.write_new(Path(tempfile.gettempdir()), "soak", ".replay", live.replay().to_bytes())
                fault.add_note(f"in {live.level.file.name}, at tick {live.run.tick} of {saved}")
                raise

    def _check_solidity(self, live):
        """The level editor plays a level whose arm begins inside something, so long as `check` says that it does."""
        try:
            if live.level is not self._overlapping:
                laws.check_solidity(live.run.sim)
        except AssertionError:
            if live.run.tick or not any(" overlaps " in words for found in audit(live.level) for words in found):
                raise
            self._overlapping = live.level

    def _counted(self):
        plain = LiveRun.command

        def command(live):
            self.ticks += self.counts(live.level)
            for event in live.run.snapshot.events:
                self.happenings[event.kind.name.lower()] += 1
            return plain(live)

        return command

    def _rationed(self):
        plain = Scene.draw

        def draw(*arguments):
            if self.frames >= 60 * self.pictures:
                self.pictures += 1
                plain(*arguments)

        return draw


class ModesSoak(Soak):
    """All but the plain levels. Each spell takes its levels in turn, from a shuffled list."""

    def __init__(self, player, seed):
        super().__init__(player, MODES, seed)
        self._turns = {}

    def spells(self):
        played = self.game, self.toys, self.pair, self.puzzle, self.toys, self.daily
        return *played, self.level_editor, self.replay, self.pack, self.workshop

    def counts(self, level):
        return True

    def game(self, frames):
        game = self._next("game", lambda: (e for e in arcade_games() if e.source.file.players == 1))
        self.app.open("game setup", game)
        self._play(frames // 10, wildness=1.0, longest_away=6)
        self.leave()
        self.app.open("level", with_model(game, self.chance.choice(arms_for(game))))
        self._drive(frames)

    def toys(self, frames):
        def has_toys(entry):
            file = entry.source.file
            moving = any(part.travel for part in (*file.solid, *file.zone)) or file.plate or file.fan or file.dispenser
            return file.played == "keys" and (moving or any(b.hinge or b.shape == "ball" for b in file.block))

        self.app.open("level", self._next("toys", lambda: filter(has_toys, with_challenges(shipped_levels()))))
        self._drive(frames)

    def pair(self, frames):
        self.app.open("two players")
        self._play(frames // 10, wildness=1.0)
        self.leave()
        self.app.settings.seat_1, self.app.settings.seat_2 = self.chance.choices(get_args(Sitter), k=2)
        levels = *arcade_games(), *shipped_levels()
        self.app.open("pair", self._next("pair", lambda: (e for e in levels if e.source.file.players == 2)))
        self._drive(frames)

    def puzzle(self, frames):
        """Its best program is meddled with in the editor, and then raced as it was."""
        entry = self._next("puzzle", lambda: (e for e in shipped_levels() if e.source.file.puzzle))
        self.app.push(screen := level_screen(self.app, entry))
        screen.macros.open(Draft(Path(shutil.copy(entry.program("steps"), paths.home()))))
        self._drain()
        self._play(frames // 2, wildness=0.8, longest_away=6)
        self.leave()
        self.app.push(screen := level_screen(self.app, entry))
        screen.macros.run(read_macro(entry.program("steps")))
        self.player.until(lambda: self.player.at == "PuzzleResults", 1.0, most=10_000)
        self._play(frames // 8, wildness=1.0)

    def daily(self, frames):
        self.app.open("daily")
        self.player.screen.play(date(2026, 1, 1) + timedelta(self.chance.randrange(365)))
        self._drain()  # the work waits until its screen has been seen
        self.player.until(lambda: self.player.at != "Progress", most=10_000)
        self._drive(frames // 2)

    def level_editor(self, frames):
        self.app.open("remix", self._next("remix", lambda: (*arcade_games(), *shipped_levels())))
        self._play(frames, wildness=1.0, longest_away=20)

    def replay(self, frames):
        """Of any mode, watched and then raced."""
        proof = self._next("replay", lambda: (e.proof for e in (*arcade_games(), *shipped_levels()) if e.proof))
        self.player.drop(proof)
        self._play(frames // 10, wildness=1.0, longest_away=6)
        self.leave()
        self.app.open("race", read_replay(proof))
        self._play(frames // 2, wildness=0.1)

    def pack(self, frames):
        self.player.drop(packs.export(packs.alone(self.chance.choice(shipped_levels()))))
        self._play(frames // 8, wildness=1.0)
        self.leave()
        self.app.open("export", user_sets()[-1])
        self._play(frames // 10, wildness=1.0)

    def workshop(self, frames):
        self.player.drop(self._next("robot", lambda: sorted(_ROBOTS.iterdir())))
        self._play(frames // 8, wildness=1.0)
        for name in ("wardrobe", "arcade", "daily", "choose a level to edit", "ending"):
            self.leave()
            self.app.open(name)
            self._play(frames // 16, wildness=1.0)

    def _drive(self, frames):
        """It goes on after a failure, or to the next round."""
        self._play(2 * frames, wildness=0.01)
        self._play(frames // 8, wildness=1.0)

    def _next(self, name, choices):
        if name not in self._turns:
            found = list(choices())
            self._turns[name] = cycle(self.chance.sample(found, len(found)))
        return next(self._turns[name])


def _levels_for(model):
    """Those that one player drives, with their sets. An arm that has none borrows the first set's."""
    driven = [(s, e) for s in sets() for e in s.levels if e.source.file.played == "keys"]
    own = [(s, e) for s, e in driven if model in (arm.model for arm in e.source.file.arm)]
    return own or [(s, e.varied(Variant(arm=model))) for s, e in driven if s is driven[0][0]]


def _compiled():
    return sum(len(kernel.signatures) for kernel in jit.KERNELS)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("arms", nargs="*", default=[*shipped_arms(), MODES])
    parser.add_argument("--minutes", type=float, default=60, help="of game time on each arm")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    for model in arguments.arms:
        with tempfile.TemporaryDirectory() as os.environ["ELBOW_ROOM_HOME"], player_at_title() as player:
            soak = ModesSoak(player, arguments.seed) if model == MODES else Soak(player, model, arguments.seed)
            soak.run(arguments.minutes)
        print(f"{model}: {seconds(soak.ticks) / 60:.1f} minutes, {soak.frames} frames, {soak.pictures} pictures")
        print(
            f"  screens: {dict(soak.screens)}\n  events: {dict(soak.happenings)}\n  growth: {soak.growth:.1%}",
            flush=True,
        )
        assert soak.growth < MOST_GROWTH, f"Python's objects grew: {soak.objects}"


if __name__ == "__main__":
    main()
