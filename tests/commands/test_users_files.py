"""Level and arm files as people really save them, and as they get them wrong."""

import copy
import re
import time
import tomllib
import unicodedata

import numpy as np
import pytest
import tomlkit
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sample_runs import DROP, FIXTURES, waving, write

from engine.errors import InputError
from engine.play.audit import audit
from engine.play.fingerprint import level_key
from engine.play.level import load_level
from engine.play.level_file import read_level
from engine.saves.replays.replay import read_replay
from engine.view.picture import picture

LEVEL, ARM = ((FIXTURES / name).read_text("utf-8") for name in ("level-1.toml", "arm-1.toml"))
LEVEL = LEVEL.replace('"bin"', '"café"')

HABITS = {
    "a byte-order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "full-width letters": lambda text: text.replace('"red"', '"ｒｅｄ"'),
    "no last newline": str.rstrip,
    "tabs and trailing spaces": lambda text: text.replace(" = ", "\t=\t").replace("\n", "  \n"),
    "capital keys": lambda text: re.sub(r"\w+ =|\[\[?[a-z]+\]", lambda key: key[0].upper(), text),
    "capital choices": lambda text: re.sub(r'"(red|stack|finals|jaws)"', lambda word: word[0].title(), text),
    "stray spaces": lambda text: re.sub(r'= "([^"]*)"', r'= " \1 "', text),
    "American spelling": lambda text: text.replace("colour", "color").replace("centre", "center"),
    "decimals": lambda text: re.sub(r"(?<=[ \[-])(\d+)(?=[,\]\n ])", r"\1.0", text),
    "decomposed accents": lambda text: unicodedata.normalize("NFD", text),
}


def save(folder, level=LEVEL, arm=ARM):
    write(folder / "arm-1.toml", arm)
    return write(folder / "level.toml", level)


@pytest.mark.parametrize("habit", HABITS)
def test_a_habit_of_saving_changes_nothing(habit, tmp_path):
    saved = save(tmp_path / "Zoë 日本", HABITS[habit](LEVEL), HABITS[habit](ARM))
    assert saved.read_bytes() != LEVEL.encode()
    read, clean = read_level(saved), read_level(save(tmp_path))
    assert (level_key(read), read.file.name, read.file.zone) == (level_key(clean), clean.file.name, clean.file.zone)


def test_a_windows_path_to_an_arm_works_everywhere(tmp_path):
    write(tmp_path / "arms" / "bras-é.toml", ARM)
    level = write(tmp_path / "level.toml", LEVEL.replace('"arm-1.toml"', r"'arms\bras-é.toml'"))
    assert read_level(level).arms[0].name == "Sample arm"


