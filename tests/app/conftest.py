import pytest
from app.headless import player_at_title, write_level
from app.student import Student


@pytest.fixture
def newcomer(monkeypatch):
    """At the title, with no display."""
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    with player_at_title() as player:
        yield player


@pytest.fixture
def trial(tmp_path):
    return write_level(tmp_path / "trial.toml")


@pytest.fixture
def driver(newcomer, trial):
    """In the trial level, before the clock has started."""
    newcomer.drop(trial)
    assert newcomer.at == "Play"
    return newcomer


@pytest.fixture
def student(newcomer):
    return Student(newcomer)
