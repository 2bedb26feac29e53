"""Block physics beside tuned MuJoCo, and how its cost grows. Run with `python -m benchmarks.blocks`."""

from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from typing import Any

import numpy as np

from engine.maths.vector import Array
from engine.physics.bodies import DRIVEN, FIXED, LOOSE
from engine.physics.world import Material, World

from .block_scenes import TICK, boxes, deepest_overlap, join, pile, pyramid, tower, volley
from .timing import print_table, side_by_side, speed_up

MATERIAL = Material(gravity=9.81, bounce=0.0, friction=0.6, drag=0.0, sleep=False)
TIMED_SECONDS = 5
STACKS: dict[str, Callable[[], Array]] = {
    "Tower of 10": partial(tower, 10),
    "Tower of 20": partial(tower, 20),
    "Pyramid of 55": pyramid,
}
SCENES: dict[str, Callable[[], Array]] = {**STACKS, "Pile of 200": pile}


class Ours:
    def __init__(self, bodies: Array, material: Material = MATERIAL) -> None:
        self.start, self.material = bodies, material
        self.reset()

    def reset(self) -> None:
        self.world = World(self.start.copy(), self.material, TICK)

    def run(self, ticks: int) -> None:
        for _ in range(ticks):
            self.world.step()

    def bodies(self) -> Array:
        return self.world.bodies


class MuJoCo:
    """Tuned for these scenes: two steps a tick, and stiff contacts."""

    def __init__(self, bodies: Array) -> None:
        import mujoco

        self.mujoco, self.start, self.loose = mujoco, bodies, bodies["kind"] == LOOSE
        self.model = mujoco.MjModel.from_xml_string(f"""
            <mujoco>
              <size memory="200M"/>
              <option timestep="{TICK / 2}" gravity="0 0 {-MATERIAL.gravity}" tolerance="1e-4" ls_iterations="5"/>
              <default><geom friction="{MATERIAL.friction}" solref="0.00833 1" solimp="0.99 0.999 0.001"/></default>
              <worldbody><geom type="plane" size="0 0 1"/>{"".join(map(self._element, bodies))}</worldbody>
            </mujoco>""")
        self.data = mujoco.MjData(self.model)
        self.reset()

    @staticmethod
    def _element(body: np.void) -> str:
        position, turn, half = (" ".join(map(str, body[name])) for name in ("position", "orientation", "half"))
        joint = "<freejoint/>" if body["kind"] == LOOSE else ""
        return f'<body pos="{position}" quat="{turn}">{joint}<geom type="box" size="{half}"/></body>'

    def reset(self) -> None:
        self.mujoco.mj_resetData(self.model, self.data)
        self.data.qvel.reshape(-1, 6)[:, :3] = self.start["velocity"][self.loose]

    def run(self, ticks: int) -> None:
        self.mujoco.mj_step(self.model, self.data, nstep=2 * ticks)

    def bodies(self) -> Array:
        bodies, poses = self.start.copy(), self.data.qpos.reshape(-1, 7)
        bodies["position"][self.loose], bodies["orientation"][self.loose] = poses[:, :3], poses[:, 3:]
        return bodies


Engine = Ours | MuJoCo
Engines = dict[str, Callable[[Array], Engine]]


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
    overlaps = watch(make(pile()), TIMED_SECONDS, 1, deepest_overlap)
    figures["Pile of 200: overlap at impact"] = millimetres(max(overlaps))
    figures["Pile of 200: overlap at rest"] = millimetres(overlaps[-1])
    engine = make(volley())
    from_the_start(engine, 0.5)
    figures["Cubes of 40 at 10 m/s through a 10 mm wall"] = str((engine.bodies()["position"][:, 0] > 0).sum())
    return figures


def compare(engines: Engines) -> None:
    rows = []
    for name, scene in SCENES.items():
        runs = {label: partial(from_the_start, make(scene()), TIMED_SECONDS) for label, make in engines.items()}
        ours, *peers = side_by_side(runs, repeats=5, jobs=TIMED_SECONDS, least=0).values()
        rows.append([name, ours, *peers, *(speed_up(ours, peer) for peer in peers)])
    print_table("Blocks: a simulated second, sleep off", ["Scene", *engines, *["Speed-up"] * len(peers)], rows)

    figures = [quality(make) for make in engines.values()]
    rows = [[name, *(column[name] for column in figures)] for name in figures[0]]
    print_table("Blocks: quality", ["Measure", *engines], rows)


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
    if find_spec("mujoco"):
        engines["MuJoCo"] = MuJoCo
    else:
        print("MuJoCo is not installed, so there is no comparison: pip install mujoco")
    compare(engines)
    scaling()
    game_sized()


if __name__ == "__main__":
    main()
