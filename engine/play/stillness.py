"""Which blocks have been still for half a second. A block riding in a moving zone is still if it keeps pace."""

import numpy as np

from ..jit import kernel
from ..maths.pose import load_pose, store_pose, unapply
from ..maths.vector import Array, add, length, load, store, sub
from ..physics.bodies import LOOSE
from ..sim.clock import seconds, ticks
from ..sim.simulation import Simulation
from .level import Level

STILL_TICKS = ticks(0.5)

_DRIFT = 0.03  # blocks: a tall tower may sway this far and still be standing
_TURN = 0.9999  # the cosine of half the angle that a still block may turn through: 1.6°

_ANCHOR = np.dtype([("position", "f8", 3), ("orientation", "f8", 4), ("ticks", "i8")], align=True)
_RIDE = np.dtype([("pose", "f8", (4, 4)), ("half", "f8", 2), ("shift", "f8", 3)], align=True)


@kernel
def _follow(blocks: Array, anchors: Array, rides: Array, size: float) -> bool:
    """Count the ticks that each block has kept to its anchor. True if any has become still, or ceased to be."""
    changed = False
    for index in range(len(blocks)):
        block, anchor = blocks[index], anchors[index]
        position = load(block["position"])
        for ride in rides:
            x, y, z = unapply(load_pose(ride["pose"]), position)
            if abs(x) <= ride["half"][0] and abs(y) <= ride["half"][1] and z > 0.0:
                store(anchor["position"], add(load(anchor["position"]), load(ride["shift"])))
        agreement = 0.0
        for i in range(4):
            agreement += block["orientation"][i] * anchor["orientation"][i]
        near = length(sub(position, load(anchor["position"]))) < _DRIFT * size
        if block["kind"] == LOOSE and near and abs(agreement) > _TURN:
            anchor["ticks"] += 1
            changed |= anchor["ticks"] == STILL_TICKS
        else:
            changed |= anchor["ticks"] >= STILL_TICKS
            anchor["ticks"] = 0
            store(anchor["position"], position)
            for i in range(4):
                anchor["orientation"][i] = block["orientation"][i]
    return changed


class Stillness:
    def __init__(self, level: Level, sim: Simulation) -> None:
        self.sim = sim
        self._anchors = np.zeros(len(sim.blocks), _ANCHOR)
        self._anchors["position"], self._anchors["orientation"] = sim.blocks["position"], sim.blocks["orientation"]
        self._moving_zones = [zone for zone in level.zones if zone.shuttle]
        self._rides = np.zeros(len(self._moving_zones), _RIDE)

    @property
    def still(self) -> Array:
        return self._anchors["ticks"] >= STILL_TICKS

    def update(self) -> list[int] | None:
        """Follow one tick. Returns the blocks that have just become still, or None if `still` is as it was."""
        for index, zone in enumerate(self._moving_zones):
            ride, now = self._rides[index], zone.pose_at(seconds(self.sim.tick))
            store_pose(ride["pose"], now)
            ride["half"], ride["shift"] = zone.half, sub(now[1], zone.pose_at(seconds(self.sim.tick - 1))[1])
        if not _follow(self.sim.blocks, self._anchors, self._rides, self.sim.size):
            return None
        return np.flatnonzero(self._anchors["ticks"] == STILL_TICKS).tolist()
