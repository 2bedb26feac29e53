"""A few words when something that the player did has come to nothing. It reads the run and changes none of it."""

import numpy as np

from ...arms.tolerances import ALIGNED
from ...control.actions import MOVE_KEYS, Action, Mode
from ...control.intent import key_directions
from ...maths.vector import DOWN, dot, length, sub
from ...physics.bodies import pose_of_body
from ...play.goal import COUNTS
from ...play.umpire import Umpire
from ...play.zone import outside
from ...sim.clock import ticks
from ...sim.command import HELD
from ...sim.roles import BLOCK
from ...sim.snapshot import NO_BLOCK, Event, Happening, Snapshot
from ..live.live_run import LiveRun
from ..live.prompts import MOVE
from ..live.seat import Seat

_SHOWN = ticks(4.0)
_TAP = ticks(0.25)  # an aim shorter than this was not steered
_UNSTEADY = 0.3  # of the first sway: a throw made with more than this left was hurried
_NEAR = 0.6  # blocks: this far outside a pad is a near miss
_NEARBY, _OVER = 4.0, 0.4  # blocks: one this near was the one meant, and one this near is under the hand
_MISS_READ = ticks(2.0)  # in which the throw that was to follow a missed grab gets no words of its own
_MOST_JUDGED = 4  # in one tick, when a heap settles
_STEERING, _TWISTS = Action(sum(MOVE)), Action.TWIST_LEFT | Action.TWIST_RIGHT
_NOTHING_THERE = "Nothing to grab. Move{} until a block lights up."
_MODES = {
    Mode.JOINT: "Joint mode: each pair of keys turns one joint.",
    Mode.TOOL: "Tool frame mode: the gripper moves along its own axes.",
    Mode.TENDON: "Tendon mode: each pair of keys winds one motor.",
}


