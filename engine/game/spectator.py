"""The link to a window that watches a Game.

The window is a process of its own, so it stays alive while the program thinks or waits at a prompt, and after it ends.
It is sent the level and then each Command, from which it runs the same simulation.
"""

import pickle
import time
from contextlib import suppress
from typing import IO, cast

from ..child import start_python
from ..errors import Refusal
from ..play.run import Run
from ..sim.clock import TICK
from ..sim.command import Command

_LAUNCH = f"from {__name__.rsplit('.', 2)[0]}.app.launch import spectate; spectate()"
_MOST_LAG = 0.1  # seconds of the program's own delay that it may catch up


class Spectator:
    def __init__(self) -> None:
        """Waits until the window is ready. Raises Refusal if it cannot open."""
        self._window = start_python("-c", _LAUNCH, quiet=False)
        self._pipe, self._due = cast(IO[bytes], self._window.stdin), 0.0
        with cast(IO[bytes], self._window.stdout) as replies:
            reply = replies.readline().decode(errors="replace")
        if reply.strip() or not reply:  # an empty line means ready
            self.close()
            raise Refusal(reply.strip() or "the window was closed before the game began")

    def __bool__(self) -> bool:
        """False once the window has been closed."""
        return not self._pipe.closed

    def begin(self, run: Run) -> None:
        """Show this run from now on."""
        self._send((run.level.source, run.commands))

    def show(self, command: Command) -> None:
        """One more tick. It returns when that is due in real time."""
        self._send(command)
        now = time.perf_counter()
        self._due = max(self._due, now - _MOST_LAG) + TICK
        time.sleep(max(self._due - now, 0.0))

    def close(self) -> None:
        self._window.terminate()
        self._window.wait()
        with suppress(OSError):
            self._pipe.close()

    def _send(self, message: object) -> None:
        try:
            if self:
                pickle.dump(message, self._pipe)
                self._pipe.flush()
        except OSError:  # the window has gone, and the game goes on without it
            self.close()
