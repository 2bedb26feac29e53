"""A cut, damaged or hostile replay is refused in words, quickly and in little memory, or else it is safe to watch."""

import struct
import time
import tracemalloc
import zlib
from dataclasses import replace

import msgspec
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sample_runs import DROP, claiming, header_of, won_replay, write
from staging import level_of

from engine.errors import InputError
from engine.play.packing import deflate, pack
from engine.saves.replays import replay_file
from engine.saves.replays.replay import Replay, read_replay
from engine.saves.replays.track import Layout
from engine.saves.replays.verification import verify
from engine.view.picture import picture

reusing_the_folder = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def refusal(path):
    with pytest.raises(InputError) as caught:
        read_replay(path)
    assert str(caught.value).startswith(str(path))
    return str(caught.value)


def forged(path, header=None, chunks=None, pages=None, **claims):
    """With a right checksum, as someone who meant it would make it."""
    true = won_replay()
    sections = header or zlib.compress(header_of(won_replay())), *(pages or true.pages), *(chunks or true.chunks)
    return write(path / "forged.replay", replay_file.encode(msgspec.to_builtins(true.summary) | claims, sections))


def header_with(**fields):
    return zlib.compress(msgspec.json.encode(msgspec.json.decode(header_of(won_replay())) | fields))


def watch(replay):
    blocks = len(replay.source.file.block)
    for snapshot in (*replay.snapshots(), replay.snapshot(0.5)):
        assert all(-1 <= arm.holding < blocks and 0 <= arm.opening <= 1 for arm in snapshot.arms)
        assert np.allclose(np.linalg.norm(snapshot.orientations, axis=1), 1)
    assert all(-1 <= event.block < blocks for event in replay.events(0, replay.ticks))
    replay.held(1)
    picture(replay.level, replay.snapshot(1), (32, 18))


def test_every_cut_is_refused(tmp_path):
    content = won_replay().to_bytes()
    for length in (*range(1, 40), *range(40, len(content), 97), len(content) - 1):
        assert "cut short" in refusal(write(tmp_path / "cut.replay", content[:length]))


def test_every_flipped_bit_is_refused(tmp_path):
    content = won_replay().to_bytes()
    for place in (*range(40), *range(40, len(content), 61)):
        damaged = bytearray(content)
        damaged[place] ^= 1 << place % 8
        refusal(write(tmp_path / "flipped.replay", bytes(damaged)))


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda content: b"", "empty"),
        (lambda content: DROP.encode(), "not an Elbow Room replay"),
        (lambda content: content + b"\n", "checksum"),
        (lambda content: content.replace(b"\n", b"\r\n"), "checksum"),
        (lambda content: content[:12] + struct.pack("<I", 99) + content[16:], "format: 99 needs a newer Elbow Room"),
    ],
)
def test_the_refusal_names_the_cause(change, words, tmp_path):
    assert words in refusal(write(tmp_path / "bad.replay", change(won_replay().to_bytes())))


@pytest.mark.parametrize(
    "claim", [{"ticks": 10**9}, {"ticks": 700}, {"ticks": 300}, {"won_at": 400}, {"key": "../x"}, {"programs": 9}]
)
def test_a_claim_that_the_track_does_not_bear_out_is_refused(claim, tmp_path):
    assert "damaged" in refusal(forged(tmp_path, **claim))


def bomb():
    stream = zlib.compressobj(1)
    return b"".join(stream.compress(bytes(1 << 20)) for _ in range(60)) + stream.flush()


def huge(path):
    with write(path / "huge.replay", won_replay().to_bytes()).open("ab") as file:
        file.truncate(5 * 10**9)
    return path / "huge.replay"


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda path: forged(path, header=bomb()), "unpacks past the limit"),
        (lambda path: forged(path, chunks=[bomb()] * 2), "unpacks past the limit"),
        (lambda path: forged(path, chunks=[b"x"] * 100_000), "more sections"),
        (lambda path: forged(path, chunks=[deflate(struct.pack("<II", 2**31, 2**31))] * 2), "shape"),
        (lambda path: forged(path, header=zlib.compress(b"[" * 10**6)), "damaged"),
        (huge, "larger than the limit"),
    ],
)
def test_a_bomb_is_refused_quickly_in_little_memory(make, words, tmp_path):
    path = make(tmp_path)
    tracemalloc.start()
    start = time.process_time()
    message = refusal(path)
    taken, peak = time.process_time() - start, tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert words in message
    assert taken < 1
    assert peak < 30e6


