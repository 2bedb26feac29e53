"""Setting an imported arm up to play: which way it faces, how high it stands, and the pose that it starts in."""

from math import cos, pi, sin

import numpy as np
from msgspec.structs import replace

from ...kinematics.closed_form import FREE, ORIENTED
from ...maths.pose import compose, matrix_of
from ...maths.vector import Array
from .. import ik
from ..arm_file import ArmFile, Frame, Post
from ..geometry import as_played
from ..model import Arm
from ..rig import BRISKEST, GRIPPER_DOWN, Rig, place_arm
from ..shape import link_boxes
from .fitting import direction, point

# In reaches:
_HEIGHTS = np.arange(0.0, 1.25, 0.1)  # at which the base might stand
_RADII = np.arange(0.2, 1.0, 0.1)  # at which the floor is tried
_LOWEST_SHOULDER, _LOWEST_CORNER = 0.07, 0.005  # above the floor
_START = 0.55  # how far out the gripper starts, if it can

_GOOD_ENOUGH = 0.75  # of the most floor that any height reaches: then the lower is better
_TOWER, _HOVER = 3.5, 2.5  # blocks: the height that it should also reach, and that it starts at
_TRAVEL = 5.5  # blocks that a slide should lift the gripper by
_SLIGHT, _BESIDE = 0.5, 1.25  # blocks: the width of a link that carries a swivel, and how far beside it the link runs
_GUESSES = 24
_TWISTED = 0.06  # reaches of height that are worth one square radian of joints away from the middle of their range
_UNTURNED = 0.05  # reaches of height that it is worth for the base frame to be the world's
_ENDLESS_TWIST = 0.3  # the share of that distance which counts, for a joint that goes all the way round
_CLEAR_OF_LIMIT = 0.2  # radians
_KEY_SHARE = 0.45  # of the speed of the tip at full stretch with the slowest hinge at its limit


def set_up(file: ArmFile, notes: list[str]) -> ArmFile:
    """With a mount, a stand and a start."""
    rig = place_arm(file)
    if rig.plane and not rig.upright_plane:  # a flat arm could never lift a block
        file = replace(file, mount=Frame(z_axis=(0, -1, 0)))
        notes.append("Its joints move in one level plane, so it is mounted on its side.")
        rig = place_arm(file)
    least = max(0.0, _least_height(rig))
    always_down = not rig.can_tilt and all(rig.grip_pose(q)[0][2][2] < -0.999 for q in _guesses(rig.arm))
    if always_down:
        file, lift = _lowered(file, round(1000 * rig.arm.reach * least))
    elif not rig.can_tilt:
        file = _with_swivel(file, rig.plane is not None)
    stances = [_Stance(file, quarter * pi / 2) for quarter in range(4)]
    if not always_down:
        spans = np.array([max(len(stance.span(least + height)) for stance in stances) for height in _HEIGHTS])
        lift = round(1000 * rig.arm.reach * (least + _HEIGHTS[np.argmax(spans >= _GOOD_ENOUGH * spans.max())]))
    found = [(*start, stance) for stance in stances if (start := stance.start(lift / 1000))]
    if not found:
        notes.append("It cannot point its gripper down at the floor, so few levels will suit it.")
        return _standing(file, file.mount, lift, _middle(rig.arm) / rig.arm.units)
    _, q, stance = max(found, key=lambda each: round(each[0], 3) + _UNTURNED * (each[2] is stances[0]))
    return _standing(file, stance.mount, lift, q / rig.arm.units)


