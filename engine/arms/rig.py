"""An arm as a level has it: set in the world on its stand, with a gripper and a pose to start from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import radians
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..maths.pose import Pose, apply, compose, pose_of, unapply
from ..maths.rotation import Rotation, about_z, multiply, rotate, unrotate
from ..maths.vector import DOWN, ZERO, Array, Vector, add_scaled, cross, dot, length, scale, unit
from .abilities import Abilities, find_abilities
from .arm_file import ArmFile, Band, Triple
from .folds import NO_JOINT, Fold, find_elbow, find_tilt_joint, find_wrist
from .geometry import OPENING, ROUNDED, as_played, direction, frame_pose, metres, parallel, shoulder_index
from .model import Arm

GRIPPER_DOWN: Rotation = ((-1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, -1.0))

BRISKEST = 11.0  # blocks a second: a tip that is faster under keys is hard to stop over one
_TIP_SPEED = 0.9  # reaches a second, unless the file says otherwise


class Box(NamedTuple):
    pose: Pose
    half: Vector

    @property
    def width(self) -> float:
        """Its middle edge."""
        return 2.0 * sorted(self.half)[1]


@dataclass(frozen=True, eq=False)
class Rig:
    """What the game knows of an arm, in SI. Ask this, and not the arm's file.

    The grip's frame has its origin at the grip centre, points along z, and parts its fingers along y.
    """

    arm: Arm  # `as_played`, with the level's limits
    base: Pose  # the base frame, in the world
    heading: float  # the level's yaw
    posts: tuple[Box, ...]  # all that is solid about its base
    stand: tuple[Box, ...]  # those of the posts that are drawn
    chosen_start: Array | None

    @cached_property
    def start(self) -> Array:
        """Where play begins, and where the home key goes."""
        q = self.chosen_start
        if q is None:
            ahead = scale(about_z(self.heading)[0], 0.55 * self.arm.reach)
            place = self.base[1][0] + ahead[0], self.base[1][1] + ahead[1], 2.5 * self.block_size
            q = self.reach_for(place, self.arm.home)
        return np.clip(self.arm.home if q is None else q, *self.arm.limits.T)

    @cached_property
    def posture(self) -> Array:
        """The arm's usual pose, whatever the level starts it in. Spare joints drift towards it."""
        return np.array(self.arm.file.start) * self.arm.units if self.arm.file.start else self.start

    @cached_property
    def block_size(self) -> float:
        """The side of the cube that this arm is made for. Tolerances derive from it."""
        return self.arm.file.play.block / 1000

    @property
    def link_count(self) -> int:
        return len(self.arm.file.joint) + len(self.arm.file.segment)

    @property
    def joint_count(self) -> int:
        """The coordinates begin with this many hinges and slides. The rest are soft segments, three to each."""
        return len(self.arm.file.joint)

    @property
    def soft(self) -> bool:
        return bool(self.arm.file.segment)

    @property
    def suction(self) -> bool:
        return self.arm.file.gripper.kind == "suction"

    @property
    def swivels(self) -> bool:
        """Whether the gripper hangs straight down whatever the last link does."""
        return self.arm.file.gripper.swivel

    @cached_property
    def can_tilt(self) -> bool:
        """Whether it can change the way that the gripper points, while the grip centre stays still."""
        return self._abilities.swings > 0

    @cached_property
    def can_lean(self) -> bool:
        """Whether it can do so sideways too, and so point any way."""
        return self._abilities.swings > 1

    @cached_property
    def can_twist(self) -> bool:
        """Whether it can turn the gripper about the gripper's own axis."""
        return self._abilities.twists

    @cached_property
    def free_wrist(self) -> bool:
        """Whether it can give the gripper any orientation."""
        return self.can_lean and self.can_twist

    @cached_property
    def elbow(self) -> Fold:
        return find_elbow(self.arm.file, self.arm.tip[1])

    @cached_property
    def wrist(self) -> Fold:
        """The middle joint of a free wrist."""
        return find_wrist(self.arm.file) if self.free_wrist else Fold()

    @cached_property
    def tilt_joint(self) -> int:
        """The joint that tilts the gripper, on an arm that has only one."""
        if self.can_lean or not self.can_tilt:
            return NO_JOINT
        return find_tilt_joint(self.arm.file, rotate(self.arm.tip[0], self.grip_in_tip[0][2]))

    @cached_property
    def servo_speed(self) -> float:
        """The limit of its slowest hinge, or of a segment's bend, in radians a second."""
        file = self.arm.file
        return radians(min((j.speed or file.speed for j in file.joint if not j.slides), default=file.speed))

    @cached_property
    def top_speed(self) -> float:
        """The same for its fastest joint of any kind."""
        return max([self.servo_speed, *(self.arm.speeds / self.arm.scales)[: self.joint_count].tolist()])

    @cached_property
    def tip_speed(self) -> float:
        """Of the empty gripper under keys, in metres a second."""
        return self.arm.file.play.speed / 1000 if self.arm.file.play.speed else _TIP_SPEED * self.arm.reach

    @property
    def carry_share(self) -> float:
        """The share of `tip_speed` with a block."""
        return self.arm.file.play.carry

    @property
    def palm_depth(self) -> float:
        """How far behind the grip centre the gripper begins."""
        return (self.arm.file.gripper.length - self.arm.file.gripper.centre) / 1000

    @property
    def claw_readings(self) -> Band | None:
        """What the gripper's servo reads when closed and when open, if it counts as one more joint."""
        return self.arm.file.gripper.servo

    @property
    def clearance(self) -> float:
        """The height above the floor that IK keeps the joints and the tip at."""
        return self.arm.file.clearance / 1000

    @property
    def floor_name(self) -> str:
        return self.arm.file.play.floor

    @property
    def shoulder(self) -> Vector:
        """The point that the reach is measured from, in the world, with the arm in its zero pose."""
        joints = self.arm.file.joint
        return apply(self.base, metres(joints[shoulder_index(self.arm.file)].at) if joints else ZERO)

    @cached_property
    def grip_in_tip(self) -> Pose:
        gripper = self.arm.file.gripper
        axes = self.arm.gripper_end[0]
        return axes, scale(axes[2], 0.0 if gripper.swivel else -gripper.centre / 1000)

    @cached_property
    def hanging(self) -> Rotation:
        """The grip's axes when it points down and is square to the arm."""
        return multiply(about_z(self.heading), GRIPPER_DOWN)

    @cached_property
    def plane(self) -> Vector | None:
        """The normal of the one plane that the tip moves in, if all hinges are square to one and all slides in it."""
        joints = self.arm.file.joint
        hinges, slides = ([direction(j.axis) for j in joints if j.slides == kind] for kind in (False, True))
        across = (cross(slides[0], way) for way in (*slides, DOWN, (1.0, 0.0, 0.0)) if slides)
        normal = hinges[0] if hinges else next((unit(way) for way in across if length(way) > ROUNDED), DOWN)
        flat = all(parallel(axis, normal) for axis in hinges) and all(abs(dot(way, normal)) < ROUNDED for way in slides)
        return rotate(self.base[0], normal) if flat and not self.soft else None

    @cached_property
    def upright_plane(self) -> Vector | None:
        """`plane`, if it stands upright: such an arm is seen and driven from the side."""
        return self.plane if self.plane and abs(self.plane[2]) < 0.5 else None

    def span(self, opening: float) -> float:
        """The distance between the fingertips, from closed (0) to open (1)."""
        gripper = self.arm.file.gripper
        widest = gripper.opening / 1000 if gripper.opening else OPENING * self.block_size
        return gripper.closed / 1000 + opening * (widest - gripper.closed / 1000)

    def grip_pose(self, q: Array) -> Pose:
        """The grip's frame in the world."""
        pose = compose(self.base, compose(pose_of(self.arm.fk(q)), self.grip_in_tip))
        return (self.hanging, pose[1]) if self.arm.file.gripper.swivel else pose

    def reach_for(self, centre: Vector, start: Array, pointing: Vector = DOWN) -> Array | None:
        """Joint values near `start` that put the grip centre at a point in the world. None if there are none."""
        gripper = self.arm.file.gripper
        if gripper.swivel:
            found = self.arm.ik(unapply(self.base, centre), start=start)
        else:
            tip = unapply(self.base, add_scaled(centre, pointing, gripper.centre / 1000))
            found = self.arm.ik(tip, start=start, pointing=unrotate(self.base[0], pointing))
        return None if found.reason else found.q

    @cached_property
    def _abilities(self) -> Abilities:
        return find_abilities(self.arm, self.grip_in_tip)


