import os

import pytest
from hypothesis import settings

os.environ.setdefault("SDL_AUDIODRIVER", "dummy")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Each test has a user's folder of its own."""
    monkeypatch.setenv("ELBOW_ROOM_HOME", str(tmp_path / "home"))
    return tmp_path / "home"
