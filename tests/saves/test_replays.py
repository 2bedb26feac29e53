import json
import random
import tomllib
import zlib
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis.extra.numpy import array_shapes, arrays
from sample_runs import DROP, FIXTURES, claiming, header_of, waving, won_replay, write
from staging import level_of

from engine import paths
from engine.arms.arm_file import shipped_arms
from engine.control.actions import NOTHING, Action
from engine.macros.macro_file import as_macro, read_macro
from engine.play.changes import Remove, Spawn
from engine.play.command_log import CommandLog
from engine.play.level import load_level
from engine.play.level_tables import BlockTable
from engine.play.packing import deflate, pack, split
from engine.play.result import Result
from engine.play.run import Run
from engine.saves.replays import recorder as recording
from engine.saves.replays.recorder import recorded, replay_of
from engine.saves.replays.replay import read_replay
from engine.saves.replays.track import Group, Layout
from engine.saves.replays.verification import verify
from engine.sim.command import TARGETS, new_command
from engine.sim.snapshot import Happening


@pytest.fixture
def reread(tmp_path):
    return lambda replay: read_replay(write(tmp_path / "run.replay", replay.to_bytes()))


@given(arrays(np.int32, array_shapes(min_dims=2, max_dims=2, min_side=0, max_side=12)))
def test_any_table_survives_packing(table):
    [packed] = split(pack(table), [(range(13), table.shape[1])])
    assert np.array_equal(packed.unpacked(), table)


@pytest.mark.parametrize("ticks", [0, 1, 2, 239, 240, 241, 480])
def test_a_run_of_any_length_reads_back_and_verifies(ticks, reread):
    recorder = waving(level_of(DROP), ticks)
    replay = reread(recorder.replay())
    assert np.array_equal(replay.commands, recorder.run.commands)
    assert np.allclose(replay.snapshot(1e9).positions, recorder.run.snapshot.positions, atol=2e-5)
    stored = [snapshot.tick for snapshot in replay.snapshots()]
    assert stored == sorted({*range(0, ticks, 2), ticks})
    verdict = verify(replay)
    assert verdict.ok
    assert verdict.run.hash() == recorder.run.hash()


def test_watching_shows_the_poses_events_and_keys_that_were_played(reread):
    seen = []
    recorder = waving(level_of(DROP), 500, seen)
    replay = reread(recorder.replay())
    for true in random.Random(1).sample(seen, len(seen)):
        shown = replay.snapshot(true.tick)
        stored = true.tick % 2 == 0
        assert np.allclose(shown.positions, true.positions, atol=2e-5 if stored else 6e-3)
        assert np.allclose(shown.arms[0].q, true.arms[0].q, atol=1e-4 if stored else 1e-2)
        assert np.abs((shown.orientations * true.orientations).sum(axis=1)).min() > 0.999
        assert not stored or shown.progress == true.progress
        events = replay.events(true.tick - 1, true.tick)
        assert [(e.kind, e.block) for e in events] == [(e.kind, e.block) for e in true.events]
        assert all(np.allclose(a.at, b.at, atol=2e-5) for a, b in zip(events, true.events, strict=True))
    whole = replay.events(0, 500)
    assert len(whole) == sum(len(snapshot.events) for snapshot in seen)
    assert {Happening.IMPACT, Happening.SCORE, Happening.WIN} <= {event.kind for event in whole}
    assert [replay.held(tick) for tick in (0, 50.5, 260, 500, -1)] == [
        *(Action.LEFT, Action.RIGHT, Action.DOWN),
        *(NOTHING, NOTHING),
    ]
    assert (replay.summary.won_at, replay.summary.splits) == (recorder.run.won_at, tuple(recorder.run.splits))


def test_a_crowded_level_verifies(reread):
    blocks = "".join(
        f'[[block]]\ncolour = "red"\nat = [{600 + 70 * (i % 12)}, {70 * (i // 12)}, 60]\n' for i in range(144)
    )
    recorder = waving(level_of(DROP + blocks), 243)
    replay = reread(recorder.replay())
    assert np.allclose(replay.snapshot(243).positions, recorder.run.snapshot.positions, atol=2e-5)
    assert verify(replay).ok


