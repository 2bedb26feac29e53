"""An arm's kinematic model, in metres and radians and in its own base frame."""

import numpy as np
from numpy.typing import ArrayLike

from .. import files
from ..errors import InputError
from ..kinematics.forward import fill_jacobians, fill_poses
from ..maths.vector import Array
from . import geometry
from .arm_file import ArmFile
from .geometry import DEGREE, frame_pose

__all__ = ["Arm", "frame_pose"]


class Arm:
    def __init__(self, file: ArmFile, limits: ArrayLike | None = None) -> None:
        self.file = file
        self.chain, self.tip = geometry.build_chain(file)
        frame_pose(file.mount, "mount")
        names, labels, links, units, scales, bands, rests = zip(*geometry.coordinates(file), strict=True)
        self.names, self.labels = list(names), list(labels)
        self.links, self.units, self.scales = np.array(links), np.array(units), np.array(scales, float)
        self.limits = np.array(bands) * self.units[:, None] if limits is None else np.array(limits, float)
        self.home = np.clip(np.array(file.home or rests) * self.units, *self.limits.T)
        self.speeds = file.speed * DEGREE * self.scales
        self.reach = geometry.full_reach(file, self.tip[1], self.limits[len(file.joint) + 2 :: 3, 1].tolist())

    def index(self, name: str) -> int:
        """Which coordinate has this name or label."""
        for choices in (self.names, self.labels):
            for index, choice in enumerate(choices):
                if files.fold(choice) == files.fold(name):
                    return index
        raise InputError(files.unknown("joint", name, self.names + self.labels))

    def fk(self, q: ArrayLike, s: float | None = None) -> Array:
        q = np.array(q, float, order="C")
        out = np.empty((*q.shape[:-1], 4, 4))
        fill_poses(self.chain, q.reshape(-1, len(self.names)), *self._section(s), out.reshape(-1, 4, 4))
        return out

    def jacobian(self, q: ArrayLike, s: float | None = None) -> Array:
        q, n = np.array(q, float, order="C"), len(self.names)
        out = np.empty((*q.shape, 6))
        fill_jacobians(self.chain, q.reshape(-1, n), *self._section(s), out.reshape(-1, n, 6))
        return out.swapaxes(-1, -2)

    def _section(self, s: float | None) -> tuple[int, float]:
        if s is None:
            return len(self.chain) + 1, 1.0
        ends = np.cumsum(self.chain["length"])
        index = max(int(np.searchsorted(ends, s * ends[-1])), len(self.file.joint))
        return index + 1, float(1 - (ends[index] - s * ends[-1]) / self.chain["length"][index])
