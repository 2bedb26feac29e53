"""A replay as a picture, an animation or a table, or the program that it holds."""

import csv
import io
from collections.abc import Callable, Generator, Iterator
from functools import partial
from itertools import pairwise
from math import ceil, isnan
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import Image

from .. import files
from ..arms.motion_table import PoseColumns, cells, row_times
from ..errors import InputError
from ..play.arcade.scoreboard import scoreboard
from ..play.feats import FeatJudge
from ..play.level import Level
from ..raster.lens import Size
from ..saves.replays.replay import Replay
from ..sim.clock import seconds, ticks
from ..sim.snapshot import Snapshot
from ..words import unknown
from .auto_camera import joint_points
from .camera import Camera, framing
from .extent import landmarks
from .gif import GifWriter
from .picture import picture, to_image
from .scene import Scene

PNG_SIZE, GIF_SIZE = (1280, 720), (640, 360)

_MOST_GIF_PIXELS = 3840 * 2160
_FRAME_MS, _LAST_FRAME_MS = 40, 600
_MOST_FRAMES = 1500  # a minute: a longer run is sped up to fit
_PALETTE_SAMPLES = 8
_EFFECT_STEPS = 4  # a frame, so that trails are smooth
_CONFETTI_SECONDS = 1.4
_FRAMING_SAMPLES = 40
_STRAY = np.array((0.3, 0.3, 0.6))  # of the level's size, along x, y and z: how far the picture follows a throw
_CLOSER = 1.15  # than in play, where the clock and the keys need room
_CELLS_A_STEP = 2000

_Writer = Callable[[BinaryIO, Replay, int | None, Size | None], Iterator[float]]


def export(
    replay: Replay, path: Path, at: float | None = None, size: Size | None = None, rate: float | None = None
) -> Generator[float, None, None]:
    """Yields its progress, from 0 to 1, after each small piece of work. Closing it early leaves no file.

    `at`, in seconds, is the moment of a PNG, or the start of a GIF or CSV. `rate` is a CSV's rows a second, if not
    one for each stored pose. Raises InputError and OSError.
    """
    writers: dict[str, _Writer] = {".png": _png, ".gif": _gif, ".csv": partial(_csv, rate=rate), ".toml": _program}
    if path.suffix.lower() not in writers:
        raise InputError(f"{path}: {unknown('kind of file', path.suffix, writers)}")
    if rate is not None and path.suffix.lower() != ".csv":
        raise InputError(f"{path}: only a .csv has a rate")
    tick = None if at is None else ticks(at)
    if tick is not None and not 0 <= tick <= replay.ticks + 1:  # a time rounded for display may be a tick late
        raise InputError(f"{replay.origin}: has no moment at {at:g} s; it runs from 0 to {seconds(replay.ticks):.2f} s")
    with files.replacing(path) as file:
        yield from writers[path.suffix.lower()](file, replay, None if tick is None else min(tick, replay.ticks), size)
    yield 1.0


def framing_of_run(replay: Replay, aspect: float) -> Camera:
    """One still view, from the level's own side, that holds the level and the paths of its arms and blocks."""
    level, points, joints = replay.level, [], []
    for snapshot in map(replay.snapshot, np.linspace(0, replay.ticks, _FRAMING_SAMPLES).tolist()):
        grips = [rig.grip_pose(arm.q)[1] for rig, arm in zip(level.stage.rigs, snapshot.arms, strict=True)]
        points += [snapshot.positions, np.array(grips)]
        joints += [joint_points(rig, arm.q) for rig, arm in zip(level.stage.rigs, snapshot.arms, strict=True)]
    fixed = landmarks(level)
    room = _STRAY * np.ptp(fixed, axis=0).max()
    moving = np.concatenate(points).clip(fixed.min(axis=0) - room, fixed.max(axis=0) + room)
    camera = framing(level, aspect).fitted(np.concatenate((fixed, moving)), aspect)
    camera = camera.zoomed(_CLOSER * level.file.camera.zoom)
    return camera.with_headroom(max(0.0, camera.overhang(np.concatenate(joints))))


def _program(file: BinaryIO, replay: Replay, tick: int | None, size: Size | None) -> Iterator[float]:
    file.write(replay.program.encode())
    yield 0.5


def _png(file: BinaryIO, replay: Replay, tick: int | None, size: Size | None) -> Iterator[float]:
    image = picture(
        replay.level,
        replay.snapshot(replay.ticks if tick is None else tick),
        size or PNG_SIZE,
        outfit=replay.summary.outfit,
    )
    yield 0.5
    image.save(file, "PNG")


