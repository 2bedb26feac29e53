"""Finding the arm in a robot's tree, among its fingers, cameras and wheels."""

import re
from math import dist, fsum
from typing import NamedTuple

from ...errors import InputError
from ...maths.vector import length
from ...words import counted, fold, unknown
from .robot import Robot, TreeJoint

_SENSORS = "camera|cam[ _]|lidar|laser|sensor|optical|kinect|realsense"
_NOT_THE_ARM = re.compile(rf"finger|thumb|knuckle|moving.?jaw|^jaw|wheel|caster|{_SENSORS}")  # a joint, or its child
_WORKS_THE_GRIPPER = re.compile(r"gripper(?!.*(roll|rotat|base))|jaw|claw")  # a joint
_FLANGES = "tool0", "flange", "hand$", r"(^|_)(ee|eef|tool|end.?effector|tip)(_link|_frame)?$"  # the likeliest first
_PAST_THE_FLANGE = re.compile(rf"tcp|grasp|gripper_frame|finger|jaw|{_SENSORS}")
_FINGER_LENGTH = 0.35  # of the arm's: two like branches that are shorter are fingers, whatever they are called
_RIVAL = 4  # joints: a second chain as long as this may be the arm that is wanted


class Ambiguous(InputError):
    """Several chains might be the arm. `tips` has the link at the end of each, with its number of joints."""

    def __init__(self, robot: Robot, tips: dict[str, int]) -> None:
        choices = ", ".join(f"{link} ({counted(count, 'joint')})" for link, count in tips.items())
        super().__init__(f"{robot.source}: has several arms; choose the end of one with --tip: {choices}")
        self.tips = tips


class Chain(NamedTuple):
    joints: list[TreeJoint]  # those that move, from the root outward
    tip: str


def find_chain(robot: Robot, tip: str | None) -> Chain:
    if tip is None:
        tip = robot.tip or _likeliest_tip(robot)
    elif tip not in robot.poses:
        alike = [link for link in robot.poses if fold(link) == fold(tip)]
        if len(alike) != 1:
            raise InputError(f"{robot.source}: --tip: {unknown('link', tip, robot.poses)}")
        tip = alike[0]
    joints = _moving(robot, tip)
    if not joints:
        raise InputError(f"{robot.source}: --tip: no joint moves the link {tip!r}")
    for joint in joints:
        if joint.follows:
            coupled = f"the joint {joint.name!r} mimics {joint.follows!r}, and an arm's joints must each move alone"
            raise InputError(f"{robot.source}: {coupled}; choose a link before it with --tip")
    return Chain(joints, tip)


def _moving(robot: Robot, link: str) -> list[TreeJoint]:
    return [joint for joint in robot.path_to(link) if joint.kind != "fixed"]


def _likeliest_tip(robot: Robot) -> str:
    ends = _ends(robot, by_name=True) or _ends(robot, by_name=False)
    counts = {_flange(robot, link): len(_moving(robot, link)) for link in ends}
    most = max(counts.values())
    tips = {link: counts[link] for link in sorted(counts, key=lambda link: -counts[link])}
    rivals = {link: count for link, count in tips.items() if count >= min(most, _RIVAL)}
    if len(rivals) > 1:
        raise Ambiguous(robot, rivals)
    return next(iter(rivals))


def _ends(robot: Robot, by_name: bool) -> list[str]:
    """The last moving link of each chain. It works inward, so that each link's branches are known before it."""
    branches: dict[str, list[list[str]]] = {link: [] for link in robot.poses}  # for each that moves, its ends
    for joint in reversed(list(robot.beyond(robot.root))):
        onward = branches[joint.child]
        if joint.kind == "fixed":
            branches[joint.parent] += onward
            continue
        ends = [] if _are_fingers(robot, joint.child, onward) else [end for branch in onward for end in branch]
        name = fold(joint.name)
        named = _NOT_THE_ARM.search(name) or _NOT_THE_ARM.search(fold(joint.child)) or _WORKS_THE_GRIPPER.search(name)
        if ends or not (by_name and (named or joint.follows)):
            branches[joint.parent].append(ends or [joint.child])
    return [end for branch in branches[robot.root] for end in branch]


def _are_fingers(robot: Robot, hand: str, branches: list[list[str]]) -> bool:
    if len(branches) < 2:
        return False
    arm = fsum(length(joint.origin[1]) for joint in robot.path_to(hand))
    ends = (robot.poses[end][1] for branch in branches for end in branch)
    depths = sorted(max(len(_moving(robot, end)) for end in branch) for branch in branches)
    return depths[-1] - depths[-2] <= 1 and all(dist(end, robot.poses[hand][1]) < _FINGER_LENGTH * arm for end in ends)


def _flange(robot: Robot, last: str) -> str:
    """The link, of those fixed to the last that moves, on which a gripper would be bolted."""
    links = [last, *(j.child for j in robot.beyond(last, fixed=True) if not _PAST_THE_FLANGE.search(fold(j.child)))]
    for pattern in _FLANGES:
        for link in links:
            if re.search(pattern, fold(link)):
                return link
    while len(onward := [joint.child for joint in robot.below.get(last, ()) if joint.child in links]) == 1:
        last = onward[0]
    return last
