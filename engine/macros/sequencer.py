"""The sequencer: it runs a macro's steps, one after another, as a script for the command source."""

from ..control.command_source import CommandSource
from ..errors import InputError, Refusal
from ..planning.controller import ArmController
from ..planning.scripts import EFFORT_A_MILLISECOND, Activity, Script
from ..play.run import Run
from .angles import joint_index
from .library import gestures_for, is_for
from .macro_file import Aimed, Angles, Grab, Macro, Step, Timed, running_order
from .steps import Steps

_EFFORT_A_TICK = 4 * EFFORT_A_MILLISECOND  # a longer plan takes several ticks, so that no frame is late for it


class Sequencer:
    def __init__(self, run: Run, command_source: CommandSource, macro: Macro, arm: int = 0) -> None:
        """Raises InputError if the macro names what this level lacks. Steps move `arm` until one names another."""
        self.command_source, self.macro, self._first_arm = command_source, macro, arm
        self._steps = Steps(run, command_source.controllers[arm])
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
        command_source, moved = self.command_source, set[ArmController]()
        command_source.active = self._first_arm
        try:
            for index in self.order:
                while self.paused:
                    yield
                step = self.macro.steps[index]
                assert isinstance(step, Timed)
                command_source.active = step.arm - 1 if step.arm else command_source.active
                moved.add(controller := command_source.controller)
                controller.report(None)
                following = [self.macro.steps[later] for later in self.order[self.done + 1 : self.done + 2]]
                yield from self._paced(controller, self._steps.perform(controller, step, *following))
                self.done += 1
            if self._steps.clock.pending:
                yield
        except Refusal as refusal:
            self.failed = True
            command_source.controller.stop()
            raise Refusal(f"step {index + 1} ({step.do}): {refusal}") from None
        finally:
            for controller in moved:
                controller.keep_pointing()

    def _paced(self, controller: ArmController, activity: Activity[None]) -> Script:
        spent = 0
        for effort in activity:
            spent += _EFFORT_A_TICK if effort is None else effort
            if spent >= _EFFORT_A_TICK:
                spent, held = 0, controller.arm.holding
                yield
                if controller.arm.holding != held:
                    self._steps.targets.note_grip(held, controller.arm.holding)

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
            self._steps.targets.zone(step.zone)
        sim, number = controller.sim, step.block if isinstance(step, Aimed | Grab) else None
        count = max(len(sim.stage.every_block), len(sim.pool) - sim.pool.count(None))
        if isinstance(number, int) and number > count and not any(sim.pool[number - 1 : number]):
            raise InputError(f"block: there is no block {number}; this level has {count}")