class Coach:
    """For one attempt. `observe` is given every tick."""

    def __init__(self, live: LiveRun, seat: Seat | None = None, newcomer: bool = False) -> None:
        self._newcomer = newcomer
        self._live, self._run, self._seat = live, live.run, seat or live.seats[0]
        self._words, self._until = "", 0
        self._mode = Mode.TIP if newcomer else self._seat.command_source.mode  # so a restart explains it again
        self._held, self._steered = 0, False
        self._still = self._run.referee.still.copy()
        self._aimed = 0  # ticks, with the block that is in the grip
        self._has_aimed = False  # some aim of this attempt was steered
        self._unsteady = 0.0  # as that aim ended
        self._loose: dict[int, tuple[int, float]] = {}  # those two, for each block that is let go and yet to settle

    @property
    def words(self) -> str:
        words = self._words if self._run.tick < self._until else ""
        return words.format(self._way_to_a_block()) if words == _NOTHING_THERE else words

    def notice_keys(self) -> None:
        """Once a frame as well as every tick, since some keys do not start the clock."""
        source = self._seat.command_source
        before, self._held = self._held, int(source.controller.row[HELD])
        if self._held == before and source.mode is self._mode:  # arithmetic on flags is slow
            return
        pressed, holding = Action(self._held & ~before), source.controller.arm.hold
        if source.mode is not self._mode:
            self._mode = mode = source.mode
            self._say(f"{_MODES[mode]} {self._key(Action.MODE)} changes mode." if mode in _MODES else "")
        elif Action.THROW in pressed and not (source.busy or holding or self._has_just_missed):
            self._say(f"Nothing to throw. Grab a block with {self._key(Action.GRIP)} first.")
        elif pressed & _TWISTS and not self._steered and source.mode is Mode.TIP:
            self.point_to_the_keys("That key twists the gripper." * source.controller.rig.can_twist)
        elif pressed & _STEERING and not self._steered:
            self._steered = True
            self._until *= source.mode is not Mode.TIP  # what another mode is, is still worth reading

    def point_to_the_keys(self, slip: str) -> None:
        """For a newcomer who has tried another way to move the arm."""
        if self._newcomer and not self._steered:
            self._say(f"{slip} Move the arm with {self._move_keys}.".lstrip())

    def observe(self, snapshot: Snapshot) -> None:
        command_source = self._seat.command_source
        self.notice_keys()
        if aim := command_source.arm_keys.aim:
            self._aimed, self._unsteady = self._aimed + 1, self._seat.guides.unsteady
            self._has_aimed |= aim.steered
        if self._words == _NOTHING_THERE and self._seat.guides.target != NO_BLOCK:
            self._say("")
        for event in filter(self._is_own, snapshot.events):
            if event.kind is Happening.MISS:
                self._say(_NOTHING_THERE)
            elif event.kind is Happening.GRAB:
                self._aimed, self._unsteady, self._until = 0, 0.0, 0
                self._loose.pop(event.block, None)
            elif event.kind is Happening.RELEASE:
                self._loose[event.block] = self._aimed, self._unsteady
            elif event.kind is Happening.SPAWN:  # its slot may have held another
                self._loose.pop(event.block, None)
            elif (
                event.kind is Happening.REMOVE and not self._run.level.file.game and (why := self._why_not(event.block))
            ):
                self._say(why)
            elif event.kind is Happening.BREAK and event.block in self._loose:
                del self._loose[event.block]
                self._say(f"It was fragile. Carry it, and set it down with {self._key(Action.GRIP)}.")
            elif event.kind is Happening.FUMBLE and event.block in self._loose:
                umpire = Umpire(self._run, command_source.active)
                self._say(umpire.why_missed(event.block, event.at) or self._throw_advice(event.block))
            elif event.kind is Happening.RETURN:
                self._say(self._throw_advice(event.block) or "That block was out of reach, so it is back at its start.")
                self._loose.pop(event.block, None)
        referee = self._run.referee
        stopped, self._still = referee.still & ~self._still, referee.still.copy()
        for block in np.flatnonzero(stopped)[:_MOST_JUDGED].tolist():
            if why := self._why_not(block):
                self._say(why)
            self._loose.pop(block, None)

    def _is_own(self, event: Event) -> bool:
        """Of two players, the one whose gripper is nearer made a grab, a miss or a release."""
        if event.kind not in (Happening.MISS, Happening.GRAB, Happening.RELEASE):
            return True
        away = [length(sub(arm.grip[1], event.at)) for arm in self._run.sim.arms]
        return away.index(min(away)) in self._seat.command_source.arms

    def _say(self, words: str) -> None:
        self._words, self._until = words, self._run.tick + _SHOWN

    def _key(self, action: Action) -> str:
        return "".join(self._seat.driver.labels(action))

    @property
    def _has_just_missed(self) -> bool:
        return self._words == _NOTHING_THERE and self._run.tick < self._until - _SHOWN + _MISS_READ

    def _way_to_a_block(self) -> str:
        """Such as " with S", if one is near. On a flat screen a hand behind a block seems to be over it."""
        source, blocks = self._seat.command_source, self._run.sim.blocks
        controller = source.controller
        offsets = blocks["position"][blocks["alive"] & (blocks["role"] == BLOCK)] - controller.at
        offsets = offsets[offsets[:, 2] < 0.0] * (1.0, 1.0, 0.0) / controller.block_size
        away = np.linalg.norm(offsets, axis=1)
        from_above = source.mode is Mode.TIP and dot(controller.axes[2], DOWN) > ALIGNED
        if not (from_above and (away < _NEARBY).any()):
            return ""
        ways = key_directions(controller.rig.upright_plane, self._live.viewport.orbit.steering_yaw)
        gaps = zip((np.array(ways) @ offsets[away.argmin()]).tolist(), MOVE_KEYS, strict=False)
        keys = [self._key(pair[gap < 0.0]) for gap, pair in gaps if abs(gap) > _OVER]
        return f" with {' and '.join(keys)}" if keys else ""

    @property
    def _move_keys(self) -> str:
        return " ".join(self._seat.driver.labels(*MOVE))

    def _throw_advice(self, block: int) -> str:
        """For a throw that missed because it was never steered, or was hurried."""
        aimed, unsteady = self._loose.get(block, (0, 0.0))
        if not aimed or any(goal.knocked for goal in self._run.level.goals):  # then it is not meant to count
            return ""
        if aimed < _TAP or not (self._has_aimed or unsteady > _UNSTEADY):
            return f"Keep {self._key(Action.THROW)} held, steer the arc with {self._move_keys}, and then let go."
        return "The aim was still swaying. Hold it for longer, or time your release." * (unsteady > _UNSTEADY)

    def _why_not(self, block: int) -> str:
        """Why a block that has just settled counts for nothing; empty if it does, or was not meant to."""
        run, referee = self._run, self._run.referee
        goals = sorted(run.level.goals, key=lambda goal: not referee.suits(goal, block))
        verdicts = [referee.verdict(goal, block) for goal in goals]
        if COUNTS in verdicts or not (block in self._loose or run.sim.touched[block] >= 0):
            return ""
        for goal, verdict in zip(goals, verdicts, strict=True):
            meant = block in self._loose or referee.suits(goal, block)
            if meant and (why := goal.objection(verdict, run.level.zones[goal.zone])):
                return why
        for goal in goals if block in self._loose else ():
            zone, centre = run.level.zones[goal.zone], run.sim.position(block)
            pose = referee.zone_pose(zone)
            near = 0.0 < outside(zone, pose, centre) < _NEAR * run.sim.size
            level_with_it = 0.0 < centre[2] - pose[1][2] < goal.count * run.sim.size
            if near and level_with_it and not zone.wall and referee.suits(goal, block):
                return f"Nearly. The middle of the block must be over {zone.words}."
        return self._throw_advice(block)


def on_target(live: LiveRun, seat: Seat | None = None) -> bool:
    """Whether the held block would count if it came to rest where the guides show."""
    run, guides = live.run, (seat or live).guides
    block = run.snapshot.arms[guides.arm].holding
    if block == NO_BLOCK:
        return False
    if run.level.file.game:
        umpire = Umpire(run, guides.arm)
        if guides.landing and guides.arc is not None and not guides.glancing:
            return umpire.would_score(block, guides.landing, tuple(guides.arc[0]))
        return bool(guides.footprint and umpire.would_score(block, guides.footprint[1]))
    if guides.footprint:
        goals, pose = list(run.level.goals), guides.footprint
        let_go = pose[1]
    elif guides.landing and guides.arc is not None and not guides.glancing:
        # Nobody can say how a thrown block will settle, nor is a moving bin where it will be.
        goals = [goal for goal in run.level.goals if not goal.destination(()).placed]
        goals = [goal for goal in goals if not run.level.zones[goal.zone].shuttle]
        pose, let_go = (pose_of_body(run.sim.blocks[block])[0], tuple(guides.arc[-1])), tuple(guides.arc[0])
    else:
        return False
    return any(run.referee.would_count(goal, block, pose, let_go) for goal in goals)
