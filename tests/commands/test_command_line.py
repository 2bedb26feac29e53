import errno
import os
import signal
import subprocess
import sys
import time
from types import SimpleNamespace

import pytest
from sample_runs import DROP, ROOT, claiming, won_replay, write

from engine.commands import levels
from engine.play.catalogue import shipped_levels

GAME = sys.executable, str(ROOT / "game.py")
SANDBOX = DROP.partition("[[goal]]")[0]


def outside(*words, **options):
    """Runs the game as a user does, in a process of its own."""
    return subprocess.run([*GAME, *map(str, words)], **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options)


def packages_used(*words):
    result = outside(*words, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert result.returncode == 0
    return {line.rpartition("|")[2].strip() for line in result.stderr.decode().splitlines()}


def test_levels_lists_the_catalogue(game):
    listed = game("levels", "--json").json
    assert [level["id"] for level in listed] == [entry.id for entry in shipped_levels()]
    assert (listed[0]["arms"], listed[0]["goals"]) == (["learm"], ["pick"])
    assert all(set(level["medals"]) == {"platinum", "gold", "silver", "bronze"} for level in listed)
    assert all(level["name"] in game("levels").out for level in listed[:3])
    assert game("--json", "levels").json == listed


@pytest.mark.parametrize("word", ["levels", "--help"])
def test_the_quick_commands_import_nothing_heavy(word):
    used = packages_used(word)
    assert "argparse" in used
    assert not used & {"numpy", "numba", "pygame", "PIL"}


def test_commands_with_no_window_never_import_pygame():
    modules = ", ".join(f"engine.commands.{name}" for name in ("runs", "check", "export", "window"))
    script = f"import sys, {modules}; sys.exit('pygame' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT).returncode == 0


def test_run_stops_at_the_win_and_its_replay_verifies(game, level, tmp_path):
    ran = game("run", level, "--json", "-o", tmp_path / "new" / "run.replay")
    assert (ran.status, ran.err, ran.json["won"]) == (0, "", True)
    assert 0.2 < ran.json["seconds"] < 1
    red, blue = ran.json["blocks"]
    assert (red["colour"], blue["colour"]) == ("red", "blue")
    assert (red["at"], red["quaternion"]) == (
        pytest.approx([0, 400, 25], abs=0.5),
        pytest.approx([1, 0, 0, 0], abs=0.01),
    )
    [verified] = game("verify", tmp_path / "new" / "run.replay", "--json").json
    assert verified["ok"]
    assert all(verified[name] == ran.json[name] for name in ("won", "seconds", "hash"))


def test_goals_not_met_are_a_negative_answer_but_a_sandbox_is_not(game, level):
    unmet = game("run", "first-lift")
    assert (unmet.status, "0 of 1" in unmet.out) == (1, True)
    sandbox = game("run", write(level, SANDBOX), "--json")
    assert (sandbox.status, sandbox.json["won"]) == (0, False)
    assert 0.5 < sandbox.json["seconds"] < 10


@pytest.mark.parametrize("seconds", [0, 0.25, 3])
def test_run_simulates_exactly_the_seconds_given(seconds, game, level):
    assert game("run", write(level, SANDBOX), "--seconds", seconds, "--json").json["seconds"] == seconds


def test_output_replaces_a_file_only_with_force(game, level, replay, tmp_path):
    for command, path in ((("run", level), tmp_path / "mine.replay"), (("export", replay), tmp_path / "mine.csv")):
        write(path, "mine")
        assert "--force" in game(*command, "-o", path).refusal()
        assert path.read_bytes() == b"mine"
        assert game(*command, "-o", path, "--force").status == 0
        assert path.read_bytes() != b"mine"
    assert "not an ordinary file" in game("run", level, "-o", tmp_path, "--force").refusal()
    assert "cannot be written" in game("run", level, "-o", level / "run.replay").refusal()


def test_verify_reports_every_file_and_the_worst_status(game, replay, tmp_path):
    true = won_replay()
    faster = claiming(true, won_at=1)
    doctored, cut = write(tmp_path / "a.replay", faster.to_bytes()), write(tmp_path / "b.replay", true.to_bytes()[:-9])
    assert [game("verify", path).status for path in (replay, doctored, cut)] == [0, 1, 2]
    ran = game("verify", cut, doctored, replay, "--json")
    assert "b.replay: the replay is cut short" in ran.refusal()
    assert [result["ok"] for result in ran.json] == [False, False, True]
    assert ran.json[1]["seconds"] == true.summary.won_at / 120


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("jump", "invalid choice"),
        ("run", "LEVEL"),
        ("run first-lfit", "did you mean 'first-lift'"),
        ("run missing.toml", "missing.toml: cannot be read"),
        ("run .", "cannot be read"),
        (f"run {'x' * 5000}.toml", "cannot be read"),
        ("run first-lift --seconds -1", "from 0 to 3600"),
        ("run first-lift --seconds 3601", "one hour"),
        ("run first-lift --seconds nan", "finite"),
        ("run first-lift --seconds 1,5", "with a point"),
        ("timedemo a.replay --size 0x0", "1280x720"),
        ("export a.replay -o a.png --size big", "1280x720"),
        ("ik learm -inf 0 0", "finite"),
        ("play missing.toml", "cannot be read"),
        ("lab lerm", "did you mean 'learm'"),
        ("watch missing.replay", "cannot be read"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_arguments_get_one_line(words, said, game):
    ran = game(*words.split())
    assert said in ran.refusal()
    assert ran.out == ""


def test_negative_numbers_are_values_not_options(game):
    ran = game("fk", "learm", "-1e1", "-.5", "-5.", "\N{MINUS SIGN}5", "-0", "--json")
    assert ran.json == game("fk", "learm", "-10", "-0.5", "-5", "-5", "0", "--json").json


def test_a_name_cannot_steer_the_terminal(game, level):
    out = game("run", write(level, DROP.replace('"Drop"', r'"a\u001b[2J\nb"'))).out
    assert out.startswith(r"a\x1b[2J\nb")


def test_a_console_that_cannot_show_accents_still_gets_the_message():
    result = outside("play", "Café-日本.toml", env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert result.returncode == 2
    assert result.stderr.startswith(rb"Caf\xe9-\u65e5\u672c.toml: cannot be read")


def test_a_closed_pipe_ends_it_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    result = outside("levels", stdout=writer)
    os.close(writer)
    assert (result.returncode, result.stderr) == (141, b"")


@pytest.mark.skipif(os.name != "posix", reason="sends SIGINT")
def test_ctrl_c_ends_it_quietly_and_leaves_no_file(replay, tmp_path):
    words = "export", replay, "-o", tmp_path / "out" / "run.gif", "--size", "1920x1080"
    process = subprocess.Popen(
        [*GAME, *words], stderr=subprocess.PIPE, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    )
    while process.poll() is None and not any(draft.stat().st_size for draft in tmp_path.glob("out/.*")):
        time.sleep(0.02)
    process.send_signal(signal.SIGINT)
    assert (process.communicate()[1], process.returncode) == (b"", 130)
    assert list(tmp_path.glob("out/*")) == []


def test_a_missing_package_is_named_with_the_command_that_installs_it():
    result = subprocess.run([GAME[0], "-S", GAME[1], "levels"], capture_output=True, text=True)
    [line] = result.stderr.splitlines()
    assert "is missing" in line
    assert "pip install -r" in line


@pytest.mark.parametrize("source", ["", "import pygame.base", "class Rect: pass"], ids=["emptied", "broken", "plain"])
def test_a_pygame_that_is_not_pygame_ce_is_named_with_the_commands_that_mend_it(source, tmp_path):
    write(tmp_path / "pygame.py", source)
    result = outside(env=os.environ | {"PYTHONPATH": str(tmp_path)})
    [line] = result.stderr.decode().splitlines()
    assert "pip uninstall -y pygame`" in line and "--force-reinstall pygame-ce" in line and "fault" not in line


def test_a_python_that_is_too_old_is_told_so_before_anything_is_installed():
    script = f"import runpy, sys; sys.version_info = 3, 9; runpy.run_path({GAME[1]!r}, run_name='__main__')"
    result = subprocess.run([GAME[0], "-S", "-c", script, "--version"], capture_output=True, text=True)
    assert result.returncode == 1 and "3.11 or newer" in result.stderr and "python.org" in result.stderr
    assert subprocess.run([GAME[0], "-S", GAME[1], "--version"], capture_output=True).stdout.startswith(b"Elbow Room")


def test_wildcards_are_expanded_for_shells_that_do_not(game, level, tmp_path):
    (folder := tmp_path / "pack [1]").mkdir()
    copies = [write(folder / name, level.read_text()) for name in ("a.toml", "b.toml")]
    assert [row["file"] for row in game("check", folder / "*.toml", "--json").json] == list(map(str, copies))
    ran = game("verify", folder / "*.replay")
    assert ran.status == 2 and "no file matches" in ran.err


def test_a_closed_pipe_as_windows_reports_it_ends_it_quietly(game, monkeypatch):
    def write_to_closed_pipe(*_):
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(levels, "answer", write_to_closed_pipe)
    monkeypatch.setattr("engine.cli.sys", SimpleNamespace(**vars(sys) | {"platform": "win32"}))
    ran = game("levels")
    assert (ran.status, ran.err) == (141, "")


def test_a_fault_in_the_game_is_one_line_and_a_saved_report(game, home, monkeypatch):
    monkeypatch.setattr(levels, "shipped_levels", lambda: 1 / 0)
    ran = game("levels")
    [report] = home.glob("errors/*")
    assert (ran.status, ran.err.count("\n"), str(report) in ran.err) == (3, 1, True)
    assert "ZeroDivisionError" in report.read_text()


def test_ik_takes_an_orientation_in_three_ways(game):
    def rotation(*options):
        q = game("ik", "six-axis", 400, 100, 300, *options, "--json").json["q"]
        return [value for row in game("fk", "six-axis", *q, "--json").json["rotation"] for value in row]

    wanted = [0, -1, 0, 0.866, 0, 0.5, -0.5, 0, 0.866]
    assert rotation("--rpy", 0, 30, 90) == pytest.approx(wanted, abs=1e-3)
    assert rotation("--rotation", *wanted) == pytest.approx(wanted, abs=1e-3)
    assert rotation("--pointing", 0, 1, -1)[::3] == pytest.approx([0, 0.7071, -0.7071], abs=1e-3)
    assert "only one" in game("ik", "six-axis", 400, 0, 300, "--rpy", 0, 0, 0, "--pointing", 1, 0, 0).refusal()
