import json
from typing import NamedTuple

import pytest
from sample_runs import DROP, won_replay, write

from engine.cli import main


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    def refusal(self):
        """The one line that bad input gets."""
        assert self.status == 2, self
        [line] = self.err.splitlines()
        return line


@pytest.fixture
def game(capsys):
    """Runs a command line in this process."""
    return lambda *words: Ran(main([str(word) for word in words]), *capsys.readouterr())


@pytest.fixture
def opened(monkeypatch):
    """Lets a command open its window, with no display, for one picture. Lists the screens that were reached."""
    from engine.app.shell.loop import App

    screens = []

    def glance(app):
        while type(app.screen).__name__ == "LoadingScreen":
            app.frame(0.01)
        app.frame(0.01)
        screens.append(type(app.screen).__name__)

    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setattr(App, "run", glance)
    return screens


@pytest.fixture
def level(tmp_path):
    return write(tmp_path / "drop.toml", DROP)


@pytest.fixture
def replay(tmp_path):
    return write(tmp_path / "drop.replay", won_replay().to_bytes())
