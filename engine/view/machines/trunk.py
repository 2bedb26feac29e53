"""The soft part of an arm: ribs along its arcs, tendons that show how hard they pull, and the spools that wind them."""

import numpy as np

from ...arms.geometry import MILLIMETRE
from ...arms.look_file import Box, Lathe, Part
from ...arms.rig import Rig
from ...raster.mesh import Instances, Mesh
from .. import shapes
from .parts import Workshop

_PITCH = 0.66  # between ribs, in radii
_FEWEST_RIBS, _MOST_RIBS = 3, 11  # of a segment
_ALL_RIBS = 40  # a trunk of many segments spreads its ribs out, to keep near this many
_TIP_GIRTH = 0.66  # the trunk narrows to this share of its radius
_SLACK, _TAUT = 0.05, 0.14  # a tendon's thickness, in radii
_AT_REST = 0.15  # how taut a straight segment's tendons look, from 0 to 1
_FULL_PULL = 0.3  # drawing a tendon in by this share of its length adds 1 to that
_SEGMENT_PAINTS = ("accent", "second-collar", "shell")

# In radii across and pitches along. A rib's cones run on into its neighbours', so that no bend opens a gap.
_RIB = [(0.4, -0.8), (0.94, -0.2), (0.94, 0.2), (0.4, 0.8)]
_COLLAR = [(0.4, -0.8), (0.6, -0.3), (1.12, -0.22), (1.12, 0.12), (0.9, 0.3), (0, 0.42)]
_GROOVE = (0.3, 0.28, 0.45)  # what a rib's colour is multiplied by at its root