def test_the_bytes_are_the_same_however_often_it_is_made(reread):
    recorder = waving(level_of(DROP), 301)
    made = won_replay(), recorder.replay(), recorder.replay(), replay_of(recorder.run), reread(won_replay())
    assert len({replay.to_bytes() for replay in made}) == 1


def test_it_says_how_it_was_played(reread):
    recorder = waving(level_of(DROP), 3)
    assert reread(recorder.replay(practice=True)).summary.practice
    recorder.run.programmed = True
    macro = read_macro(FIXTURES / "macro-1.toml")
    replay = reread(replay_of(recorder.run, [macro, macro]))
    assert (replay.summary.way, replay.summary.steps, replay.summary.practice) == ("program", 32, False)
    assert [as_macro(tomllib.loads(text)) for text in replay.programs] == [macro]


def test_it_plays_with_no_other_file(tmp_path, reread):
    arm = write(tmp_path / "mine.toml", (paths.ASSETS / "arms" / "learm.toml").read_bytes())
    level = write(tmp_path / "level.toml", DROP.replace('"learm"', '"mine.toml"'))
    replay = waving(load_level(level), 20).replay()
    arm.unlink()
    level.unlink()
    assert verify(reread(replay)).ok


@pytest.mark.parametrize(
    "claim",
    [
        {"won_at": 5},
        {"won_at": None},
        {"splits": (1,)},
        {"hash": "00"},
        {"key": "00"},
        {"name": "Another"},
        {"medal": "bronze"},
        {"failed": "dropped"},
        {"score": 9},
    ],
)
def test_a_doctored_summary_is_found_out(claim, reread):
    true = won_replay()
    verdict = verify(reread(claiming(true, **claim)))
    assert not verdict.ok
    assert verdict.run.won_at == true.summary.won_at


@pytest.mark.parametrize(("table", "cell"), [(0, (40, -10)), (1, (0, 3))])
def test_a_doctored_pose_or_event_is_found_out(table, cell, reread):
    true = won_replay()
    tables = [part.unpacked() for part in true.layout.split(zlib.decompress(true.chunks[0]), true.spans[0])]
    tables[table][cell[0] : cell[0] + 4, cell[1]] += 500
    forged = replace(true, chunks=[deflate(b"".join(map(pack, tables))), *true.chunks[1:]])
    assert "between 0 and 2 s" in verify(reread(forged)).problem


def test_a_doctored_command_is_found_out(reread):
    true = won_replay()
    commands = true.commands[:240, 0].copy()
    commands[30:34, TARGETS] += 500
    forged = replace(true, pages=[deflate(pack(commands)), *true.pages[1:]])
    assert "between 0 and 2 s" in verify(reread(forged)).problem


def test_columns_and_events_that_a_later_release_adds_are_passed_over(reread):
    true = won_replay()
    layout = Layout(true.source, [Group("heat", 2, (10,)), *true.layout.groups], ["MELT", *true.layout.kinds])
    chunks = []
    for chunk, span in zip(true.chunks, true.spans, strict=True):
        _, poses, events = true.layout.unpack(zlib.decompress(chunk), span)
        events[:, 1] += 1
        events = np.insert(events, 0, [span.stop, 0, 0, 0, 0, 0, 0], axis=0)
        chunks.append(deflate(pack(np.pad(poses, ((0, 0), (2, 0)), constant_values=7)) + pack(events)))
    later = reread(replace(true, layout=layout, chunks=chunks))
    assert np.array_equal(later.snapshot(100).positions, true.snapshot(100).positions)
    assert later.events(0, 301) == true.events(0, 301)


def test_a_moving_solid_that_was_held_up_is_shown_so():
    level = level_of(DROP + "[[solid]]\nat = [900, 0, 50]\nsize = 50\ntravel = [100, 0, 0]\n")
    layout, start = Layout.of(level.source), Run(level).snapshot
    poses = layout.unpack(layout.pack([start._replace(lags=()), start._replace(lags=(0.25,))], []), range(1)).poses
    assert [layout.snapshot(0, row).lags for row in poses] == [(0,), (0.25,)]


@pytest.mark.parametrize("result", [Result(3, failure="the vase broke"), Result(3, score=40)])
def test_a_failure_or_a_score_is_stored(result, reread):
    recorder = waving(level_of(DROP), 3)
    recorder.run.result = result
    summary = reread(recorder.replay()).summary
    assert (summary.won_at, summary.failed, summary.score) == (None, result.failure, result.score)


