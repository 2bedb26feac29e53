"""Block physics beside tuned Box3D, Rapier and MuJoCo, and how its cost grows: `python -m benchmarks.blocks`."""

from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from time import process_time
from typing import Any

import numpy as np

from engine.maths.vector import Array
from engine.physics.bodies import DRIVEN, FIXED, LOOSE
from engine.physics.world import Material

from .block_engines import MATERIAL, Box3D, Engine, MuJoCo, Ours, Rapier
from .block_scenes import (
    TICK,
    balls,
    boxes,
    deepest_overlap,
    hinged,
    join,
    on_a_slope,
    pile,
    pyramid,
    seesaw,
    tower,
    volley,
)
from .timing import Timing, print_table, side_by_side, speed_up

Engines = dict[str, Callable[[Array], Engine]]

PEERS = {"robox3d": Box3D, "rapier3d": Rapier, "mujoco": MuJoCo}  # by the package that each is in
STACKS: dict[str, Callable[[], Array]] = {"Tower of 20": partial(tower, 20), "Pyramid of 55": pyramid}
PILES: dict[str, Callable[[], Array]] = {"Pile of 200": pile, "Pile of 2,000": partial(pile, 2000)}
LARGEST = "Pile of 2,000"  # only its first second is timed, and MuJoCo sits it out
TIMED_SECONDS = 5


def from_the_start(engine: Engine, seconds: float) -> None:
    engine.reset()
    engine.run(round(seconds / TICK))


def watch(engine: Engine, seconds: float, every: int, measure: Callable[[Array], Any]) -> list[Any]:
    """A measure of the bodies, taken every few ticks."""
    measures = []
    for _ in range(round(seconds / TICK / every)):
        engine.run(every)
        measures.append(measure(engine.bodies()))
    return measures


def millimetres(metres: float) -> str:
    return f"{1000 * metres:.2f} mm"


def quality(make: Callable[[Array], Engine]) -> dict[str, str]:
    figures = {}
    for name, scene in STACKS.items():
        engine = make(scene())
        places = np.array(watch(engine, 60, 12, lambda bodies: bodies["position"].copy()))
        sideways = np.linalg.norm((places - engine.start["position"])[..., :2], axis=2).max()
        figures[f"{name}: sideways drift in 60 s"] = millimetres(sideways)
        figures[f"{name}: overlap at rest"] = millimetres(deepest_overlap(engine.bodies()))
    for name, scene in PILES.items():
        if name != LARGEST or make is not MuJoCo:
            engine = make(scene())
            figures[f"{name}: overlap at impact"] = millimetres(max(watch(engine, 1, 1, deepest_overlap)))
            engine.run(round((TIMED_SECONDS - 1) / TICK))
            figures[f"{name}: overlap at rest"] = millimetres(deepest_overlap(engine.bodies()))
    engine = make(volley())
    from_the_start(engine, 0.5)
    figures["Cubes of 40 at 10 m/s through a 10 mm wall"] = str((engine.bodies()["position"][:, 0] > 0).sum())
    return figures


def compare_speed(engines: Engines) -> None:
    Ours(pile()).run(60)  # compiles
    rows = []
    for name, scene in (STACKS | PILES).items():
        seconds = 1 if name == LARGEST else TIMED_SECONDS
        entered = {label: make for label, make in engines.items() if name != LARGEST or make is not MuJoCo}
        rounds: dict[str, list[float]] = {label: [] for label in entered}
        for _ in range(7):
            for label, make in entered.items():
                engine, start = make(scene()), process_time()  # building a scene is not timed
                engine.run(round(seconds / TICK))
                rounds[label].append((process_time() - start) / seconds)
        timings = {label: Timing(tuple(times)) for label, times in rounds.items()}
        ours, *peers = timings.values()
        ratio = speed_up(ours, min(peers, key=lambda peer: peer.median)) if peers else ""
        rows.append([name, *(timings.get(label, "") for label in engines), ratio])
    print_table("Blocks: a simulated second, sleep off", ["Scene", *engines, "Speed-up on the fastest"], rows)


