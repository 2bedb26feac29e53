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
from enum import IntEnum
from importlib import import_module
from itertools import dropwhile
from typing import Any, NamedTuple

from ... import paths


class Stage(IntEnum):
    """How much is ready. A first start shows each screen as soon as its own stage is, and the rest goes on behind."""

    NOTHING = 0
    MENUS = 1
    PLAY = 2
    TOYS = 3  # and ways to fail


class Layer(NamedTuple):
    stage: Stage
    after: tuple[str, ...] = ()  # those whose kernels it runs, which it waits for so as not to compile them again


# By package; "play.toys" is that package's `warm_up_toys`. They start in this order, one to a core, so within a stage
# the longest come first.
LAYERS = {
    "arms": Layer(Stage.MENUS),
    "view": Layer(Stage.MENUS),
    "physics": Layer(Stage.PLAY),
    "sim": Layer(Stage.PLAY),
    "control": Layer(Stage.PLAY),
    "play": Layer(Stage.PLAY),
    "play.referee": Layer(Stage.PLAY),
    "play.toys": Layer(Stage.TOYS, ("physics",)),
    "bots": Layer(Stage.PLAY, ("physics", "sim", "control", "play", "play.referee")),
}

_ENGINE = __package__.rsplit(".", 2)[0]
_COMPILED_FUNCTION = re.compile(r"^@(?:\w*kernel|helper|inlined|_function)", re.MULTILINE)
_FUNCTIONS = {Stage.MENUS: 0.3, Stage.PLAY: 0.9, Stage.TOYS: 1.0}  # about this share of them all are needed by then
_LAST_WAIT = 5.0  # seconds
_OPTIMISING = 0.3  # of the work: it comes after a kernel's last function, and numba tells nothing of it until it ends


class _NotCached(BaseException):
    """Not an Exception, so that nothing between numba and `_load` takes it for its own."""


class Warming:
    """Works in the background from the moment that it is made."""

    def __init__(self, then: Callable[[], object]) -> None:
        """`then` is called in the background too, once the menus' kernels are ready."""
        self.compiling = False
        self._stage = Stage.NOTHING
        self._compiled: set[bytes] = set()
        self._total = 1
        self._done: dict[str, threading.Event] = {}  # by layer
        self._children: list[subprocess.Popen[bytes]] = []
        self._stopped = False
        self._error: Exception | None = None
        self._thread = threading.Thread(target=self._work, args=(then,), daemon=True)
        self._thread.start()

    def share(self, stage: Stage) -> float:
        """Of the work up to a stage, going by how many functions and layers are done."""
        done = [event.is_set() for layer, event in self._done.items() if LAYERS[layer].stage <= stage]
        functions = min(len(self._compiled) / (self._total * _FUNCTIONS[stage]), 1.0)
        return (1 - _OPTIMISING) * functions + _OPTIMISING * sum(done) / max(len(done), 1)

    def has_reached(self, stage: Stage) -> bool:
        if self._error:
            raise self._error
        return self._stage >= stage

    def stop(self) -> None:
        self._stopped = True
        for child in self._children:
            child.kill()
        self._thread.join(_LAST_WAIT)  # Python must not shut down under numba

    def _work(self, then: Callable[[], object]) -> None:
        try:
            with _uncollected():
                missing = list(dropwhile(_load, LAYERS))
            with ThreadPoolExecutor(os.cpu_count() or 1) as pool:
                if missing:
                    self._compile(missing, pool)
                for stage in (Stage.MENUS, Stage.PLAY, Stage.TOYS):
                    self._take_in([layer for layer in missing if LAYERS[layer].stage is stage])
                    if stage is Stage.MENUS and not self._stopped:
                        with _uncollected():
                            then()
                    self._stage = stage if missing else Stage.TOYS
        except Exception as error:
            self._error = error

    def _take_in(self, layers: list[str]) -> None:
        """Loads each layer once all have been compiled. What a process could not compile or store is compiled here."""
        for layer in layers:
            self._done[layer].wait()
        for layer in layers:
            if not self._stopped:
                with _uncollected():
                    _warm_up(layer)

    def _compile(self, layers: list[str], pool: ThreadPoolExecutor) -> None:
        self.compiling = True
        sources = (path.read_text(encoding="utf-8") for path in paths.ENGINE.rglob("*.py"))
        self._total = sum(len(_COMPILED_FUNCTION.findall(source)) for source in sources) or 1
        self._done = {layer: threading.Event() for layer in layers}

        # A process takes one layer after another, since it need not compile again the helpers that they share.
        waiting = deque(layers)
        for _ in range(min(os.cpu_count() or 1, len(layers))):
            pool.submit(self._take_layers, waiting)

    def _take_layers(self, waiting: deque[str]) -> None:
        child = None
        with suppress(IndexError):  # none is waiting
            while True:
                layer = waiting.popleft()
                for needed in set(LAYERS[layer].after) & set(self._done):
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

    def _compile_in(self, child: subprocess.Popen[bytes], layer: str) -> None:
        assert child.stdin and child.stdout
        child.stdin.write(f"{layer}\n".encode())
        child.stdin.flush()
        while name := child.stdout.readline().strip():
            self._compiled.add(name)

    def _start_child(self) -> subprocess.Popen[bytes]:
        from ...child import start_python  # it brings in numba, which the first frame does without

        child = start_python("-m", __name__)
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
    package, *part = layer.split(".")
    getattr(import_module(f"{_ENGINE}.{package}.warm_up"), "_".join(["warm_up", *part]))()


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