def test_many_small_bombs_are_refused_too(tmp_path):
    source = level_of(DROP + '[[block]]\ncolour = "red"\nat = [0, 0, 0]\n' * 1998).source
    layout, spans = Layout.of(source), [range(start, start + 240, 4) for start in range(0, 240_000, 240)]
    poses = np.arange(61, dtype=np.int32)[:, None].repeat(layout.columns, axis=1)
    chunks = [deflate(pack(poses) + pack(np.zeros((0, 7), np.int32)))] * len(spans)
    pages, summary = won_replay().pages[:1] * len(spans), claiming(won_replay(), ticks=240_000).summary
    path = write(tmp_path / "bombs.replay", Replay(summary, source, layout, pages, chunks, spans).to_bytes())
    assert "unpacks to more" in refusal(path)


def test_a_level_without_its_arm_is_refused(tmp_path):
    assert "one model for each arm" in refusal(
        forged(tmp_path, header_with(level=won_replay().source._replace(arms=())))
    )


@pytest.mark.parametrize(
    "fields",
    [
        {"groups": []},
        {"groups": [*won_replay().layout.groups, {"name": "vast", "columns": 10**9, "steps": [1]}]},
        {"groups": [msgspec.structs.replace(group, steps=(1, 1)) for group in won_replay().layout.groups]},
        {"chunks": []},
        {"chunks": [[240, 0], [61, 2]]},
        {"chunks": [[0, 2], [301, 1]]},
        {"level": 7},
        {"changes": [[0, {"type": "Spawn", "block": {"colour": "red"}}]]},
    ],
)
def test_a_header_that_does_not_fit_is_refused(fields, tmp_path):
    assert "damaged" in refusal(forged(tmp_path, header_with(**fields)))


@reusing_the_folder
@given(st.integers(0, 1), st.lists(st.tuples(st.integers(0, 10**6), st.integers(0, 255)), min_size=1, max_size=6))
def test_any_bytes_in_the_level_or_the_track_are_refused_or_safe(tmp_path, part, edits):
    true = won_replay()
    sections = [bytearray(header_of(won_replay())), bytearray(zlib.decompress(true.chunks[1]))]
    for place, value in edits:
        sections[part][place % len(sections[part])] = value
    source, chunk = map(zlib.compress, sections)
    try:
        watch(read_replay(forged(tmp_path, source, [true.chunks[0], chunk])))
    except InputError as error:
        assert "forged.replay" in str(error)


@pytest.mark.parametrize("seed", range(6))
def test_any_numbers_in_the_track_are_safe_to_watch_and_to_verify(seed, tmp_path):
    true, chance = won_replay(), np.random.default_rng(seed)
    extremes = np.array([0, 0, 1, -1, 2, 7, 2**31 - 1, -(2**31), 12345678], np.int32)
    page, *tables = (pack(chance.choice(extremes, shape)) for shape in ((40, 7), (21, true.layout.columns), (30, 7)))
    wild = replace(true, pages=[deflate(page)], chunks=[deflate(b"".join(tables))], spans=[range(0, 40, 2)])
    replay = read_replay(write(tmp_path / "wild.replay", claiming(wild, ticks=40, won_at=None).to_bytes()))
    watch(replay)
    verdict = verify(replay)
    assert not verdict.ok
    assert np.isfinite(verdict.run.snapshot.arms[0].q).all()


def test_no_path_in_a_replay_is_opened(tmp_path, monkeypatch):
    source, elsewhere = msgspec.to_builtins(won_replay().source), str(write(tmp_path / "private.toml", ""))
    source[0]["arm"][0]["model"] = source[1][0]["look"] = source[1][0]["play"]["celebration"] = elsewhere
    path = forged(tmp_path, header_with(level=source))
    opened, real_open = [], type(path).open
    monkeypatch.setattr(type(path), "open", lambda self, *a, **k: opened.append(self.stem) or real_open(self, *a, **k))
    replay = read_replay(path)
    watch(replay)
    verify(replay)
    assert "forged" in opened
    assert "private" not in opened
