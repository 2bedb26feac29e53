"""A process that works for the editor, so that no search ever costs it a frame.

A job is a generator function. All that it yields but None is sent back, and a newer job replaces it at its next yield.
"""

import os
import pickle
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, Any, NamedTuple

from .. import files
from ..child import start_python

_NICENESS = 3  # the editor's frames come first


class Failed(NamedTuple):
    """The result of a job that raised an error."""

    words: str


class Worker:
    def __init__(self) -> None:
        self._results: SimpleQueue[bytes] = SimpleQueue()
        self._tag = 0  # of the last job
        self._process = start_python("-m", __name__)
        threading.Thread(target=_receive, args=(self._process.stdout, self._results), daemon=True).start()

    def start(self, tag: int, job: Callable[..., Iterator[object]], *arguments: object) -> None:
        assert self._process.stdin
        self._tag = tag
        try:
            _send(self._process.stdin, (tag, job, arguments))
        except OSError:
            self._results.put(b"")

    def results(self) -> Iterator[tuple[int, Any]]:
        """Those that have come since the last call, each with the tag of its job."""
        while not self._results.empty():
            message = self._results.get()
            yield pickle.loads(message) if message else (self._tag, Failed("it has stopped; open the level again"))

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        with suppress(OSError):
            assert self._process.stdin
            self._process.stdin.close()


def _send(stream: IO[bytes], message: object) -> None:
    content = pickle.dumps(message)
    stream.write(len(content).to_bytes(8) + content)
    stream.flush()


def _receive(stream: IO[bytes], queue: SimpleQueue[bytes]) -> None:
    """Until the other end closes, which an empty message marks."""
    with stream:
        while (size := int.from_bytes(stream.read(8))) and len(message := stream.read(size)) == size:
            queue.put(message)
    queue.put(b"")


def _serve() -> None:
    jobs: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_receive, args=(sys.stdin.buffer, jobs), daemon=True).start()
    while message := jobs.get():
        if not jobs.empty():
            continue
        tag, job, arguments = pickle.loads(message)
        try:
            for result in job(*arguments):
                if result is not None:
                    _send(sys.stdout.buffer, (tag, result))
                if not jobs.empty():
                    break
        except Exception as error:
            with suppress(OSError):
                files.write_report(error)
            _send(sys.stdout.buffer, (tag, Failed(str(error))))


if __name__ == "__main__":
    from . import worker  # so that `Failed` is pickled under a name that the editor knows

    if sys.platform != "win32":
        os.nice(_NICENESS)
    worker._serve()