@pytest.mark.parametrize("command", ["check", "run"])
@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        (
            "pitch = 30",
            "pich = 30",
            "block 2: unknown field 'pich' (did you mean 'pitch'?); the choices are: colour, at",
        ),
        ("[[block]]", "[[blocks]]", "did you mean 'block'"),
        ("400, 120]", "400, nan]", "block 1: at: nan is not a finite number"),
        ("400, 120]", f"400, {10**400}]", "block 1: at"),
        ("pitch = 30", "size = -50", "block 2: size: expected a number >= 0.1"),
        ("pitch = 30", "pitch = 30,5", "with a point, not a comma"),
        ("400, 120]", "400, 120,5]", "with a point, not a comma"),
        ("pitch = 30", 'pitch = "30"', "block 2: pitch: expected a number, got text"),
        ('"blue"', '"pink"', "block 2: colour: unknown value 'pink'; the choices are: blue, green"),
        ('"blue"', "“blue”", "straight quotes"),
        ('"blue"', "blue", "put text in quotes"),
        ("pitch = 30", "pitch = 30°", "without units"),
        ("pitch = 30", "pitch = −30", "plain hyphen"),
        ("pitch = 30", "pitch\u00a0= 30", "invisible character"),
        ('"learm"', r'"C:\Users\arm.toml"', "write a path with /"),
        ('"learm"', '"lerm"', "arm 1: model: unknown arm 'lerm' (did you mean 'learm'?)"),
        ('"learm"', r'"a\u0000.toml"', "cannot be read"),
        ('zone = "pad"', 'zone = "bin"', "goal 1: zone: unknown zone 'bin'; the choices are: pad"),
        ("format = 1", "format = 2\nsparkle = 1", "needs a newer Elbow Room"),
        ("format = 1", "", "missing the field `format`"),
        ('colour = "red"', 'colour = "red"\ncolor = "red"', "given twice"),
        ("[[arm]]", "[arm]", "[[arm]]"),
        ("size = [90, 90]", "size = [90, 90", "Unclosed array (at line 23"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_named_with_its_place_and_the_choices(command, old, new, said, game, level):
    line = game(command, write(level, DROP.replace(old, new))).refusal()
    assert line.startswith(f"{level}: ")
    assert said in line


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (lambda: "", "is empty"),
        (lambda: DROP.encode("utf-16"), "save it as UTF-8"),
        (lambda: DROP + "#" * 5_000_000, "limit of 5 MB"),
        (
            lambda: DROP + '[[block]]\ncolour = "red"\nat = [0, 0, 0]\n' * 1999,
            "there are 2,001, and the limit is 2,000",
        ),
        (lambda: DROP + "[[solid]]\nsize = 1\nat = [0, 0, 0]\n" * 2001, "the limit is 2,000"),
        (lambda: "a" + ".a" * 2_000_000 + " = 1", "dotted"),
        (lambda: "a = " + "[" * 1_000_000, "not valid TOML"),
        (lambda: "a = " + "9" * 1_000_000, "not valid TOML"),
        (lambda: DROP + "x" * 1_000_000 + " = 1", "unknown field"),
    ],
)
def test_past_a_limit_the_refusal_is_quick_and_short(content, said, game, level):
    write(level, content())
    start = time.process_time()
    line = game("run", level).refusal()
    assert time.process_time() - start < 2
    assert said in line
    assert len(line) < 600


def places(value, path=()):
    children = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    return [place for key, child in children for place in ((*path, key), *places(child, (*path, key)))]


TABLES = {"level": tomllib.loads(LEVEL), "arm": tomllib.loads(ARM)}
EDGES = st.sampled_from([0, 1, -1, 0.1, 0.5, 5, 90, 180, 2000, 1e5, 1e6, -1e6, 1e-300, 1e300, 2**63 - 1])
VALUES = EDGES | EDGES | st.none() | st.floats() | st.text(max_size=5) | st.booleans() | st.lists(EDGES, max_size=4)
EDITS = st.lists(st.tuples(st.sampled_from([p for p in places(TABLES) if len(p) > 1]), VALUES), min_size=1, max_size=3)


def play_or_refuse(folder, edits):
    """None deletes a field."""
    tables = copy.deepcopy(TABLES)
    for (*parents, key), value in edits:
        table = tables
        try:
            for parent in parents:
                table = table[parent]
            table.pop(key) if value is None else table.__setitem__(key, copy.copy(value))
        except (LookupError, TypeError, AttributeError):
            continue  # an earlier edit took its place away
    path = save(folder, tomlkit.dumps(tables["level"]), tomlkit.dumps(tables["arm"]))
    try:
        level = load_level(path)
    except InputError as error:
        assert str(error).startswith(str(path))
        return
    audit(level)
    recorder = waving(level, 12)
    state = recorder.run.snapshot
    assert all(np.isfinite(values).all() for values in (state.positions, state.orientations, state.arms[0].q))
    replay = read_replay(write(folder / "run.replay", recorder.replay().to_bytes()))
    picture(replay.level, replay.snapshot(5), (32, 18))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(EDITS)
def test_any_edit_plays_or_is_refused(tmp_path, edits):
    play_or_refuse(tmp_path, edits)


@pytest.mark.slow
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=3000)
@given(EDITS)
def test_thousands_of_edits_play_or_are_refused(tmp_path, edits):
    play_or_refuse(tmp_path, edits)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(0, len(LEVEL)), st.integers(0, 20), st.binary(max_size=6) | st.text(max_size=6).map(str.encode))
def test_any_bytes_read_or_are_refused(tmp_path, place, length, noise):
    path = save(tmp_path, LEVEL.encode()[:place] + noise + LEVEL.encode()[place + length :])
    try:
        assert read_level(path).file.format == 1
    except InputError as error:
        assert str(error).startswith(str(path))