def place_arm(
    file: ArmFile,
    at: Triple | None = None,
    yaw: float = 0.0,
    limits: Mapping[str, Band] | Sequence[Band] = (),
    start: Sequence[float] | None = None,
) -> Rig:
    """The arguments are a level's, in millimetres and degrees."""
    arm = _with_limits(Arm(as_played(file)), limits)
    mount, turn = frame_pose(file.mount), about_z(radians(yaw))
    origin = metres(at) if at else mount[1]
    posts = []
    for post in file.stand:
        top, bottom = post.top / 1000, -origin[2] if post.bottom is None else post.bottom / 1000
        if top > bottom:
            centre = apply((turn, origin), (post.at[0] / 1000, post.at[1] / 1000, (top + bottom) / 2))
            posts.append((Box((turn, centre), (post.size[0] / 2000, post.size[1] / 2000, (top - bottom) / 2)), post))
    if start is not None and len(start) != len(arm.home):
        raise InputError(f"start: expected {len(arm.home)} values ({', '.join(arm.names)}), got {len(start)}")
    pose = start or file.start
    q = None if pose is None else np.array(pose, float) * arm.units
    stand = tuple(box for box, post in posts if post.drawn)
    return Rig(arm, (multiply(turn, mount[0]), origin), radians(yaw), tuple(box for box, _ in posts), stand, q)


def _with_limits(arm: Arm, bands: Mapping[str, Band] | Sequence[Band]) -> Arm:
    if not bands:
        return arm
    if not isinstance(bands, Mapping):
        if len(bands) != len(arm.names):
            raise InputError(f"limits: expected {len(arm.names)} bands ({', '.join(arm.names)}), got {len(bands)}")
        bands = dict(zip(arm.names, bands, strict=True))
    limits = arm.limits.copy()
    for name, (low, high) in bands.items():
        if low > high:
            raise InputError(f"limits: {name}: the lower limit {low:g} is above the upper limit {high:g}")
        index = arm.index(name)
        limits[index] = low * arm.units[index], high * arm.units[index]
    return Arm(arm.file, limits)
