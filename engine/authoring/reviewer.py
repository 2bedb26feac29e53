"""What is known of a draft so far. It keeps a worker busy with the newest version, and gathers what comes back."""

from ..arms.arm_file import ArmFile
from ..maths.vector import Array
from .draft import LevelDraft, Version
from .reviewing import Attempt, Checked, Ranges, Remark, named_in, review
from .table_paths import Table
from .worker import Failed, Worker

_LOOKS = "name", "brief", "medals", "par", "palette", "camera"  # a change to these leaves all that is known standing


class Reviewer:
    def __init__(self, draft: LevelDraft) -> None:
        self._draft, self._worker = draft, Worker()
        self._remarks: list[Remark] | None = None
        self.ranges: list[Array] = []
        self.attempt: Attempt | None = None  # of the present version only
        self.trouble = ""  # that stopped the worker
        self._asked: Version | Table | None = None
        self._tag = self._answered = self._oldest = 0  # of jobs: the last, the last checked, the first that is of use
        self._counts: dict[str, int] = {}

    @property
    def remarks(self) -> list[Remark] | None:
        """None until there are any to trust. After a small edit they are the last version's for a moment."""
        version = self._draft.content
        return [Remark(version.fault, True, named_in(version.fault, version.table))] if version.fault else self._remarks

    @property
    def caught_up(self) -> bool:
        return self._answered == self._tag

    def ask_about(self, table: Table, arms: tuple[ArmFile, ...]) -> None:
        """Only checks a table, which is where a drag has got to. Call it when `caught_up`."""
        self._ask(table, table, arms, thorough=False)

    def update(self, dragging: bool) -> bool:
        """True if there is news."""
        version, news = self._draft.content, False
        if not dragging and self._asked is not version:
            asked, self._asked = self._asked, version
            if not (isinstance(asked, Version) and _played(asked) == _played(version)):
                self._ask(version, version.sound, version.source.arms, thorough=True)
        for tag, result in self._worker.results():
            news, self._answered = True, max(self._answered, tag)
            match result:
                case Checked(remarks) if tag >= self._oldest:
                    self._remarks = remarks
                case Ranges(outlines):
                    self.ranges = outlines
                case Attempt() if tag == self._tag:
                    self.attempt = result
                case Failed(words) if tag == self._tag:
                    self.trouble = words
        return news

    def close(self) -> None:
        self._worker.close()

    def _ask(self, asked: Version | Table, table: Table, arms: tuple[ArmFile, ...], thorough: bool) -> None:
        self._asked, self._tag, self.attempt, self.trouble = asked, self._tag + 1, None, ""
        counts = {kind: len(items) for kind, items in table.items() if isinstance(items, list)}
        if counts != self._counts:  # things have new numbers
            self._counts, self._remarks, self._oldest = counts, None, self._tag
        self._worker.start(self._tag, review, table, arms, thorough)


def _played(version: Version) -> object:
    return {name: value for name, value in version.sound.items() if name not in _LOOKS}, version.source.arms
