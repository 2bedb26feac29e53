"""Reading and writing the player's files so that no failure loses them or stops the game."""

from collections.abc import Callable, Hashable
from pathlib import Path
from typing import TypeVar

from .. import files, paths
from ..errors import InputError
from ..tables import TooNew
from ..words import sentence

Content = TypeVar("Content")

RETRY_INTERVAL = 2.0  # seconds


class Storage:
    """Nothing here raises. A write that fails waits to be tried again, and the trouble waits in `take_problems`."""

    def __init__(self) -> None:
        self._waiting: dict[Hashable, tuple[str, Callable[[], object]]] = {}
        self._problems: list[str] = []
        self._reported: set[str] = set()
        self._since_retry = 0.0  # seconds
        files.tidy_tree(paths.home())

    @property
    def unsaved(self) -> list[str]:
        """What quitting now would lose, in words."""
        return list(dict.fromkeys(sentence(what) for what, _ in self._waiting.values()))

    def take_problems(self) -> list[str]:
        problems, self._problems = self._problems, []
        return problems

    def read(self, path: Path, reader: Callable[[Path], Content]) -> Content | None:
        """A damaged file is moved out of the way. Any other that gives None is still there, and must be left alone."""
        try:
            return reader(path)
        except (TooNew, files.Unreadable) as error:
            if files.exists(path):
                self._report_once(f"{error}. It is left as it is.")
        except InputError as error:
            try:
                self._report_once(f"{error}. It is set aside as {files.set_aside(path).name}.")
            except OSError:
                self._report_once(f"{error}. It is left as it is.")
        return None

    def write(self, key: Hashable, what: str, writer: Callable[[], object]) -> bool:
        """Calls `writer`, in place of any that is waiting under `key`. `what` names the thing: "your settings"."""
        try:
            writer()
        except (OSError, InputError) as error:
            if sentence(what) not in self.unsaved:
                trouble = f"{sentence(what)} cannot be saved in {_folder_at_fault(error)}: {files.reason(error)}"
                self._problems.append(f"{trouble}. The game keeps trying.")
            self._waiting[key] = what, writer
            return False
        self._waiting.pop(key, None)
        return True

    def retry(self) -> None:
        for key in list(self._waiting):
            if waiting := self._waiting.get(key):  # one writer may finish another's work
                self.write(key, *waiting)

    def update(self, seconds: float) -> None:
        self._since_retry += seconds
        if self._since_retry >= RETRY_INTERVAL:
            self._since_retry = 0.0
            self.retry()

    def _report_once(self, problem: str) -> None:
        if problem not in self._reported:
            self._reported.add(problem)
            self._problems.append(problem)


def _folder_at_fault(error: Exception) -> Path:
    path = Path(getattr(error, "filename", None) or paths.home())
    return path.parent if path.name.startswith(files.PARTIAL) else path
