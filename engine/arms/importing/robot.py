"""A robot as its own description has it: a tree of named links, in metres and radians."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from ...errors import InputError
from ...maths.pose import AT_REST, Pose, compose
from ...maths.vector import UP, Vector

Kind = Literal["hinge", "slide", "fixed"]

LARGEST = 1e100  # of the numbers in a description, so that their squares are finite


class TreeJoint(NamedTuple):
    name: str
    kind: Kind
    parent: str
    child: str
    origin: Pose  # the child's frame in the parent's, with the joint at zero
    axis: Vector = UP  # in the child's frame
    limits: tuple[float, float] | None = None
    speed: float | None = None
    follows: str | None = None  # the joint that drives it


class Robot:
    def __init__(
        self,
        source: Path,
        name: str,
        joints: Sequence[TreeJoint],
        colours: dict[str, list[str]],
        notes: list[str],
        tip: str | None = None,
    ) -> None:
        """`colours` are those of each link's parts. Raises InputError unless the joints make one tree."""
        self.source, self.name, self.colours, self.notes = source, name, colours, notes
        self.tip = tip  # the end of its arm, if the description leaves no doubt
        self.above: dict[str, TreeJoint] = {}  # by link: the joint that carries it
        self.below: dict[str, list[TreeJoint]] = defaultdict(list)
        for joint in joints:
            if other := self.above.get(joint.child):
                both = f"both {other.name!r} and {joint.name!r}"
                raise InputError(f"{source}: the link {joint.child!r} is the child of {both}; a link has one parent")
            self.above[joint.child] = joint
            self.below[joint.parent].append(joint)
        if not any(joint.kind != "fixed" for joint in joints):
            raise InputError(f"{source}: has no joint that moves")
        roots = [link for link in self.below if link not in self.above]
        if len(roots) > 1:
            raise InputError(f"{source}: no joint joins the links {roots[0]!r} and {roots[1]!r}; a robot is one tree")
        self.root = roots[0] if roots else ""
        self.poses = {self.root: AT_REST}  # of each link in the root's frame, with every joint at zero
        for joint in self.beyond(self.root):
            self.poses[joint.child] = compose(self.poses[joint.parent], joint.origin)
        if looped := [link for link in self.above if link not in self.poses]:
            raise InputError(f"{source}: the joints go round in a loop, through the link {looped[0]!r}")

    def beyond(self, link: str, fixed: bool = False) -> Iterator[TreeJoint]:
        """All the joints that a link carries, the nearest first; or only those of what is `fixed` to it."""
        links = [link]
        for parent in links:
            for joint in self.below.get(parent, ()):
                if not fixed or joint.kind == "fixed":
                    links.append(joint.child)
                    yield joint

    def path_to(self, link: str) -> list[TreeJoint]:
        """The joints from the root."""
        path = []
        while link != self.root:
            path.append(self.above[link])
            link = path[-1].parent
        return path[::-1]
