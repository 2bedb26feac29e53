"""The sequencer: it runs a macro's steps, one after another, as a script for the Driver."""

from collections.abc import Sequence

from ..control.command_source import CommandSource
from ..errors import InputError, Refusal
from ..physics.bodies import pose_of_body
from ..planning.controller import ArmController
from ..planning.scripts import Script, wait
from ..play.goal import Goal
from ..play.zone import Zone
from ..sim.clock import ticks
from . import steps
from .angles import joint_index
from .clock import StepClock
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
from .targets import Targets


class Sequencer:
    def __init__(
        self,
        command_source: CommandSource,
        macro: Macro,
        zones: Sequence[Zone] = (),
        goals: Sequence[Goal] = (),
        arm: int = 0,
    ) -> None:
        """Raises InputError if the macro names what this level lacks. Steps move `arm` until one names another."""
        self.command_source, self.macro, self._first_arm = command_source, macro, arm
        self.targets = Targets(command_source.sim, zones, goals)
        self.order = running_order(macro.steps)
        self.done = 0  # steps, with the loops unrolled
        self.pause_at: int | None = None  # it waits, instead of beginning a step, while `done` is this
        self.failed = False
        self._clock = StepClock(command_source.sim)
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
        command_source, moved = self.command_source, set[ArmController]()
        command_source.active = self._first_arm
        try:
            for index in self.order:
                while self.paused:
                    yield
                step = self.macro.steps[index]
                assert isinstance(step, Timed)
                command_source.active = step.arm - 1 if step.arm else command_source.active
                moved.add(command_source.controller)
                command_source.controller.report(None)
                yield from self._noting_grabs(command_source.controller, self._perform(command_source.controller, step))
                self.done += 1
            if self._clock.pending:
                yield
        except Refusal as refusal:
            self.failed = True
            command_source.controller.stop()
            raise Refusal(f"step {index + 1} ({step.do}): {refusal}") from None
        finally:
            for controller in moved:
                controller.keep_pointing()

    def _perform(self, controller: ArmController, step: Timed) -> Script:
        clock = self._clock
        clock.begin(step.seconds)
        match step:
            case Open() | Close():
                yield from steps.work_gripper(controller, clock, isinstance(step, Close))
            case Wait():
                yield from wait(clock.allot(0, ticks(0.5)))
            case Home():
                yield from steps.home(controller, clock)
            case Angles():
                yield from steps.angles(controller, clock, step)
            case Move():
                yield from steps.move(controller, clock, self.targets, step)
            case Grab():
                yield from steps.grab(controller, clock, self.targets, step)
            case Place():
                yield from steps.place(controller, clock, self.targets, step)
            case Throw():
                yield from steps.throw_at(controller, clock, self.targets, step)

    def _noting_grabs(self, controller: ArmController, script: Script) -> Script:
        for _ in script:
            empty = not controller.arm.hold
            yield
            if empty and controller.arm.hold:
                self.targets.taken_from[controller.arm.holding] = pose_of_body(
                    controller.sim.blocks[controller.arm.holding]
                )

    def _check(self) -> None:
        macro, controllers = self.macro, self.command_source.controllers
        controller = controllers[self._first_arm]
        if not is_for(macro, arm := controller.rig.arm.file):
            raise InputError(
                f"the poses of {macro.name} are for {', '.join(macro.arms)}, and this level's arm is the {arm.name}; "
                f"its gestures are: {', '.join(gestures_for(arm))}"
            )
        seen = set[tuple[int, ArmController]]()
        for index in self.order:
            step = macro.steps[index]
            assert isinstance(step, Timed)
            try:
                if step.arm and step.arm > len(controllers):
                    raise InputError(f"arm: there is no arm {step.arm}; this level has {len(controllers)}")
                controller = controllers[step.arm - 1] if step.arm else controller
                if (index, controller) not in seen:
                    seen.add((index, controller))
                    self._check_names(controller, step)
            except InputError as error:
                raise InputError(f"step {index + 1}: {error}") from None

    def _check_names(self, controller: ArmController, step: Step) -> None:
        if isinstance(step, Angles):
            for name in (*step.joints, *step.by):
                joint_index(controller, name)
        if isinstance(step, Aimed) and step.zone:
            self.targets.zone_index(step.zone)
        if isinstance(step, Aimed | Grab) and isinstance(step.block, int) and step.block > len(controller.sim.blocks):
            raise InputError(f"block: there is no block {step.block}; this level has {len(controller.sim.blocks)}")
