"""The game as pip installs it, and its cache of compiled kernels in the worst circumstances.

Each install borrows this environment's libraries. Building one fetches setuptools, as pip always does.
"""

import json
import os
import re
import shutil
import site
import subprocess
import sys
import venv
from importlib.metadata import PathDistribution
from pathlib import Path

import pytest
from sample_runs import ROOT

from engine.app.menus.guide import PAGES
from engine.play.catalogue import shipped_levels

pytestmark = pytest.mark.slow

FK = "fk", "learm", "10", "20", "30", "40", "50", "--json"  # it needs few kernels
API = "from elbow_room.engine.arms import load_arm; arm = load_arm('six-axis'); print(arm.fk(arm.home).shape)"


def output(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=600, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


class Install:
    def __init__(self, folder, requirement):
        self.folder, self.cache, self.elsewhere = folder, folder / "cache", folder / "some folder é"
        self.elsewhere.mkdir()
        venv.create(folder / "venv", symlinks=os.name != "nt")
        scripts = folder / "venv" / ("Scripts" if os.name == "nt" else "bin")
        self.python, self.command = shutil.which("python", path=scripts), scripts / "elbow-room"
        self.site = Path(output(self.python, "-c", "import sysconfig; print(sysconfig.get_path('purelib'))").strip())
        output(sys.executable, "-m", "pip", "--python", self.python, "install", "--no-deps", requirement)
        self.added = sorted(path.name for path in self.site.iterdir())
        self.package = self.site / "elbow_room"
        (self.site / "borrowed.pth").write_text("\n".join(site.getsitepackages()), encoding="utf-8")

    def settings(self, cache=None):
        environment = os.environ | {"ELBOW_ROOM_CACHE": str(cache or self.cache), "SDL_VIDEODRIVER": "dummy"}
        return {"cwd": self.elsewhere, "env": {k: v for k, v in environment.items() if k != "PYTHONPATH"}}

    def game(self, *words, cache=None):
        return json.loads(output(self.command, *words, **self.settings(cache)))


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A repository of the project as it is now, with the litter that use leaves in a working folder."""
    folder = tmp_path_factory.mktemp("source")
    shutil.copytree(
        ROOT, folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".*", "build", "*.egg-info", "venv")
    )
    shutil.copy(ROOT / ".gitignore", folder)
    (folder / "engine" / "__pycache__").mkdir(exist_ok=True)
    (folder / "engine" / "__pycache__" / "kernel.nbi").touch()
    for words in (["init"], ["add", "."], ["-c", "user.name=Test", "-c", "user.email=", "commit", "-m", "Everything"]):
        output("git", *words, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def wheel(source, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    output(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, source)
    return Install(folder, *folder.glob("*.whl"))


@pytest.fixture(scope="module")
def from_git(source, tmp_path_factory):
    return Install(tmp_path_factory.mktemp("git"), f"git+{source.as_uri()}")


@pytest.fixture(params=["wheel", "from_git"])
def install(request):
    return request.getfixturevalue(request.param)


def test_an_install_adds_one_name_and_holds_all_that_the_game_needs_and_no_more(install):
    package, metadata = install.added
    distribution = PathDistribution(install.site / metadata)
    assert package == "elbow_room" and metadata.endswith(".dist-info")
    shipped = {Path(*path.parts[1:]) for path in distribution.files if path.parts[0] == package}
    shipped = {path for path in shipped if path.suffix != ".pyc"}  # pip's own doing
    needed = [*ROOT.glob("engine/**/*.py"), *ROOT.glob("assets/**/*.*"), *ROOT.glob("levels/**/*.*")]
    assert {path.relative_to(ROOT) for path in needed} | {
        Path(os.path.normpath(f"docs/{page}")) for page in PAGES.values()
    } <= shipped
    assert {path.suffix for path in shipped} <= {".py", ".toml", ".macro", ".route", ".replay", ".md"}
    assert any(requirement.startswith("pygame-ce") for requirement in distribution.requires)


def test_the_command_and_the_api_work_from_any_folder(install):
    levels = install.game("levels", "--json")
    assert [level["id"] for level in levels] == [entry.id for entry in shipped_levels()]
    assert all(Path(level["proof"]).is_file() and install.package in Path(level["proof"]).parents for level in levels)
    assert output(install.python, "-c", API, **install.settings()) == "(4, 4)\n"
    assert not list(install.elsewhere.iterdir())


def test_two_windows_that_start_at_once_with_no_cache_both_play(wheel, tmp_path):
    proof = wheel.game("levels", "--json")[0]["proof"]
    command = [wheel.command, "timedemo", proof, "--size", "320x180", "--json"]
    copies = [subprocess.Popen(command, stdout=subprocess.PIPE, **wheel.settings(tmp_path)) for _ in range(2)]
    assert all(json.loads(copy.communicate(timeout=600)[0])["frames"] > 0 for copy in copies)
    compiled = stamps(tmp_path)
    assert wheel.game("verify", proof, "--json", cache=tmp_path)[0]["ok"]
    assert compiled and stamps(tmp_path) == compiled


def stamps(cache):
    return {path: path.stat().st_mtime_ns for path in cache.rglob("*.nb?")}


def test_an_edited_callee_in_another_file_takes_effect_and_its_old_code_is_dropped(wheel):
    before, callee = wheel.game(*FK), wheel.package / "engine" / "maths" / "trig.py"
    original, old = callee.read_bytes(), set(stamps(wheel.cache))
    edit = b"\n_plain = sincos\n\n@helper\ndef sincos(angle):\n    return _plain(0.5 * angle)\n"
    chain = "from elbow_room.engine.arms import load_arm; print(load_arm('learm').fk([1, 1, 1, 1, 1]).tolist())"
    poses = [output(wheel.python, "-c", chain, **wheel.settings())]
    try:
        callee.write_bytes(original + edit)
        poses.append(output(wheel.python, "-c", chain, **wheel.settings()))
        fresh = output(wheel.python, "-c", chain, **wheel.settings(wheel.folder / "fresh"))
    finally:
        callee.write_bytes(original)
    assert poses[0] != poses[1] == fresh
    assert old - set(stamps(wheel.cache))
    assert wheel.game(*FK) == before


def scrambled(content):
    """The middle of a kernel's file is machine code, which still unpickles."""
    start = content.find(b"\x7fELF") + 100
    return content[:start] + b"\xff" * 2000 + content[start + 2000 :]


@pytest.mark.parametrize(
    ("pattern", "damage"),
    [("*.nbi", lambda content: b""), ("*.nbc", lambda content: content[:999]), ("*.nbc", scrambled)],
    ids=["empty index", "cut code", "scrambled code"],
)
def test_a_damaged_cache_file_is_made_again(wheel, pattern, damage):
    before = wheel.game(*FK)
    for path in wheel.cache.rglob(pattern):
        path.write_bytes(damage(path.read_bytes()))
    assert wheel.game(*FK) == before
    mended = stamps(wheel.cache)
    assert wheel.game(*FK) == before and stamps(wheel.cache) == mended


@pytest.mark.skipif(os.name == "nt", reason="Windows has no limit on the size of a process's files")
def test_a_disk_too_full_for_the_cache_does_not_stop_it(wheel, tmp_path):
    limited = output("sh", "-c", 'ulimit -f 1 && exec "$@"', "sh", wheel.command, *FK, **wheel.settings(tmp_path))
    assert json.loads(limited) == wheel.game(*FK)


@pytest.mark.skipif(sys.platform != "linux", reason="it changes user as Linux does")
def test_a_read_only_install_runs_for_a_user_with_no_home(from_git):
    stranger, environment = [], {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy", "HOME": "/nonexistent"}
    if os.getuid() == 0:  # become a user with no name, who may read root's Python but write nothing of root's
        reads = "--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search"
        stranger = [shutil.which("setpriv"), "--reuid=54321", "--regid=54321", "--clear-groups", *reads]
        if not stranger[0] or subprocess.run([*stranger, "true"], capture_output=True).returncode:
            pytest.skip("root cannot change to another user here")
        del environment["HOME"]
    from_git.elsewhere.chmod(0o777)
    proof = from_git.game("levels", "--json")[0]["proof"]
    output("chmod", "-R", "a-w", from_git.site)
    try:
        command = *stranger, from_git.command, "timedemo", proof, "--size", "320x180", "--json"
        assert json.loads(output(*command, env=environment, cwd=from_git.elsewhere))["frames"] > 0
    finally:
        output("chmod", "-R", "u+w", from_git.site)
    assert not list(from_git.elsewhere.iterdir())


@pytest.mark.skipif(sys.version_info >= (3, 14), reason="that numba has no wheels for this Python")
def test_the_oldest_numba_that_is_allowed_gives_the_same_bits(tmp_path):
    """The game extends numba's own classes, and Intel Macs can have no newer one."""
    oldest = re.search(r"^numba>=([\d.]+)", (ROOT / "requirements.txt").read_text(encoding="utf-8"), re.MULTILINE)[1]
    output(sys.executable, "-m", "pip", "install", "--target", tmp_path / "old", f"numba=={oldest}.*")
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "old"), "ELBOW_ROOM_CACHE": str(tmp_path / "cache")}
    assert ": ok." in output(sys.executable, ROOT / "game.py", "verify", shipped_levels()[0].proof, env=environment)