def compare_quality(engines: Engines) -> None:
    figures = [quality(make) for make in engines.values()]
    rows = [[name, *(column.get(name, "") for column in figures)] for name in figures[0]]
    print_table("Blocks: quality", ["Measure", *engines], rows)


def compare_toys() -> None:
    """How far apart the two engines take each body, against how far it goes."""
    rod = hinged(boxes((0.15, 0, 0.5), (0.3, 0.01, 0.01)), (0.0, 0.0, 0.5))
    bat = hinged(boxes((0.1, 0, 0.21), (0.2, 0.02, 0.02)), (0.0, 0.0, 0.21))
    scenes = {
        "A ball on a 12° slope": (on_a_slope(balls((0, 0, 0)), 12), 1.0),
        "A ball skids, then rolls": (balls((0, 0, 0.025), velocity=(1.0, 0, 0)), 2.0),
        "A rod swings from level": (rod, 3.0),
        "A pendulum strikes a ball": (join(bat, balls((-0.035, 0, 0.025))), 1.0),
        "A ball rolls off a seesaw": (seesaw(balls((0.05, 0, 0.085))), 1.5),
        "A seesaw throws a cube": (seesaw(boxes([(-0.17, 0, 0.085), (0.17, 0, 0.3)], mass=(1, 5)), limits=(0, 1)), 0.5),
    }
    rows = []
    for name, (bodies, seconds) in scenes.items():
        ours, theirs = (
            np.array(watch(engine, seconds, 1, lambda now: now["position"].copy()))
            for engine in (Ours(bodies), MuJoCo(bodies, exact=True))
        )
        path = np.linalg.norm(np.diff(theirs, axis=0), axis=2).sum(axis=0).max()
        rows.append([name, f"{seconds} s", millimetres(path), millimetres(np.linalg.norm(ours - theirs, axis=2).max())])
    print_table("Balls and hinges beside MuJoCo", ["Scene", "For", "Longest path", "Greatest difference"], rows)


def scaling() -> None:
    rows = []
    for count in (20, 200, 2000):
        solids = boxes([(0.09 * (k % 45), 0.09 * (k // 45), 0.005) for k in range(count)], (0.06, 0.06, 0.01), FIXED)
        resting = solids.copy()
        resting["kind"], resting["half"], resting["position"][:, 2] = LOOSE, 0.025, 0.035
        asleep = Ours(join(resting, solids), MATERIAL._replace(sleep=True))
        asleep.run(120)
        runs = {
            "falling": partial(from_the_start, Ours(pile(count)), 1),
            "resting": partial(Ours(join(resting, solids)).run, 120),
            "asleep": partial(asleep.run, 120),
        }
        rows.append([count, *side_by_side(runs, repeats=3, jobs=120).values()])
    heads = ["Blocks", "Falling into a pile", "Each on its own solid, awake", "The same, asleep"]
    print_table("Blocks: a tick, as their number grows", heads, rows)


def game_sized() -> None:
    blocks = join(tower(3), boxes([(0.2, 0, 0.025), (0.3, 0, 0.025)]))
    solids = boxes([(0.05 * k - 0.3, 0.3, 0.02) for k in range(15)], 0.04, FIXED)
    runs = {}
    for name, sleep, speed in (("All still", True, 0.0), ("Arm moving", True, 1e-4), ("All awake", False, 1e-4)):
        arm = boxes([(0, -0.2, 0.03 * k) for k in range(12)], 0.04, DRIVEN, velocity=(speed, 0, 0))
        engine = Ours(join(blocks, solids, arm), Material(gravity=4.0, bounce=0.3, sleep=sleep))
        engine.run(120)
        runs[name] = engine.world.step
    print_table(
        "Blocks: a tick of 5 blocks, 15 solids and 12 driven boxes", list(runs), [[*side_by_side(runs).values()]]
    )


def main() -> None:
    engines: Engines = {"Elbow Room": Ours}
    for package, peer in PEERS.items():
        if find_spec(package):
            engines[peer.__name__] = peer
        else:
            print(f"{peer.__name__} is not installed, so it is left out: pip install {package}")
    compare_speed(engines)
    compare_quality(engines)
    if "MuJoCo" in engines:
        compare_toys()
    scaling()
    game_sized()


if __name__ == "__main__":
    main()