def _gif(file: BinaryIO, replay: Replay, tick: int | None, size: Size | None) -> Iterator[float]:
    (width, height), start = size or GIF_SIZE, tick or 0
    if width * height > _MOST_GIF_PIXELS:
        raise InputError(f"a GIF of {width}x{height} is too large: it may have as many pixels as 3840x2160")
    end = replay.ticks + _encore(replay)
    stride = max(_FRAME_MS / 1000 / seconds(1), (end - start) / _MOST_FRAMES)
    moments = [min(start + frame * stride, end) for frame in range(ceil((end - start) / stride) + 1)]
    scene, camera = Scene(replay.level, outfit=replay.summary.outfit), framing_of_run(replay, width / height)
    pixels = np.empty((height, width), np.uint32)

    def frame(snapshot: Snapshot) -> Image.Image:
        scene.draw(pixels, snapshot, camera)
        return to_image(pixels)

    samples = []
    for moment in np.linspace(start, replay.ticks, _PALETTE_SAMPLES).tolist():
        samples.append(frame(replay.snapshot(moment)))
        yield 0.0
    writer, judge = GifWriter(file, samples), FeatJudge(replay.level)
    for number, moment in enumerate(moments):
        between = np.linspace(moments[max(number - 1, 0)], moment, _EFFECT_STEPS + 1).tolist()
        for before, now in pairwise(between):
            snapshot = replay.snapshot(now)._replace(tick=now, events=replay.events(before, now))
            scene.effects.observe(snapshot)
            scene.effects.flourish(judge.observe(snapshot))
        writer.add(frame(snapshot), _FRAME_MS if number + 1 < len(moments) else _LAST_FRAME_MS)
        yield number / len(moments)
    writer.finish()


def _encore(replay: Replay) -> int:
    """Ticks to hold the last pose while confetti falls. Not where a shuttle would drive off without its load."""
    level, won_at = replay.level, replay.summary.won_at
    if won_at is None or any(solid.shuttle for solid in level.stage.solids) or any(z.shuttle for z in level.zones):
        return 0
    return max(won_at + ticks(_CONFETTI_SECONDS + 0.5) - replay.ticks, 0)


def _csv(file: BinaryIO, replay: Replay, tick: int | None, size: Size | None, rate: float | None) -> Iterator[float]:
    """Headings hold only the game's own words, and cells only numbers, so a spreadsheet finds no formula to run."""
    text = io.TextIOWrapper(file, "utf-8", newline="")
    arms = [PoseColumns(rig.arm, rig.base) for rig in replay.level.stage.rigs]
    table, headings = csv.writer(text), _headings(replay.level, arms)
    table.writerow(headings)
    if rate is None:
        moments = ((round(seconds(pose.tick), 4), pose) for pose in replay.snapshots() if pose.tick >= (tick or 0))
    else:
        times = row_times(seconds(tick or 0), seconds(replay.ticks), rate).tolist()
        moments = ((round(time, 6), replay.snapshot(time / seconds(1))) for time in times)
    for number, (time, snapshot) in enumerate(moments):
        table.writerow([time, *_row(replay.level, arms, snapshot)])
        if number % ceil(_CELLS_A_STEP / len(headings)) == 0:
            text.flush()
            yield snapshot.tick / (replay.ticks + 1)
    text.detach()


def _headings(level: Level, arms: list[PoseColumns]) -> list[str]:
    headings, last = ["time_s"], []
    for number, columns in enumerate(arms, 1):
        arm, (first, more) = f"arm{number}_" * (len(arms) > 1), columns.headings
        headings += [arm + column for column in (*first, "opening", "holding")]
        last += [arm + column for column in more]
    if level.file.game:
        sides = [f"side{number}_" for number in (1, 2)] if level.file.sides > 1 else [""]
        headings += ["time_left_s", *(side + column for side in sides for column in ("score", "multiplier"))]
    for number, block in enumerate([*level.stage.every_block, *[None] * level.stage.spare], 1):
        colour = block.colour if block else "fed" if level.file.game else "spare"
        headings += [f"block{number}_{colour}_{part}" for part in ("x_mm", "y_mm", "z_mm", "qw", "qx", "qy", "qz")]
    return headings + last


def _row(level: Level, arms: list[PoseColumns], snapshot: Snapshot) -> list[float | None]:
    """The cells of an empty slot are empty."""
    row: list[float | None] = []
    last = []
    for columns, (q, opening, holding) in zip(arms, snapshot.arms, strict=True):
        first, more = columns.row(q)
        row += [*first, round(opening, 2), holding + 1]
        last += more
    if level.file.game:
        board = scoreboard(level, snapshot._replace(tick=0))  # these cells need no tick, so rows share a board
        row += [round(board.time_left, 4), *(cell for side in board.sides for cell in (side.score, side.multiplier))]
    poses = np.hstack((np.round(snapshot.positions * 1000, 2), snapshot.orientations))
    poses[[slot for slot, block in enumerate(snapshot.pool) if not block]] = np.nan
    return row + [None if isnan(cell) else cell for cell in cells(poses, 4)] + last
