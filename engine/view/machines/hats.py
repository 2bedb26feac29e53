"""A hat on an arm's wrist, where the eyes are. It stays nearly upright, and faces the way that the arm reaches."""

from math import atan2

import numpy as np

from ...arms.folds import NO_JOINT
from ...arms.geometry import MILLIMETRE
from ...arms.look_file import Head, LookFile
from ...arms.outfits import HEAD, Hat, outfits
from ...arms.rig import Rig
from ...maths.pose import unapply
from ...raster.mesh import Instances, Mesh
from ..shapes import placement, turns_about_z
from .parts import Workshop

_JAUNTY = 0.1  # radians by which it is tipped forwards
_SPIN = 9.0  # turns of a spinning part, for a turn of any joint
_USUAL_LIFT = 0.7  # of a head's radius
# Blocks:
_HEAD, _SOFT_HEAD = 0.55, 1.2  # the radius of a head that its look does not give
_CREST = 0.2  # below the highest point of a soft arm, that counts as its top


def hat_meshes(hat: Hat) -> tuple[Mesh, Mesh | None]:
    """In metres, for a head of radius HEAD millimetres: what is still, and what spins."""
    shop = Workshop(LookFile(format=1, paints=outfits().colours))
    return shop.build(hat.parts), shop.build(hat.spinning) if hat.spinning else None


class WornHat:
    def __init__(self, rig: Rig, hat: Hat, head: Head | None) -> None:
        self._rig, (self._still, self._spinning) = rig, hat_meshes(hat)
        wrist = (joint for joint in (rig.wrist.joint, rig.tilt_joint, rig.elbow.joint) if joint != NO_JOINT)
        self._bone = -1 if rig.swivels else 1 + next(wrist, rig.joint_count // 2)
        usual = (_SOFT_HEAD if rig.soft else _HEAD) * rig.block_size / MILLIMETRE
        head, seat = head or Head(above=_USUAL_LIFT * usual, radius=usual), self._seat(rig.start)
        self._lift, self._scale = head.above * MILLIMETRE, head.radius / HEAD
        self._ahead = head.ahead * MILLIMETRE
        for post in rig.stand if rig.soft else ():  # one that hangs from a girder leaves its hat on top of that
            x, y, z = unapply(post.pose, tuple(seat.tolist()))
            if abs(x) < post.half[0] and abs(y) < post.half[1] and z < post.half[2]:
                self._lift = max(self._lift, post.half[2] - z)

    def instances(self, q: np.ndarray, grip: np.ndarray) -> list[Instances]:
        x, y, _ = grip[:3, 3] - self._rig.base[1]
        pose = turns_about_z(np.array([atan2(y, x)]))[0] @ placement(z_axis=(_JAUNTY, 0, 1))
        pose[:3, 3] = self._seat(q) + np.array((0.0, 0.0, self._lift)) + self._ahead * pose[:3, 0]
        pose[:3, :3] *= self._scale
        spun = [Instances(self._spinning, pose @ turns_about_z(_SPIN * q.sum()[None])[0])] if self._spinning else []
        return [Instances(self._still, pose), *spun]

    def _seat(self, q: np.ndarray) -> np.ndarray:
        """The wrist. A soft arm has none, so its hat rides on its highest part: a weighted mean, which never jumps."""
        rig = self._rig
        points: np.ndarray = rig.arm.skeleton(q) @ np.array(rig.base[0]) + rig.base[1]
        if not rig.soft:
            return np.array(points[self._bone])
        highest = points[:, 2].max()
        weights = np.exp((points[:, 2] - highest) / (_CREST * rig.block_size))
        return np.append(weights @ points[:, :2] / weights.sum(), highest)
