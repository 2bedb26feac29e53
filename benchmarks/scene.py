"""The picture: our scene beside MuJoCo on OSMesa, and how its cost grows with pixels and blocks.

Times are by the wall clock, since both renderers use every core. The camera moves in every frame.
"""

import atexit
import os
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from itertools import count, cycle
from math import ceil, degrees, sin, sqrt
from multiprocessing import get_context

import numpy as np
from llvmlite.binding import get_host_cpu_features

from engine.arms.arm_file import read_arm
from engine.control.guides import Guides
from engine.play.level import Level, build_level
from engine.play.level_file import LevelFile, LevelSource
from engine.raster.lens import Size
from engine.tables import convert
from engine.view.camera import framing
from engine.view.extent import at_start
from engine.view.overlay import Overlay
from engine.view.scene import Scene
from engine.view.theme import BLOCK_COLOURS

from .timing import print_table, side_by_side, speed_up

HD, FULL_HD = (1280, 720), (1920, 1080)
AVX2 = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx2,+fma,+bmi,+bmi2,+lzcnt,+popcnt"}


def cubes_level(cubes: int, model: str = "six-axis") -> Level:
    """An arm, a pad, and cubes in rows in front of it; in layers too, if there are many."""
    arm = read_arm(model)
    side, across = arm.play.block, min(ceil(sqrt(cubes)), 20)
    blocks = []
    for number, colour in zip(range(cubes), cycle(BLOCK_COLOURS)):
        layer, row, column = np.unravel_index(number, (cubes, across, across))
        at = (4 + 1.5 * row) * side, (column - (across - 1) / 2) * 1.5 * side, (layer + 0.5) * side
        blocks.append({"colour": colour, "at": [float(value) for value in at], "yaw": 17 * number % 30})
    table = {
        "format": 1,
        "name": "Cubes",
        "arm": [{"model": model}],
        "block": blocks,
        "zone": [{"name": "pad", "at": [0, -5 * side, 0], "size": [2 * side, 2 * side]}],
        "goal": [{"kind": "pick", "zone": "pad"}],
    }
    return build_level(LevelSource(convert(table, LevelFile, "benchmark"), (arm,)))


def our_frames(level: Level, size: Size) -> Callable[[], None]:
    """With the full look: the workshop, shadows, smooth edges and the guides."""
    scene, camera, start = Scene(level), framing(level, size[0] / size[1]), at_start(level)
    pixels, frames = np.empty(size[::-1], np.uint32), count()
    grip = level.stage.rigs[0].grip_pose(start.arms[0].q)[1]
    overlay = Overlay(Guides(0, drop=(grip, (grip[0], grip[1], 0.0)), target=0))

    def draw() -> None:
        frame = next(frames)
        scene.draw(pixels, start._replace(tick=2 * frame), camera.orbited(_sway(frame)), overlay)

    return draw


def mujoco_frames(level: Level, size: Size) -> Callable[[], None] | None:
    """The same cubes and camera, with seven boxes for the arm: no antialiasing, and a 1024 shadow map."""
    os.environ.setdefault("MUJOCO_GL", "osmesa")
    try:
        import mujoco
    except (ImportError, AttributeError, RuntimeError):  # it raises the last two when OSMesa is missing
        return None
    camera = framing(level, size[0] / size[1])
    boxes = [(block.box.pose[1], block.box.half, BLOCK_COLOURS[block.colour]) for block in level.stage.blocks]
    boxes += [((0.05 * link, 0, 0.05 + 0.08 * link), (0.05, 0.05, 0.05), (1, 0.5, 0.1)) for link in range(7)]
    geoms = "".join(
        f'<geom type="box" pos="{_words(at)}" size="{_words(half)}" rgba="{_words(colour)} 1"/>'
        for at, half, colour in boxes
    )
    model = mujoco.MjModel.from_xml_string(
        f"""<mujoco><visual><global offwidth="{size[0]}" offheight="{size[1]}" fovy="{degrees(camera.fov)}"/>
        <quality offsamples="0" shadowsize="1024"/></visual><worldbody>
        <light directional="true" pos="0 -1 2" dir="0 0.5 -1"/><geom type="plane" size="2 2 1"/>{geoms}
        </worldbody></mujoco>"""
    )
    data, view, renderer = mujoco.MjData(model), mujoco.MjvCamera(), mujoco.Renderer(model, size[1], size[0])
    atexit.register(renderer.close)
    mujoco.mj_forward(model, data)
    view.lookat, view.distance, view.elevation = camera.target, camera.distance, -degrees(camera.pitch)
    pixels, frames = np.empty((size[1], size[0], 3), np.uint8), count()

    def draw() -> None:
        view.azimuth = 180 + degrees(camera.yaw + _sway(next(frames)))
        renderer.update_scene(data, view)
        renderer.render(out=pixels)

    return draw


def _sway(frame: int) -> float:
    return 0.2 * sin(frame / 3)


def _words(numbers: tuple[float, ...]) -> str:
    return " ".join(map(str, numbers))


def beside_peer(code: str) -> list[tuple[object, ...]]:
    level, rows = cubes_level(30), []
    for size in (HD, FULL_HD):
        peer = mujoco_frames(level, size)
        drawers = {"ours": our_frames(level, size), **({"peer": peer} if peer else {})}
        times = side_by_side(drawers, least=0.1, clock=time.perf_counter)
        against = (times["peer"], speed_up(times["ours"], times["peer"])) if peer else ("not installed", "")
        rows.append((f"{size[0]}x{size[1]}", code, times["ours"], *against))
    return rows


def main() -> None:
    rows = beside_peer("this processor")
    if get_host_cpu_features().get("avx512f"):
        os.environ.update(AVX2)  # numba reads these as it is imported, so they need a new process
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            rows += pool.submit(beside_peer, "AVX2").result()
        for name in AVX2:
            del os.environ[name]
    heads = "Size", "Compiled for", "Ours", "MuJoCo on OSMesa", "Speed-up"
    print_table("A frame of the six-axis arm and 30 cubes", heads, rows)

    scenes = {f"six-axis, {cubes:,} cubes": cubes_level(cubes) for cubes in (20, 200, 2000)}
    scenes = {"learm, 1 cube": cubes_level(1, "learm"), **scenes}
    times = side_by_side(
        {name: our_frames(each, HD) for name, each in scenes.items()}, least=0.1, clock=time.perf_counter
    )
    print_table("A frame at 1280x720", ("Scene", "Ours"), times.items())


if __name__ == "__main__":
    main()
