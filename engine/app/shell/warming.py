"""Getting every kernel ready before play: read from the cache, or else compiled in other processes, side by side.

Run as a module, this is one of those processes. It reads layers' names, prints each function as it is compiled, and
prints an empty line after each layer.
"""

import gc
import os
import re
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, suppress
from importlib import import_module
from typing import Any

from ... import paths

# Each layer, and those whose kernels it calls from Python, which it waits for so as not to compile them again.
# They start in this order, one to a core, so that the longest chain is never kept waiting.
LAYERS: dict[str, tuple[str, ...]] = dict.fromkeys(("physics", "arms", "sim", "view", "play", "control"), ())
LAYERS["bots"] = "physics", "sim", "play", "control"

_ENGINE = __package__.rsplit(".", 2)[0]
_COMPILED_FUNCTION = re.compile(r"^@(?:\w*kernel|helper|inlined|_function)", re.MULTILINE)
_LAST_WAIT = 5.0  # seconds
_OPTIMISING = 0.3  # of the work: it comes after a kernel's last function, and numba tells nothing of it until it ends


class _NotCached(BaseException):
    """Not an Exception, so that nothing between numba and `_load` takes it for its own."""


class Warming:
    """Works in the background from the moment that it is made."""

    def __init__(self, then: Callable[[], object]) -> None:
        """`then` is called last, in the background too."""
        self.compiling = False
        self._compiled: set[str] = set()
        self._total = 1
        self._done: dict[str, threading.Event] = {}  # by layer
        self._children: list[subprocess.Popen[str]] = []
        self._stopped = False
        self._error: Exception | None = None
        self._thread = threading.Thread(target=self._work, args=(then,), daemon=True)
        self._thread.start()

    @property
    def share(self) -> float:
        """Of the work, going by how many of the engine's functions and layers are done."""
        layers = sum(done.is_set() for done in self._done.values()) / max(len(self._done), 1)
        return (1 - _OPTIMISING) * min(len(self._compiled) / self._total, 1.0) + _OPTIMISING * layers

    def finished(self) -> bool:
        if self._error:
            raise self._error
        return not self._thread.is_alive() and not self._error

    def stop(self) -> None:
        self._stopped = True
        for child in self._children:
            child.kill()
        self._thread.join(_LAST_WAIT)  # Python must not shut down under numba

    def _work(self, then: Callable[[], object]) -> None:
        try:
            with _uncollected():
                missing = [layer for layer in LAYERS if not _load(layer)]
            if missing:
                self._compile(missing)
            # Whatever a process could not compile or store is compiled here.
            for layer in missing:
                if not self._stopped:
                    _warm_up(layer)
            if not self._stopped:
                with _uncollected():
                    then()
        except Exception as error:
            self._error = error

    def _compile(self, layers: list[str]) -> None:
        self.compiling = True
        sources = (path.read_text(encoding="utf-8") for path in paths.ENGINE.rglob("*.py"))
        self._total = sum(len(_COMPILED_FUNCTION.findall(source)) for source in sources) or 1
        self._done = {layer: threading.Event() for layer in layers}

        # A process takes one layer after another, since it need not compile again the helpers that they share.
        waiting, processes = deque(layers), min(os.cpu_count() or 1, len(layers))
        with ThreadPoolExecutor(processes) as pool:
            list(pool.map(self._take_layers, [waiting] * processes))

    def _take_layers(self, waiting: deque[str]) -> None:
        child = None
        with suppress(IndexError):  # none is waiting
            while True:
                layer = waiting.popleft()
                for needed in set(LAYERS[layer]) & set(self._done):
                    self._done[needed].wait()
                try:
                    with suppress(OSError):
                        if not self._stopped:
                            child = child or self._start_child()
                            self._compile_in(child, layer)
                finally:
                    self._done[layer].set()
        if child:
            with suppress(OSError):
                child.communicate()

    def _compile_in(self, child: subprocess.Popen[str], layer: str) -> None:
        assert child.stdin and child.stdout
        print(layer, file=child.stdin, flush=True)
        while name := child.stdout.readline().strip():
            self._compiled.add(name)

    def _start_child(self) -> subprocess.Popen[str]:
        from ...jit import install_folder

        # The child must find this very package, and use this process's cache even where that is a temporary folder.
        environment = os.environ | {
            "PYTHONPATH": os.pathsep.join(sys.path),
            "ELBOW_ROOM_KERNELS": str(install_folder()),
        }
        child = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=environment,
            text=True,
            errors="replace",
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._children.append(child)
        return child


@contextmanager
def _uncollected() -> Iterator[None]:
    """What is loaded lasts for good. Searching it for garbage would slow the start, and later cost whole frames."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def _warm_up(layer: str) -> None:
    import_module(f"{_ENGINE}.{layer}.warm_up").warm_up()


def _load(layer: str) -> bool:
    """Reads a layer's kernels from the cache. Gives up as soon as one would have to be compiled."""

    def give_up(function: Any) -> None:
        raise _NotCached

    try:
        with _on_compiling(give_up):
            _warm_up(layer)
    except _NotCached:
        return False
    return True


def _on_compiling(tell: Callable[[Any], None]) -> AbstractContextManager[Any]:
    """Calls `tell` with each of the engine's functions as numba starts on it."""
    from numba.core import event

    class Listener(event.Listener):
        def on_start(self, happening: Any) -> None:
            function = happening.data["dispatcher"].py_func
            if (function.__module__ or "").startswith(f"{_ENGINE}."):
                tell(function)

        def on_end(self, happening: Any) -> None:
            pass

    return event.install_listener("numba:compile", Listener())


if __name__ == "__main__":
    gc.disable()  # compiling makes millions of objects, and this process is soon over
    with _on_compiling(lambda f: print(f"{f.__module__.removeprefix(f'{_ENGINE}.')}.{f.__name__}", flush=True)):
        for line in sys.stdin:
            _warm_up(line.strip())
            print(flush=True)
    os._exit(0)  # all is on disk, and taking those objects apart takes long
