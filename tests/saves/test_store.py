import errno
import os
import subprocess
import sys
from typing import Literal

import pytest
from sample_runs import ROOT, write

from engine import files
from engine.saves.store import Store
from engine.tables import Table


class Options(Table):
    format: Literal[1] = 1
    volume: float = 0.5
    name: str = ""


@pytest.fixture
def path(home):
    return home / "options.toml"


def test_what_is_saved_comes_back_with_its_version(path):
    store = Store(path, Options)
    assert (store.value, store.take_problems()) == (Options(), [])
    assert store.save(Options(name='Zoë "\n[x]'))
    assert Store(path, Options).value.name == 'Zoë "\n[x]'
    assert "format = 1" in path.read_text("utf-8")


def test_two_copies_keep_each_others_changes(path):
    one, other = Store(path, Options), Store(path, Options)
    one.save(Options(volume=1))
    other.save(Options(name="other"))
    assert Store(path, Options).value == Options(volume=1, name="other")
    one.save(Options())
    assert Store(path, Options).value == Options(name="other")


def test_every_damaged_file_is_kept(path):
    damage = [b"volume = ", b"\xff\x00", b'volume = "loud"']
    for content in damage:
        store = Store(write(path, content), Options)
        assert "set aside" in store.take_problems()[0]
        assert store.save(Options(volume=1))
    assert {aside.read_bytes() for aside in path.parent.glob("*.damaged")} == set(damage)


def test_a_newer_file_is_left_alone(path):
    store = Store(write(path, "format = 2\nsparkle = true"), Options)
    assert not store.save(Options(volume=1))
    assert (store.value.volume, path.read_text()) == (1, "format = 2\nsparkle = true")
    [problem] = store.take_problems()
    assert "newer" in problem


@pytest.mark.parametrize(("call", "code"), [("fsync", errno.ENOSPC), ("replace", errno.EACCES), ("mkdir", errno.EROFS)])
def test_a_failed_write_leaves_the_old_file_whole_and_is_tried_again(call, code, path, monkeypatch):
    store = Store(path, Options)
    store.save(Options(name="kept"))

    def fail(*arguments, **options):
        raise OSError(code, os.strerror(code))

    with monkeypatch.context() as patch:
        patch.setattr(os if call == "fsync" else type(path), call, fail)
        assert not store.save(Options(name="new"))
    assert os.strerror(code) in store.take_problems()[0]
    assert (Store(path, Options).value.name, list(path.parent.iterdir())) == ("kept", [path])
    assert store.save(store.value)
    assert Store(path, Options).value.name == "new"


def test_a_save_waits_for_a_file_that_windows_has_briefly_locked(path, monkeypatch):
    write(path, "old")
    refusals, replace = [PermissionError(errno.EACCES, "Access is denied")] * 2, type(path).replace

    def locked(*paths):
        if refusals:
            raise refusals.pop()
        return replace(*paths)

    monkeypatch.setattr(type(path), "replace", locked)
    assert files.write_atomically(path, b"new").read_bytes() == b"new"


def test_a_kill_in_mid_write_leaves_the_old_file_whole(path):
    write(path, "old")
    script = (
        "import os, pathlib, sys; from engine import files\n"
        "with files.replacing(pathlib.Path(sys.argv[1])) as file: file.write(b'half'); file.flush(); os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", script, path], cwd=ROOT).returncode == 9
    assert (path.read_text(), files.listing(path.parent, "*")) == ("old", [path])


@pytest.mark.skipif(os.name != "posix", reason="uses links and modes")
def test_replacing_a_file_keeps_its_link_and_its_permissions(path, tmp_path):
    write(path, "old").chmod(0o600)
    (tmp_path / "link").symlink_to(path)
    files.write_atomically(tmp_path / "link", b"new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)


def test_nothing_is_overwritten_on_a_drive_without_hard_links(home, monkeypatch):
    def refuse(*arguments):
        raise PermissionError

    monkeypatch.setattr(os, "link", refuse)
    saved = [files.write_new(home, "run", ".txt", content) for content in (b"1", b"2")]
    assert [(path.name, path.read_bytes()) for path in saved] == [("run.txt", b"1"), ("run 2.txt", b"2")]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Zoe\u0308's run", "Zoë's run"),
        ("nul.txt", "_nul.txt"),
        ("../a?b. ", "a b"),
        ("<>", "untitled"),
        ("日本", "日本"),
    ],
)
def test_file_names_keep_what_every_system_allows(text, name):
    assert files.safe_name(text) == name
