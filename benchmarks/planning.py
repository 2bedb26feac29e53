"""The longest tick of a run, which is one that plans: a macro's errand or throw, or a throw aimed by keys."""

from collections.abc import Iterator
from statistics import median
from time import process_time

from engine.arms.arm_file import shipped_arms
from engine.control.actions import Action, Input
from engine.macros.macro_file import as_macro
from engine.macros.program import ProgramRun
from engine.play.level import Level

from .autopilot import UNSEEN
from .layouts import layout
from .timing import duration, print_table

LAYOUTS = 30
AIMING = Action.THROW, *(Action.THROW | key for key in (Action.LEFT, Action.FORWARD, Action.BACK)), Action(0)


def program(level: Level, *steps: str) -> ProgramRun:
    tables = [{"do": "grab"}, *({"do": step, "zone": "zone"} for step in steps)]
    return ProgramRun(level, as_macro({"format": 1, "name": "Errand", "steps": tables}))


def aiming(held: ProgramRun) -> Iterator[None]:
    """Holds the throw key, moves the aim about for a second each way, and lets go."""
    for keys in AIMING:
        for _ in range(120):
            held.run.step(held.command_source.command(Input(keys)))
            yield


def longest(ticks: Iterator[None]) -> float:
    began, worst = process_time(), 0.0
    for _ in ticks:
        worst, began = max(worst, process_time() - began), process_time()
    return max(worst, process_time() - began)


def row(model: str) -> list[str]:
    placing, throwing, aimed = times = [], [], []
    for seed in range(UNSEEN - 1, UNSEEN + LAYOUTS):
        placing.append(longest(program(layout(model, "stack", seed), "place").ticks()))
        throwing.append(longest(program(level := layout(model, "toss", seed), "throw").ticks()))
        (held := program(level)).finish()
        aimed.append(longest(aiming(held)))
    return [model, *(f"{duration(median(each[1:]))} ({duration(max(each[1:]))})" for each in times)]  # the first loads


def main() -> None:
    title = f"A run's longest tick, in CPU time: the median of {LAYOUTS} random layouts, and the worst"
    print_table(title, ("Arm", "Macro: grab, place", "Macro: grab, throw", "Aiming by keys"), map(row, shipped_arms()))


if __name__ == "__main__":
    main()