class _Stance:
    """The arm, turned about the vertical, and tried along the world's x axis."""

    def __init__(self, file: ArmFile, heading: float) -> None:
        turn = np.array([[cos(heading), -sin(heading), 0], [sin(heading), cos(heading), 0], [0, 0, 1]]).round()
        self.mount = Frame((0, 0, 0), direction(turn @ file.mount.x_axis), direction(turn @ file.mount.z_axis))
        self.rig = place_arm(replace(file, mount=self.mount))
        self.arm, self.axes = self.rig.arm, matrix_of(self.rig.base)[:3, :3]
        self.guesses = _guesses(self.arm)
        self.aim = ik.ANY_WAY if not self.rig.can_tilt else np.array([self.arm.down])
        # A flat arm is tried in its own plane.
        self.aside = self.rig.grip_pose(self.arm.home)[1][1] if self.rig.plane else 0.0

    def span(self, height: float) -> list[float]:
        """The radii at which it reaches both a block on the floor and the top of a tower, from this high a base."""
        block, lift = self.rig.block_size, height * self.arm.reach
        return [
            r
            for r in _RADII
            if all(self._solve(r, z * block, lift, self.aim, self.guesses[0], 12) is not None for z in (0.5, _TOWER))
        ]

    def start(self, lift: float) -> tuple[float, Array] | None:
        """The best pose over the middle of its floor, with its merit."""
        radii = self.span(lift / self.arm.reach)
        if not radii:
            return None
        radius, aims = float(np.clip(_START, *np.percentile(radii, (40, 60)))), [self.aim]
        if self.rig.can_twist and not self.rig.swivels:  # square to the floor, by any quarter turn
            x, y, z = np.array(GRIPPER_DOWN)
            aims = [self.axes.T @ np.array([a, b, z]).T for a, b in ((x, y), (y, -x), (-x, -y), (-y, x))] + aims
        for choices in (aims[:4], aims[4:]):
            tried = (
                self._solve(radius, _HOVER * self.rig.block_size, lift, aim, q, 0)
                for aim in choices
                for q in self.guesses
            )
            if poses := [self._unwound(q) for q in tried if q is not None]:
                return max(((self._merit(q) + len(radii) / len(_RADII), q) for q in poses), key=lambda each: each[0])
        return None

    def _solve(self, radius: float, height: float, lift: float, aim: Array, start: Array, last: int) -> Array | None:
        target = self.axes.T @ (radius * self.arm.reach, self.aside, height - lift)
        found = ik.solve(self.arm, target, aim, start, -lift, last, explain=False)
        if found.q is None and not found.refused and self._nearly(found.closest, target, aim):
            return found.closest
        return found.q

    def _nearly(self, q: Array, target: Array, aim: Array) -> bool:
        """An arm of few joints whose axes are rounded never points exactly down."""
        pose = self.arm.fk(q)
        if len(aim) == ORIENTED:
            square = np.abs(pose[:3, :3] - aim).max() < 0.01
        else:
            square = len(aim) == FREE or pose[:3, 2] @ aim[0] > 0.9999
        return bool(square and np.linalg.norm(pose[:3, 3] - target) < 0.005 * self.arm.reach)

    def _unwound(self, q: Array) -> Array:
        """By whole turns, as near the middle of each range as it can be."""
        turns = np.rint((q - self.guesses[0]) / (2 * pi)) * self.arm.travel["hinge"]
        return q - 2 * pi * turns

    def _merit(self, q: Array) -> float:
        """A good pose holds its elbow and wrist high, and is far from its limits."""
        arm = self.arm
        height = (arm.skeleton(q) @ self.axes[2]).mean() / arm.reach
        twist = (q - self.guesses[0]) / arm.scales
        twist[1:] *= np.where(np.ptp(arm.limits, axis=1) > 6.28, _ENDLESS_TWIST, 1.0)[1:]
        cramped = np.maximum(0.0, 1.0 - np.abs(arm.limits.T - q).min(axis=0) / arm.scales / _CLEAR_OF_LIMIT)
        return float(height - _TWISTED * (twist @ twist + 3 * twist[0] ** 2) / len(q) - cramped.sum())


def _least_height(rig: Rig) -> float:
    """In reaches, of a base that keeps its shoulder and its first link off the floor."""
    boxes = [(compose(rig.base, part.box.pose), part.box.half) for part in link_boxes(rig)[0] if part.link == 1]
    corners = [at[2] - np.abs(np.array(axes)[:, 2]) @ half for (axes, at), half in boxes if not rig.plane]
    return max(
        [_LOWEST_SHOULDER - rig.shoulder[2] / rig.arm.reach, *(_LOWEST_CORNER - z / rig.arm.reach for z in corners)]
    )


