"""The sequencer: it runs a macro's steps, one after another, as a script for the Driver."""

from collections.abc import Sequence

from ...errors import InputError, Refusal
from ...physics.bodies import pose_of_body
from ...sim.goals import Goal, Zone
from .. import assists
from ..driver import Driver
from ..hand import Hand, Script
from . import steps
from .angles import joint_index, pose_for
from .library import gestures_for, is_for
from .macro_file import (
    Aimed,
    Angles,
    Close,
    Grab,
    Home,
    Macro,
    Move,
    Open,
    Place,
    Step,
    Throw,
    Timed,
    Wait,
    running_order,
)
from .motion import direct, follow, work_gripper
from .targets import Targets

_WAIT_SECONDS = 0.5


class Sequencer:
    def __init__(
        self, driver: Driver, macro: Macro, zones: Sequence[Zone] = (), goals: Sequence[Goal] = (), arm: int = 0
    ) -> None:
        """Raises InputError if the macro names what this level lacks. Steps move `arm` until one names another."""
        self.driver, self.macro, self._first_arm = driver, macro, arm
        self.targets = Targets(driver.sim, zones, goals)
        self.order = running_order(macro.steps)
        self.done = 0  # steps, with the loops unrolled
        self.pause_at: int | None = None  # it waits, instead of beginning a step, while `done` is this
        self.failed = False
        self._check()

    @property
    def index(self) -> int | None:
        """Which of the macro's steps is running, or is next, or failed. None once all are done."""
        return self.order[self.done] if self.done < len(self.order) else None

    @property
    def paused(self) -> bool:
        return self.done == self.pause_at

    def script(self) -> Script:
        """Raises a Refusal that names the step and the cause."""
        driver, moved = self.driver, set[Hand]()
        driver.active = self._first_arm
        try:
            for index in self.order:
                while self.paused:
                    yield
                step = self.macro.steps[index]
                assert isinstance(step, Timed)
                driver.active = step.arm - 1 if step.arm else driver.active
                moved.add(driver.hand)
                driver.hand.fault = None
                yield from self._noting_grabs(driver.hand, self._perform(driver.hand, step))
                self.done += 1
        except Refusal as refusal:
            self.failed = True
            driver.hand.stop()
            raise Refusal(f"step {index + 1} ({step.do}): {refusal}") from None
        finally:
            for hand in moved:
                hand.keep_pointing()

    def _perform(self, hand: Hand, step: Step) -> Script:
        match step:
            case Open() | Close():
                yield from work_gripper(hand, isinstance(step, Close), step.seconds)
            case Wait():
                yield from assists.wait(_WAIT_SECONDS if step.seconds is None else step.seconds)
            case Home():
                yield from steps.home(hand, step)
            case Angles():
                q, opening = pose_for(hand, step, hand.arm.q, hand.arm.opening)
                yield from follow(hand, direct(hand, q), step.seconds, step.release, opening)
            case Move():
                yield from steps.move(hand, self.targets, step)
            case Grab():
                yield from steps.grab(hand, self.targets, step)
            case Place():
                yield from steps.place(hand, self.targets, step)
            case Throw():
                yield from steps.throw_at(hand, self.targets, step)

    def _noting_grabs(self, hand: Hand, script: Script) -> Script:
        for _ in script:
            empty = not hand.arm.hold
            yield
            if empty and hand.arm.hold:
                self.targets.taken_from[hand.arm.holding] = pose_of_body(hand.sim.blocks[hand.arm.holding])

    def _check(self) -> None:
        macro, hands = self.macro, self.driver.hands
        hand = hands[self._first_arm]
        if not is_for(macro, arm := hand.rig.arm.file):
            raise InputError(
                f"the poses of {macro.name} are for {', '.join(macro.arms)}, and this level's arm is the {arm.name}; "
                f"its gestures are: {', '.join(gestures_for(arm))}"
            )
        seen = set[tuple[int, Hand]]()
        for index in self.order:
            step = macro.steps[index]
            assert isinstance(step, Timed)
            try:
                if step.arm and step.arm > len(hands):
                    raise InputError(f"arm: there is no arm {step.arm}; this level has {len(hands)}")
                hand = hands[step.arm - 1] if step.arm else hand
                if (index, hand) not in seen:
                    seen.add((index, hand))
                    self._check_names(hand, step)
            except InputError as error:
                raise InputError(f"step {index + 1}: {error}") from None

    def _check_names(self, hand: Hand, step: Step) -> None:
        if isinstance(step, Angles):
            for name in (*step.joints, *step.by):
                joint_index(hand, name)
        if isinstance(step, Aimed) and step.zone:
            self.targets.zone_index(step.zone)
        if isinstance(step, Aimed | Grab) and isinstance(step.block, int) and step.block > len(hand.sim.blocks):
            raise InputError(f"block: there is no block {step.block}; this level has {len(hand.sim.blocks)}")
