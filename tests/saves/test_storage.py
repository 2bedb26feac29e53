import errno
import os
import subprocess
import sys
from typing import Literal
from unittest.mock import Mock

import msgspec
import pytest
from sample_runs import ROOT, write

from engine import files
from engine.saves.shared_file import SharedFile
from engine.saves.storage import Storage


class Options(msgspec.Struct):
    format: Literal[3] = 3
    volume: float = 0.5
    name: str = ""


@pytest.fixture
def path(home):
    return home / "options.toml"


def opened(path, storage=None):
    return SharedFile(storage or Storage(), path, Options, "your options")


def test_what_is_saved_comes_back_with_its_version(path):
    file = opened(path)
    file.value.name = 'Zoë "\n[x]'
    assert file.save()
    assert opened(path).value == Options(name='Zoë "\n[x]')
    assert "format = 3" in path.read_text("utf-8")


@pytest.mark.parametrize("version", ["1", "2.0", "3"])
def test_a_new_format_does_not_make_an_earlier_one_look_damaged(path, version):
    assert opened(write(path, f"Format = {version}\nvolume = 1")).value == Options(volume=1)


def test_every_damaged_file_is_kept(path):
    damage, storage = [b"volume = ", b"\xff\x00", b'volume = "loud"', b"format = 0"], Storage()
    for content in damage:
        file = opened(write(path, content), storage)
        assert "set aside" in storage.take_problems()[0]
        assert file.save()
    assert {aside.read_bytes() for aside in path.parent.glob("*.damaged")} == set(damage)


def test_a_newer_file_is_left_alone(path):
    file = opened(write(path, "format = 4\nsparkle = true"), storage := Storage())
    assert "newer" in storage.take_problems()[0]
    assert not file.save()
    assert (storage.unsaved, path.read_text()) == (["Your options"], "format = 4\nsparkle = true")


@pytest.mark.parametrize(("call", "code"), [("fsync", errno.ENOSPC), ("replace", errno.EACCES), ("mkdir", errno.EROFS)])
def test_a_failed_write_leaves_the_old_file_whole_and_is_tried_again(call, code, path, monkeypatch):
    file = opened(write(path, 'name = "kept"'), storage := Storage())
    file.value.name = "new"

    def fail(*arguments, **options):
        raise OSError(code, os.strerror(code))

    with monkeypatch.context() as patch:
        patch.setattr(os if call == "fsync" else type(path), call, fail)
        assert not file.save()
    assert os.strerror(code) in storage.take_problems()[0]
    assert (opened(path).value.name, list(path.parent.iterdir())) == ("kept", [path])
    storage.retry()
    assert opened(path).value.name == "new"


def test_a_save_waits_for_a_file_that_windows_has_briefly_locked(path, monkeypatch):
    write(path, "old")
    refusals, replace = [PermissionError(errno.EACCES, "Access is denied")] * 2, type(path).replace

    def locked(*paths):
        if refusals:
            raise refusals.pop()
        return replace(*paths)

    monkeypatch.setattr(type(path), "replace", locked)
    assert files.write_atomically(path, b"new").read_bytes() == b"new"


def test_a_read_waits_for_a_file_that_another_copy_is_renaming(tmp_path, monkeypatch):
    path = write(tmp_path / "record", "best")
    answers = [PermissionError(errno.EACCES, "Permission denied"), path.open("rb")]
    monkeypatch.setattr(type(path), "open", Mock(side_effect=answers))
    assert files.read_text(path) == "best"


@pytest.mark.parametrize("next_time", [lambda path: Storage(), lambda path: files.write_atomically(path, b"old")])
def test_a_kill_in_mid_write_leaves_the_old_file_whole_and_is_tidied_next_time(path, next_time):
    write(path, "old")
    script = (
        "import os, pathlib, sys; from engine import files\n"
        "with files.replacing(pathlib.Path(sys.argv[1])) as file: file.write(b'half'); file.flush(); os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", script, path], cwd=ROOT).returncode == 9
    assert (path.read_text(), files.listing(path.parent, "*")) == ("old", [path])
    assert len(list(path.parent.iterdir())) == 2
    next_time(path)
    assert list(path.parent.iterdir()) == [path]


def test_tidying_spares_a_write_in_progress_and_the_users_own_files(path, tmp_path):
    with files.replacing(path) as file:
        file.write(b"slow")
        Storage()
        files.write_new(path.parent, "quick", ".txt", b"")
    assert path.read_text() == "slow"
    notes = write(tmp_path / "work" / ".writing-notes.txt", "mine")
    files.write_atomically(notes.with_name("run.gif"), b"")
    assert notes.exists()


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