def _middle(arm: Arm) -> Array:
    return np.where(np.isinf(arm.limits), 0.0, arm.limits).mean(axis=1)


def _guesses(arm: Arm) -> Array:
    """The middle of each joint's range, and then poses all round it."""
    middle = _middle(arm)
    spread = np.minimum(arm.limits[:, 1] - middle, pi * arm.scales)
    shares = np.random.default_rng(0).uniform(-0.8, 0.8, (_GUESSES, len(middle)))
    shares[0] = 0.0
    shares[: _GUESSES // 2, 0] = 0.0
    return middle + spread * shares


def _with_swivel(file: ArmFile, flat: bool) -> ArmFile:
    """An arm with no wrist hangs its gripper from its last link, which is slight and passes beside it.

    If it is `flat`, its other links run beside that one, or they would rise through every shelf that it serves.
    """
    *inner, last = file.joint
    block, way = file.play.block, np.multiply(last.axis, 0.0 if last.slides else -1.0)
    if flat:
        inner = [replace(j, shift=point(way * ((_BESIDE + _SLIGHT) * block + (j.width or 0.0) / 2))) for j in inner]
    last = replace(last, width=round(_SLIGHT * block, 1), shift=point(way * _BESIDE * block))
    return replace(file, joint=[*inner, last], gripper=replace(file.gripper, swivel=True))


def _lowered(file: ArmFile, lift: int) -> tuple[ArmFile, int]:
    """For an arm that always points down, a gripper and a base `lift` or more high that end its travel at the floor."""
    arm, frame = Arm(as_played(file)), file.gripper.frame
    assert frame
    rises = arm.jacobian(arm.home)[2] * arm.chain["slides"]
    ends = np.where(arm.chain["slides"][:, None], arm.limits - arm.home[:, None], 0.0) * rises[:, None]
    lowest, travel = 1000 * (arm.fk(arm.home)[2, 3] + ends.min(axis=1).sum()), 1000 * np.ptp(ends, axis=1).sum()
    if (block := max(5, int(travel / _TRAVEL))) < file.play.block:
        opening = file.gripper.opening and round(file.gripper.opening * block / file.play.block, 1)
        file = replace(file, play=replace(file.play, block=block), gripper=replace(file.gripper, opening=opening))
    if lowest + lift < 0.0:
        return file, round(-lowest)
    longer = replace(frame, at=point(np.add(frame.at, np.multiply(frame.z_axis, round(lowest + lift)))))
    return replace(file, gripper=replace(file.gripper, frame=longer)), lift


def _standing(file: ArmFile, mount: Frame, lift: int, start: Array) -> ArmFile:
    first = as_played(file).joint[0]
    axes = np.array([mount.x_axis, np.cross(mount.z_axis, mount.x_axis), mount.z_axis]).T
    width, (x, y, z) = first.width or 0.0, (axes @ np.add(first.at, first.shift)).round().tolist()
    posts = [Post((round(1.7 * width),) * 2, (x, y) if mount.z_axis[2] else (x, y + round(1.5 * width)))] * (lift > 0)
    if z > width / 2 and not first.slides:  # the column under the first joint
        posts.append(Post((width, width), (x, y), z, 0, drawn=False))
    arm = Arm(file)
    q = np.clip(start.round(2), *(arm.limits / arm.units[:, None]).round(6).T).tolist()
    file = replace(file, mount=replace(mount, at=(0, 0, lift)), stand=posts, home=q, start=q)
    rig = place_arm(file)
    speed = min(_KEY_SHARE * rig.servo_speed * rig.arm.reach, BRISKEST * rig.block_size)
    return replace(file, play=replace(file.play, speed=max(1, round(1000 * speed)))) if speed < rig.tip_speed else file
