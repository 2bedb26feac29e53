"""Arms on an empty floor, to be looked at."""

from collections.abc import Sequence

import numpy as np

from ...arms.arm_file import read_arm
from ...arms.outfits import Outfit
from ...play.level import Level, build_level
from ...play.level_file import LevelFile, LevelSource, Palette
from ...play.level_tables import ArmTable, CameraTable
from ...sim.snapshot import ArmState
from ...view.extent import machine_for
from ..shell.screen import Shell
from .viewport import Viewport

CAST = "learm", "desk", "six-axis", "long-reach", "helyx-side"  # one of each family

_TALLEST_HAT = Outfit(hat="party")
_PITCH, _FROM_THE_FRONT, _COMPANY_PITCH = 14, -35, 7  # degrees


def solo(model: str) -> Level:
    arm = read_arm(model)
    camera = CameraTable(yaw=None if len(arm.joint) == 2 else _FROM_THE_FRONT, pitch=_PITCH)
    return build_level(LevelSource(LevelFile(format=1, name=arm.name, arm=[ArmTable(model)], camera=camera), (arm,)))


def company(places: dict[str, tuple[float, float, float]], palette: Palette) -> Level:
    """`places` has each model's x and y in millimetres, and its yaw. They are seen from +x."""
    arms = tuple(map(read_arm, places))
    tables = [
        ArmTable(model, (x, y, arm.mount.at[2]), yaw)
        for (model, (x, y, yaw)), arm in zip(places.items(), arms, strict=True)
    ]
    file = LevelFile(
        format=1, name="Company", arm=tables, palette=palette, camera=CameraTable(yaw=0, pitch=_COMPANY_PITCH)
    )
    return build_level(LevelSource(file, arms))


def close_up(app: Shell, level: Level) -> Viewport:
    """With the arms in the player's outfit, and room for any hat."""
    viewport = Viewport(app, level)
    viewport.scene.dress(app.settings.outfit)
    viewport.orbit.frame(room_for(level))
    return viewport


def room_for(level: Level, states: Sequence[ArmState] = ()) -> np.ndarray:
    """(n, 3) points of the arms in their tallest hats: as they start, and in each of the `states`."""
    machines = [machine_for(rig, _TALLEST_HAT) for rig in level.stage.rigs]
    return np.concatenate([machine.vertices(state)[::5] for machine in machines for state in (None, *states)])