class Trunk:
    """`links` and `alongs` name the sections whose motions it needs, from the root to the tip."""

    def __init__(self, rig: Rig, shop: Workshop) -> None:
        file, chain = rig.arm.file, rig.arm.chain
        self._first = len(file.joint)
        self._to_motors = rig.arm.transmission.to_motors[self._first :]
        soft = chain[self._first :]
        counts = np.minimum(soft["length"] / (_PITCH * soft["radius"]), _MOST_RIBS)
        counts = np.maximum(np.rint(counts * min(1, _ALL_RIBS / counts.sum())), _FEWEST_RIBS).astype(int)
        self._segments = np.repeat(np.arange(len(soft)), counts)  # that of each span between two sections
        self._lengths, self._collars = soft["length"], np.cumsum(counts)
        owners = self._owners = np.append(0, self._segments)
        self.links = self._first + 1 + owners
        self.alongs = np.concatenate([[0.0], *(np.arange(1, count + 1) / count for count in counts)])

        # The gripper takes the place of the end of the trunk, and the last collar is fixed to it.
        shown = np.ones(len(soft))
        shown[-1] = 1 if file.tip else max(1 - file.gripper.length * MILLIMETRE / soft["length"][-1] - 0.03, 0.5)
        heights = self.alongs * (shown * soft["length"])[owners]
        self.alongs[:-1] *= shown[owners[:-1]]
        radii = soft["radius"][owners] * np.linspace(1, _TIP_GIRTH, len(owners))
        self._rests = soft["rest"][owners].copy()
        self._rests[:, :3, 3] += self._rests[:, :3, 2] * heights[:, None]
        self._rests[:, :3, :2] *= radii[:, None, None]
        self._rests[:, :3, 2] *= (shown * soft["length"] / counts)[owners, None]

        angles = np.radians([segment.tendons for segment in file.segment])
        self._eyes = np.stack(np.broadcast_arrays(np.cos(angles), np.sin(angles), 0, 1), axis=1)[self._segments]
        self._spool_radii = MILLIMETRE * np.array([[segment.spool] for segment in file.segment])
        slack, drawn, taut = ((*shop.colour(paint), 1) for paint in ("slack", "drawn", "taut"))
        self._ramp = np.concatenate((np.linspace(slack, drawn, 24, endpoint=False), np.linspace(drawn, taut, 40)))
        self._tints = np.array([(*shop.colour(_SEGMENT_PAINTS[k % 3]), 1) for k in range(len(soft))])

        self._rib, self._collar = _rib(), shapes.lathe(_COLLAR, 14).painted((1, 1, 1), 0.6)
        self._rib_tints = np.linspace((*shop.colour("body"), 1), (*shop.colour("trunk-tip"), 1), len(owners) - 2)
        self._tendon = shapes.lathe(((1, 0), (1, 1)), sides=4)
        self._root = soft["rest"][0]
        self._make_winch(angles.ravel(), file.segment[0].radius, shop)

    def _make_winch(self, angles: np.ndarray, radius: float, shop: Workshop) -> None:
        """A drum round the trunk's root, with the spools spread round its face in the order of their tendons."""
        drum = [(0, 0), (1.62, 0), (1.62, 0.12), (1.2, 0.85), (1.05, 0.9), (0, 0.8)]
        self._drum = shop.build([Lathe(profile=[(r * radius, z * radius) for r, z in drum], sides=16, paint="dark")])
        size = radius * min(0.36, 3.6 / len(angles))
        wheel: list[Part] = [
            Lathe(profile=[(size, -0.2 * size), (size, 0.45 * size), (0, 0.45 * size)], sides=10, paint="shell"),
            Box(at=(0.35 * size, 0, 0.4 * size), size=(1.1 * size, 0.36 * size, 0.3 * size), paint="dark"),
        ]
        self._spool, self._spool_tints = shop.build(wheel), self._tints.repeat(3, axis=0)
        ranks = np.argsort(np.argsort(angles % (2 * np.pi)))
        seat = shapes.placement(np.array((1.41, 0, 0.485)) * radius * MILLIMETRE, (0.73, 0, 0.42))
        self._seats = shapes.turns_about_z(ranks * (2 * np.pi / len(angles))) @ seat

    def instances(self, q: np.ndarray, motions: np.ndarray, washes: np.ndarray) -> list[Instances]:
        """`motions` are those of its sections, in the world. `washes` has a row for each link."""
        sections, wash = motions @ self._rests, washes[self.links]
        ribs = sections.copy()
        ribs[:, :3, 2] *= np.maximum(1 + q[self._first + 2 :: 3] / self._lengths, 0.1)[self._owners, None]
        turns = self._to_motors @ q
        root = motions[0] @ self._root
        return [
            Instances(self._rib, ribs[1:-1], self._rib_tints, wash[1:-1]),
            Instances(self._collar, sections[self._collars], self._tints, wash[self._collars]),
            self._tendons(sections, turns.reshape(-1, 3) * self._spool_radii),
            Instances(self._drum, root),
            Instances(self._spool, root @ self._seats @ shapes.turns_about_z(turns), self._spool_tints),
        ]

    def _tendons(self, sections: np.ndarray, drawn_in: np.ndarray) -> Instances:
        """A straight piece from each section to the next. `drawn_in` is (segments, 3), in metres."""
        pull = np.clip(_AT_REST + drawn_in / (_FULL_PULL * self._lengths[:, None]), 0, 1)[self._segments]
        starts, ends = sections[:-1] @ self._eyes, sections[1:] @ self._eyes
        pieces = sections[:-1, None] * (_SLACK + (_TAUT - _SLACK) * pull)[..., None, None]
        pieces[..., 2], pieces[..., 3] = (ends - starts).swapaxes(1, 2), starts.swapaxes(1, 2)
        tints = self._ramp[(pull.ravel() * (len(self._ramp) - 1)).astype(int)]
        return Instances(self._tendon, pieces.reshape(-1, 4, 4), tints)


def _rib() -> Mesh:
    rib = shapes.lathe(_RIB, sides=12)
    at_root = np.abs(rib.vertices[:, 2:]) > 0.5
    return rib.painted(np.where(at_root, _GROOVE, 1), 0.55)
