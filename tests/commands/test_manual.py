"""The manual, followed as a reader would. test_authors_guide.py follows the commands of docs/levels.md."""

import doctest
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from importlib import import_module

import pytest
from sample_runs import ROOT, write

from engine import tables
from engine.arms.arm_file import ArmFile
from engine.arms.look_file import LookFile
from engine.commands import prove
from engine.play.catalogue import shipped_levels
from engine.play.level_file import LevelFile

PAGES = {path.name: path for path in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))}
TEXTS = {name: path.read_text(encoding="utf-8") for name, path in PAGES.items()}
GAME = re.compile(r"^(?:python game.py|elbow-room) (.*)", re.MULTILINE)
SCREENS = {"play": "PlayScreen", "lab": "LabScreen", "watch": "WatchScreen"}
# A whole file of each kind, into which a page's loose lines of TOML are put.
WHOLES = {
    LookFile: "assets/looks/desk.toml",
    LevelFile: "levels/learm/first-lift.toml",
    ArmFile: "docs/examples/crane.toml",
}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", TEXTS[page], re.DOTALL | re.MULTILINE)


def pages_with(language):
    return pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, language)])


def saved_files(page, folder):
    """Each whole level, macro or arm on a page, saved under its name."""
    named = [(tomllib.loads(text).get("name"), text) for text in blocks(page, "toml")]
    return [write(folder / f"{name.lower()}.toml", text) for name, text in named if name]


@pytest.fixture
def clone(tmp_path, monkeypatch):
    """The working folder, with copies of the files that examples name."""
    for folder in ("levels/learm", "levels/factory", "docs/examples"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pages_with("pycon")
def test_python_sessions_print_what_the_page_says(page, clone):
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, page, None, 0)
    failed, tried = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(examples)
    assert tried and not failed


@pages_with("python")
def test_python_examples_print_or_save_something(page, clone, capsys):
    for code in blocks(page, "python"):
        exec(code, {})
        assert capsys.readouterr().out or list(clone.glob("*.png"))


@pages_with("toml")
def test_toml_examples_are_sound(page, game, clone):
    for path in saved_files(page, clone):
        assert game("check", path, "--json").json[0]["problems"] == []
    for lines in (table for table in map(tomllib.loads, blocks(page, "toml")) if "name" not in table):
        schema = next(schema for schema in WHOLES if set(lines) <= set(schema.__struct_fields__))
        assert tables.convert(tables.read_table(ROOT / WHOLES[schema]) | lines, schema, page)


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, marks=[pytest.mark.slow] * (page == "arcade.md"))  # which plays a whole game
        for page in PAGES
        if GAME.search(TEXTS[page]) and page != "levels.md"
    ],
)
def test_commands_succeed(page, game, opened, clone, monkeypatch):
    saved_files(page, clone)
    monkeypatch.setattr(prove, "shipped_levels", lambda: shipped_levels()[:1])  # all of them would take minutes
    for line in GAME.findall(TEXTS[page]):
        words = shlex.split(line, comments=True)
        ran = game(*words, *["--dry-run", "--tries", "1"] * (words[0] == "prove"))
        assert (ran.status, ran.err) == (0, ""), line
        assert words[0] not in SCREENS or opened.pop() == ("GameScreen" if "rush-hour" in words else SCREENS[words[0]])


def test_the_sorting_macro_wins_a_level(game, clone):
    sort = saved_files("macros.md", clone)[1]
    assert game("run", "first-lift", sort, "--json").json["won"]


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_to_files_and_headings(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", TEXTS[page]):
        path = PAGES[page].parent / target if target else PAGES[page]
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", TEXTS[path.name].lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES)
def test_the_source_files_and_modules_that_it_names_exist(page):
    sources = [path.as_posix() for top in ("engine", "tests", "benchmarks") for path in (ROOT / top).rglob("*.py")]
    for name in re.findall(r"`([\w/]+\.py)`", TEXTS[page]):
        assert (ROOT / name).exists() or any(source.endswith(f"/{name}") for source in sources), name
    for module in re.findall(r"python -m ((?:benchmarks|docs)\.\w+)", TEXTS[page]):
        assert callable(import_module(module).main)


def test_the_way_from_a_key_to_a_pixel_names_real_calls():
    calls = re.findall(r"`([A-Z]\w+)\.(\w+)` (?:\| |\()`([\w/]+)\.py`", TEXTS["architecture.md"])
    assert len(calls) >= 6
    for owner, method, file in calls:
        assert hasattr(getattr(import_module(f"engine.{file.replace('/', '.')}"), owner), method)


def test_the_architecture_page_explains_every_requirement():
    packages = re.findall(r"^[\w-]+", (ROOT / "requirements.txt").read_text(encoding="utf-8"), re.MULTILINE)
    assert [package for package in packages if f"`{package}`" not in TEXTS["architecture.md"]] == []


@pytest.mark.slow
def test_the_pictures_can_be_made_again(tmp_path, monkeypatch):
    pictures = import_module("docs.pictures")
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setattr(pictures, "FOLDER", tmp_path / "pictures")
    pictures.main()
    assert {path.name for path in pictures.FOLDER.iterdir()} == {
        path.name for path in (ROOT / "docs/pictures").iterdir()
    }


def test_every_benchmark_can_be_named():
    chooser = import_module("benchmarks.__main__")
    modules = {path.stem: import_module(f"benchmarks.{path.stem}") for path in (ROOT / "benchmarks").glob("[!_]*.py")}
    scripts = {name for name, module in modules.items() if hasattr(module, "main")}
    assert scripts == {*chooser.NAMES, *chooser.APART}


@pytest.mark.slow
@pytest.mark.parametrize("command", ["autopilot 1", "blocks", "scene"])
def test_a_benchmark_prints_its_table(command):
    words = [sys.executable, "-m", *f"benchmarks.{command}".split()]
    assert "|" in subprocess.run(words, cwd=ROOT, capture_output=True, text=True, check=True).stdout
