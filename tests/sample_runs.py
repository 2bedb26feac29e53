"""Small levels and runs for the tests of files and commands. They need no planner, so they suit any arm."""

import errno
import zlib
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from unittest.mock import patch

import msgspec
import numpy as np
from staging import level_of

from engine.play.run import Run
from engine.saves.replays.recorder import Recorder
from engine.sim.clock import seconds
from engine.sim.command import HELD, new_command, set_targets

FIXTURES = Path(__file__).parent / "fixtures"
PLAIN_LEVELS = FIXTURES / "levels"  # with no trick in them, so that the planner can win them
ROOT = Path(__file__).parent.parent

# The red block falls on to the pad, which is a tower of one. The blue one tumbles away.
DROP = """\
format = 1
name = "Drop"
medals = { gold = 2, silver = 3, bronze = 4 }

[[arm]]
model = "learm"

[[block]]
colour = "red"
at = [0, 400, 120]

[[block]]
colour = "blue"
at = [0, -400, 90]
pitch = 30
velocity = [200, 0, 0]

[[zone]]
name = "pad"
at = [0, 400, 0]
size = [90, 90]

[[goal]]
kind = "stack"
zone = "pad"
"""


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def waving(level, ticks, seen=None):
    """A Recorder of every joint swaying without pause. `seen` collects each tick's snapshot."""
    recorder, command = Recorder(Run(level)), new_command(level.stage.rigs)
    for tick in range(ticks):
        for row, rig in zip(command, level.stage.rigs, strict=True):
            sway = 0.3 * np.sin(seconds(tick) * np.linspace(1.3, 4.1, len(rig.start))) * rig.arm.scales
            set_targets(row, rig, rig.start + sway)
            row[HELD] = 1 << (tick // 50 % 8)
        snapshot = recorder.step(command)
        if seen is not None:
            seen.append(snapshot)
    return recorder


@cache
def won_replay():
    return waving(level_of(DROP), 301).replay()


def claiming(replay, **claims):
    return replace(replay, summary=msgspec.structs.replace(replay.summary, **claims))


@contextmanager
def full_disk():
    with patch("os.fsync", side_effect=OSError(errno.ENOSPC, "No space left on device")):
        yield


def header_of(replay):
    """The JSON of its file's second section."""
    content = replay.to_bytes()
    return zlib.decompressobj().decompress(content[32 + int.from_bytes(content[24:28], "little") :])


# A game that is over in two seconds.
SHORT_GAME = """\
format = 1
name = "Short"
camera = { yaw = 0 }
game = { clock = 2, medals = { platinum = 4000, gold = 3000, silver = 2000, bronze = 100 }, arms = ["long-reach"] }
arm = [{ model = "six-axis" }]
feeder = [{ at = [460, 200, 40], stock = 1, blocks = [{ colour = "red" }, { colour = "blue" }] }]
zone = [{ name = "skip", at = [460, -200, 0], size = [260, 260], wall = 40 }]
basket = [{ zone = "skip" }]
"""
