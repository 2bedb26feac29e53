"""Times verifying, seeking, saving and exporting, and weighs replays. Run: python -m benchmarks.replays"""

import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from benchmarks.timing import Timing, duration, figure, print_table, side_by_side
from engine.arms.arm_file import shipped_arms
from engine.play.catalogue import shipped_levels
from engine.play.level import Level, load_level
from engine.play.run import Run
from engine.saves.replays.library import save_replay
from engine.saves.replays.recorder import Recorder
from engine.saves.replays.replay import read_replay
from engine.saves.replays.verification import verify
from engine.sim.clock import seconds, ticks
from engine.sim.command import new_command, set_targets
from engine.view.export import export


def timed(call: Callable[[], object], repeats: int = 5) -> Timing:
    return side_by_side({"": call}, repeats)[""]


def sandbox(folder: Path, model: str, blocks: int) -> Level:
    """The blocks fall from different heights, clear of the arm."""
    places = [[5000 + 300 * (index % 45), 300 * (index // 45), 200 + 50 * (index % 7)] for index in range(blocks)]
    tables = "".join(f'[[block]]\ncolour = "red"\nat = {at}\npitch = 20\n' for at in places)
    (folder / "level.toml").write_text(f'format = 1\nname = "Sandbox"\n[[arm]]\nmodel = "{model}"\n{tables}')
    return load_level(folder / "level.toml")


def restless(level: Level, length: float) -> Recorder:
    """Every joint heads somewhere new twice a second, which packs worse than any player's run."""
    recorder, command, rig = Recorder(Run(level)), new_command(level.stage.rigs), level.stage.rigs[0]
    chance, q, rate = np.random.default_rng(1), rig.start, 0.0
    for tick in range(ticks(length)):
        if tick % ticks(0.5) == 0:
            goal = rig.start + chance.uniform(-0.5, 0.5, len(q)) * rig.arm.scales
        rate += 0.01 * (goal - q) - 0.15 * rate
        q = q + rate
        set_targets(command[0], rig, q)
        recorder.step(command)
    return recorder


def verifying() -> None:
    speeds = {}
    for entry in shipped_levels():
        proof = read_replay(entry.proof)
        speeds[entry.id] = seconds(proof.ticks) / timed(lambda proof=proof: verify(proof), 3).median
    slowest = min(speeds, key=speeds.get)
    rows = [("median", figure(np.median(list(speeds.values())))), (f"slowest ({slowest})", figure(speeds[slowest]))]
    print_table(f"Verifying {len(speeds)} proofs", ("Proof", "Times real time"), rows)


def sizes(folder: Path) -> None:
    made = ((model, restless(sandbox(folder, model, 6), 60).replay()) for model in shipped_arms())
    rows = ((model, figure(len(replay.to_bytes()) / 1000)) for model, replay in made)
    print_table("A minute of restless motion", ("Arm", "kB"), rows)


def seeking(folder: Path) -> None:
    def row(blocks: int) -> tuple[object, ...]:
        recorder, chance = restless(sandbox(folder, "six-axis", blocks), 600), np.random.default_rng(2)
        path = save_replay(recorder.replay(), "ten minutes")
        replay = read_replay(path)
        packing, opening = timed(lambda: recorder.replay().to_bytes()), timed(lambda: read_replay(path))
        seek = timed(lambda: replay.snapshot(chance.uniform(0, replay.ticks)))
        return blocks, figure(path.stat().st_size / 1000), packing, opening, seek

    print_table("A ten-minute replay", ("Blocks", "kB", "Finish", "Open", "Seek"), map(row, (6, 200, 2000)))


def exporting(folder: Path) -> None:
    def row(suffix: str) -> tuple[object, ...]:
        path = folder / f"export{suffix}"
        list(export(proof, path))
        moments = [time.perf_counter(), *(time.perf_counter() for _ in export(proof, path))]
        total, longest = moments[-1] - moments[0], np.diff(moments).max()
        return suffix, figure(path.stat().st_size / 1000), duration(total), duration(longest)

    proof = max((read_replay(entry.proof) for entry in shipped_levels()), key=lambda replay: replay.ticks)
    title = f"Exporting the longest proof ({seconds(proof.ticks):.1f} s)"
    print_table(title, ("File", "kB", "Wall time", "Longest step"), map(row, (".png", ".gif", ".csv")))


def main() -> None:
    verifying()
    for measure in (sizes, seeking, exporting):
        with tempfile.TemporaryDirectory() as folder:
            os.environ["ELBOW_ROOM_HOME"] = folder
            measure(Path(folder))


if __name__ == "__main__":
    main()
