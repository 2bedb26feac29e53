"""An arm's joints and links, and its forward kinematics, in metres and radians and in its own base frame."""

from bisect import bisect_left
from collections.abc import Callable
from functools import cached_property, partial
from itertools import accumulate
from math import inf

import numpy as np
from numpy import asarray, empty
from numpy.typing import ArrayLike

from ..errors import InputError
from ..kinematics.closed_form import ABSENT
from ..kinematics.dls import TRAVEL
from ..kinematics.forward import fill_jacobians, fill_points, fill_poses, fill_tip
from ..kinematics.inverse import new_room, solve
from ..maths.pose import apply, pose_of
from ..maths.rotation import rotate, unrotate
from ..maths.vector import DOWN, Array, scale
from ..words import fold, unknown
from . import geometry, inputs
from .arm_file import ArmFile
from .geometry import DEGREE
from .layout import find_layout
from .stretch import full_stretch

_SECTIONS = 4  # points of the skeleton on each soft segment
_SLIDE_SCALE = 1 / 3  # reaches of a slide that count as a radian: about what the elbow's radian moves the tip by


class Linkage:
    """`q` is the joint values, one for each of `names`. No result shares memory with the arm or with another result."""

    def __init__(self, file: ArmFile, limits: ArrayLike | None = None) -> None:
        names, labels, links, units, scales, bands, rests = zip(*geometry.coordinates(file), strict=True)
        geometry.check_gripper(file.gripper)
        self.file = file
        self.chain, self.tip = geometry.build_chain(file)  # the tip's pose is that in the zero pose
        self.names: list[str] = list(names)
        self.labels: list[str] = list(labels)  # what messages call each coordinate
        self.links = np.array(links)  # the link that each moves
        self.units = np.array(units)  # SI for a degree or a millimetre
        self.symbols = ["°" if unit == DEGREE else " mm" for unit in units]  # to write after a value in those
        self.limits = np.array(bands) * self.units[:, None] if limits is None else self._checked(limits)
        self.home = np.clip(np.array(file.home or rests) * self.units, *self.limits.T)
        mount = geometry.base_in_world(file)
        self.down = unrotate(mount[0], DOWN)  # as its file mounts it
        self.floor = -mount[1][2]  # the floor's height above the base, mounted so
        self.reach = full_stretch(file, self.tip[1], self.limits.tolist())
        if self.reach < 1e-4:
            raise InputError("tip: at: is at the shoulder, so the arm has no reach")
        self.scales = np.array(scales, float)  # the amount of each that is comparable to a radian
        self.scales[np.flatnonzero(self.chain["slides"])] = _SLIDE_SCALE * self.reach
        self.speeds = file.speed * DEGREE * self.scales
        for index, joint in enumerate(file.joint):
            self.speeds[index] = joint.speed * units[index] if joint.speed else self.speeds[index]
        self.gripper_end = geometry.gripper_end(file.gripper)

        self.travel = np.zeros(len(names), TRAVEL)
        self.travel["low"], self.travel["high"] = self.limits.T
        self.travel["scale"], self.travel["hinge"] = self.scales, self.units == DEGREE
        self.layouts, self.rounded = find_layout(file, self.tip, self.reach, self.travel)
        self.layout = self.layouts[0]
        self.closed_form = bool(self.layout["shoulder"] != ABSENT)
        self._shape = (len(names),)
        self._segment_ends = list(accumulate(segment.length for segment in file.segment))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.file.name!r}: {', '.join(self.names)}>"

    def __reduce__(self) -> tuple[type, tuple[ArmFile, Array]]:
        return type(self), (self.file, self.limits)

    def index(self, name: str) -> int:
        """Which coordinate has this name or label."""
        for choices in (self.names, self.labels):
            for index, choice in enumerate(choices):
                if fold(choice) == fold(name):
                    return index
        raise InputError(unknown("joint", name, self.names + self.labels))

    def apart(self, one: Array, other: Array) -> float:
        """The largest difference in any coordinate between two poses, counted in radians."""
        return float(np.abs((one - other) / self.scales).max())

    def fk(self, q: ArrayLike, s: float | None = None) -> Array:
        """The pose (4, 4) of the tip, or of the section at `s` along a soft arm. Rows of `q` give (m, 4, 4)."""
        try:  # for one tip, a call to `inputs.floats` would cost as much as the arithmetic
            values = asarray(q, float, "C")
        except inputs.NOT_NUMBERS:
            values = inputs.floats(q, "q")
        if s is None and values.ndim == 1 and self._fill_tip(self.chain, values, out := empty((4, 4))):
            return out
        rows, out = self._rows(inputs.floats(values, "q")), empty((*values.shape[:-1], 4, 4))
        if not fill_poses(self.chain, rows, *self._section(s), out.reshape(-1, 4, 4)):
            raise inputs.not_finite(values, "q")
        return out

    def jacobian(self, q: ArrayLike, s: float | None = None) -> Array:
        """(6, n) at the tip or at `s`, in the base's axes: linear rows, then angular. Rows of `q` give (m, 6, n)."""
        values = inputs.floats(q, "q")
        single = values.shape == self._shape
        rows = values[None] if single else self._rows(values)
        out = empty((*rows.shape, 6))
        if not fill_jacobians(self.chain, rows, *self._section(s), out):
            raise inputs.not_finite(values, "q")
        return out[0].T if single else out.reshape(*values.shape, 6).swapaxes(-1, -2)

    def space_jacobian(self, q: ArrayLike) -> Array:
        """(6, n): each coordinate's screw axis where `q` has carried it, as rows (ω, v) with v = -ω × a point on it."""
        values = inputs.vector(q, "q", self.names)
        jacobian, tip = self.jacobian(values), self.fk(values)[:3, 3]
        return np.vstack([jacobian[3:], jacobian[:3] + np.cross(tip, jacobian[3:], axisb=0).T])

    def arc_derivative(self, q: ArrayLike, s: float) -> Array:
        """(6,) how the frame at `s` moves as `s` grows, in the base's axes: linear, then angular."""
        values, link = inputs.vector(q, "q", self.names), self.chain[self._section(inputs.number(s, "s"))[0] - 1]
        axes, (x, y, stretch) = pose_of(self.fk(values, s))[0], values[link["first"] :][:3]
        per_s = self._segment_ends[-1] / 1000 / link["length"]
        bend = scale(rotate(axes, (-y, x, 0.0)), per_s / link["radius"])
        return np.array([*scale(axes[2], (link["length"] + stretch) * per_s), *bend])

    def pointing(self, q: ArrayLike) -> Array:
        """The direction of the gripper's axis."""
        axes, (x, y, z) = self.fk(q)[..., :3, :3], self.gripper_end[0][2]
        return axes[..., 0] * x + axes[..., 1] * y + axes[..., 2] * z

    def skeleton(self, q: ArrayLike) -> Array:
        """(k, 3) points through the arm: the base, each joint, four along each segment, and the tip."""
        values = inputs.floats(q, "q")
        rows, (links, alongs) = self._rows(values), self._bones
        out = empty((len(rows), len(links), 3))
        if not fill_points(self.chain, rows, links, alongs, out):
            raise inputs.not_finite(values, "q")
        return out.reshape(*values.shape[:-1], len(links), 3)

    @cached_property
    def skeleton_labels(self) -> list[str]:
        hinges = len(self.file.joint)
        segments = [f"segment {link - hinges}" for link in self._bones[0][hinges + 1 : -1]]
        return ["the base", *(f"the {label}" for label in self.labels[:hinges]), *segments, "the tip"]

    def shoulder(self, q: ArrayLike) -> Array:
        """The point that `reach` is measured from."""
        if self.chain[0]["slides"]:  # the rail's own zero
            return np.zeros_like(self.fk(q)[..., :3, 3]) + self.chain[0]["rest"][:3, 3]
        return self.skeleton(q)[..., geometry.shoulder_index(self.file) + 1 if self.file.joint else 0, :]

    def fingertips(self, q: ArrayLike, opening: float = 1.0) -> Array:
        """(2, 3) the two fingertips, for an `opening` from 0 (closed) to 1. A claw's fingers swing; jaws slide."""
        pose = self.fk(inputs.vector(q, "q", self.names))
        aside, behind = geometry.fingertip(self.file, inputs.number(opening, "opening", 0.0, 1.0))
        ends = (apply(self.gripper_end, (0.0, side, -behind)) for side in (aside, -aside))
        return np.array([apply(pose_of(pose), end) for end in ends])

    @cached_property
    def solver(self) -> Callable[[Array, Array, Array, int, int], int]:
        """The kernel `solve`, with this arm's arrays already given."""
        own = self.chain, self.travel, self.layouts, new_room(len(self.names))
        return partial(inputs.entry_point(solve, *own, empty(3), empty((3, 3)), empty(self._shape), 0, 0), *own)

    @cached_property
    def _fill_tip(self) -> Callable[[Array, Array, Array], bool]:
        return inputs.entry_point(fill_tip, self.chain, empty(self._shape), empty((4, 4)))

    @cached_property
    def _bones(self) -> tuple[Array, Array]:
        hinges, tip = len(self.file.joint), len(self.chain) + 1
        sections = [(link, 1.0) for link in range(hinges + 1)]
        sections += [(link, (k + 1) / _SECTIONS) for link in range(hinges + 1, tip) for k in range(_SECTIONS)]
        if not self.file.tip:
            sections.pop()  # the last segment's end is the tip
        links, alongs = zip(*sections, (tip, 1.0), strict=True)
        return np.array(links, np.int64), np.array(alongs)

    def _rows(self, values: Array) -> Array:
        inputs.check_shape(values, "q", self.names, batch=True)
        return values.reshape(-1, len(self.names))

    def _section(self, s: float | None) -> tuple[int, float]:
        """The link and the fraction of it at `s`, which is uniform in the segments' rest length."""
        if s is None:
            return len(self.chain) + 1, 1.0
        ends = self._segment_ends
        if not ends:
            raise InputError(f"s: {self.file.name} has no soft segments to measure along")
        distance = inputs.number(s, "s", 0.0, 1.0) * ends[-1]
        index = bisect_left(ends, distance)
        return len(self.file.joint) + index + 1, 1.0 - (ends[index] - distance) / self.file.segment[index].length

    def _checked(self, limits: ArrayLike) -> Array:
        bands = inputs.floats(limits, "limits").copy()
        if bands.shape != (len(self.names), 2) or not all(inf > low <= high > -inf for low, high in bands):
            raise InputError(f"limits: expected a lower and then an upper limit for each of {', '.join(self.names)}")
        return bands