def test_a_spawned_block_is_stored_with_its_defaults(reread):
    changes = [(2, Spawn(BlockTable("green", (0.0, 300.0, 90.0)))), (4, Remove(0))]
    level = level_of(DROP.replace("medals", "spare = 1\nmedals"))
    made = recorded(level, [new_command(level.stage.rigs)] * 6, changes=changes).replay()
    replay = reread(made)
    assert (replay.changes, verify(replay).ok) == (changes, True)
    assert [block and block.colour for block in replay.snapshot(6).pool] == [None, "blue", "green"]
    assert json.loads(header_of(made))["changes"][0][1]["block"]["weight"] == 1


def test_a_copy_of_a_command_log_goes_its_own_way():
    log, blank = CommandLog(np.zeros((1, 3), np.int32)), np.zeros((1, 3), np.int32)
    for tick in range(250):
        log.append(blank + tick)
    twin = log.copy()
    for tick in range(250, 500):
        log.append(blank + tick)
        twin.append(blank - tick)
    assert log.array()[:, 0, 0].tolist() == list(range(500))
    assert twin.array()[:, 0, 0].tolist() == [*range(250), *range(-250, -500, -1)]


def test_another_build_of_zlib_changes_nothing(reread):
    true = won_replay()
    chunks = [zlib.compress(zlib.decompress(chunk), 1) for chunk in true.chunks]
    assert verify(reread(replace(true, chunks=chunks))).ok


def test_past_the_limit_the_run_goes_on_and_the_replay_keeps_its_start(monkeypatch, reread):
    monkeypatch.setattr(recording, "MOST_TICKS", 240)
    recorder = waving(level_of(DROP), 300)
    replay = reread(recorder.replay())
    assert (recorder.full, recorder.run.tick, replay.ticks) == (True, 300, 240)
    assert verify(replay).ok


def test_a_win_past_the_limit_is_still_recorded(monkeypatch, reread):
    monkeypatch.setattr(recording, "MOST_TICKS", 240)
    recorder = waving(level_of(DROP.replace("[0, 400, 120]", "[0, 400, 900]") + "[world]\ngravity = 300\n"), 900)
    replay = reread(recorder.replay())
    assert replay.summary.won_at == recorder.run.won_at > replay.ticks
    assert "only the first 2.00" in verify(replay).problem


@pytest.mark.parametrize("model", shipped_arms())
def test_a_minute_of_constant_motion_is_under_200_kb(model):
    level = level_of(DROP.replace('"learm"', f'"{model}"'))
    assert len(waving(level, 480).replay().to_bytes()) * 15 < 200_000


def test_the_first_format_opens_whole():
    replay = read_replay(FIXTURES / "replay-1.replay")
    assert (replay.summary.name, replay.summary.way, replay.ticks) == ("Drop", "driven", 301)
    assert replay.commands.shape == (301, 1, 7)
    assert len(list(replay.snapshots())) == 152
    assert np.allclose(replay.snapshot(0).positions, [(0, 0.4, 0.12), (0, -0.4, 0.09)])
    assert np.allclose(replay.snapshot(301).positions[0], (0, 0.4, 0.025), atol=1e-3)
    assert np.allclose(np.degrees(replay.snapshot(0).arms[0].q), (0, 31.5, 76.5, 45, 0), atol=0.01)
    assert Happening.WIN in {event.kind for event in replay.events(0, 301)}
    assert replay.held(60) == Action.RIGHT
    assert [block.colour for block in replay.level.stage.blocks] == ["red", "blue"]


def test_a_run_that_nears_the_size_limit_keeps_fewer_poses_and_then_stops_short_of_it(monkeypatch, reread):
    monkeypatch.setattr(recording, "SECTION_LIMIT", 30_000)
    monkeypatch.setattr(recording, "UNPACKED_LIMIT", 200_000)
    monkeypatch.setattr(recording, "_THINNING", ((0.6, 480), (0.3, 24)))
    recorder = waving(level_of(DROP), 6000)
    replay = reread(recorder.replay())
    assert {span.step for span in replay.spans} == {2, 24, 480}
    assert sum(len(zlib.decompress(part)) for part in (*replay.pages, *replay.chunks)) <= 200_000
    assert recorder.full
    assert verify(replay).ok
