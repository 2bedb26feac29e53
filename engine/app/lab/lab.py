"""What the Lab's panels share: the arm, the target, the solver's settings, and the message on show."""

from collections import deque
from collections.abc import Callable
from math import atan2, hypot, inf

import numpy as np
from numpy.typing import ArrayLike

from ...arms.plans import Plan
from ...errors import Refusal
from ...macros.macro_file import Macro
from ...maths.pose import Pose, apply, compose, pose_of, unapply
from ...maths.rotation import unrotate
from ...maths.vector import DOWN, UP, Array, Vector, add_scaled, dot, length, load, sub
from ...physics.probe import cast_ray
from ...planning.controller import ArmController
from ...planning.scripts import Script
from ...sim.snapshot import Snapshot
from ...view.overlay import Overlay
from ..shell.screen import Shell
from ..sound import Cue
from . import moves
from .sandbox import Sandbox

DAMPINGS = 0.001, 0.5
ORIENTATIONS = "Any way", "Down", "Level"
ERROR_TICKS, ERROR_SAMPLES = 4, 150  # the tracking error is noted this often, and this many are kept

_HOVER = 1.5  # blocks: the target's height over a surface that is clicked
_FURTHEST = 1.6  # reaches: the target stays this near the base
_NOTICE_SECONDS = 4.0  # and longer for a long one


class Lab:
    """Points are in the world unless a name says otherwise."""

    def __init__(self, app: Shell, model: str) -> None:
        self.app, self.model = app, model
        self.live = Sandbox(app, model)
        self.rig = self.live.level.stage.rigs[0]
        self.arm = self.rig.arm
        self.upright = self.rig.upright_plane is not None
        self.axes = np.array(self.rig.base[0])  # rows: the base's axes. `vector @ axes` is in the world
        self.q = self.rig.start  # as this frame shows it
        self.damping, self.orientation = 0.05, 0
        self.heading = 0.0  # of the upright plane through the base and the target
        self.target = self.tool()[1]
        self.target_placed = False  # by a click, since the arm was last sent anywhere else
        self.overlay = Overlay()  # the open panel's, for this frame
        self.play_macro: Callable[[Macro], None] = lambda macro: None
        self.hover = 0.0 if self.upright else _HOVER * self.rig.block_size
        self.errors = deque[float](maxlen=ERROR_SAMPLES)
        self.notice, self.notice_is_bad, self.notice_left = "", False, 0.0
        self._script: Script | None = None
        self._wish: Array | None = None
        self._chaser: Script | None = None
        self.aim_at(self.target)
        self.live.after_tick.append(self._note_error)

    @property
    def controller(self) -> ArmController:
        return self.live.command_source.controller

    @property
    def moving(self) -> bool:
        """Whether one of the Lab's own scripts has the arm."""
        return self._script is not None and self.live.command_source.script is self._script

    @property
    def following(self) -> bool:
        """Whether it is chasing the target."""
        return self.moving and self._script is self._chaser

    @property
    def wish(self) -> Array:
        """Where the arm is, or where a slider or a jog has sent it."""
        return self._wish if self.moving and self._wish is not None else self.q

    @property
    def base_target(self) -> Vector:
        return unapply(self.rig.base, self.target)

    @property
    def error(self) -> float:
        return length(sub(self.tool()[1], self.target))

    def tool(self, q: Array | None = None, s: float | None = None) -> Pose:
        return compose(self.rig.base, pose_of(self.arm.fk(self.q if q is None else q, s)))

    def in_world(self, points: ArrayLike) -> Array:
        return np.asarray(points) @ self.axes + self.rig.base[1]

    def pointing(self, orientation: int | None = None) -> Vector | None:
        """The way that the tool should point at the target, in the base's axes."""
        chosen = self.orientation if orientation is None else orientation
        way = (None, DOWN, self.controller.outward(self.target))[chosen * self.controller.rig.can_tilt]
        return way and unrotate(self.rig.base[0], way)

    def aim_at(self, point: ArrayLike, keep_heading: bool = False) -> None:
        """Moves the target, but not under the floor, out of the arm's plane or out of sight."""
        base, furthest = self.rig.base[1], _FURTHEST * self.arm.reach
        x, y, z = np.clip(np.subtract(point, base), -furthest, furthest).tolist()
        if self.rig.plane:
            x, y, z = add_scaled((x, y, z), self.rig.plane, -dot((x, y, z), self.rig.plane))
        elif not keep_heading and hypot(x, y) > 1e-6:
            self.heading = atan2(y, x)
        self.target = base[0] + x, base[1] + y, max(base[2] + z, 0.0)

    def surface(self, eye: Vector, way: Vector) -> Vector | None:
        """Exactly where a ray meets the first thing on it; or the arm's own plane, if it has only one."""
        distance, _ = cast_ray(self.live.run.sim.world.bodies, eye, way, self.controller.arm.group)
        if self.upright and self.rig.plane:
            closing = dot(way, self.rig.plane)
            distance = dot(sub(self.rig.base[1], eye), self.rig.plane) / closing if abs(closing) > 0.02 else inf
        return add_scaled(eye, way, distance) if 0.0 < distance < inf else None

    def foot(self) -> Vector:
        """The point on the surface under the target."""
        drop, _ = cast_ray(self.live.run.sim.world.bodies, self.target, DOWN, self.controller.arm.group)
        return add_scaled(self.target, UP, -min(drop, self.target[2]))

    def perform(self, script: Script, wish: Array | None = None) -> None:
        self._script, self._wish = self._keeping_pointing(script), wish
        self.live.command_source.perform(self._script)

    def keep_up(self, chase: Callable[[], Script]) -> None:
        """Starts a script that chases the target, unless one is under way."""
        if not self.following:
            self.perform(chase())
            self._chaser = self._script

    def play(self, plan: Plan) -> None:
        self.perform(moves.play(self.controller, plan), plan.end)

    def go_home(self) -> None:
        self.set_joints(self.rig.start)

    def spawn(self) -> None:
        try:
            self.live.spawn()
        except Refusal as refusal:
            self.say(f"No new block: {refusal}", bad=True)

    def clear(self) -> None:
        self.live.clear()

    def restart(self) -> None:
        self.live.restart()
        self.q, self.target_placed = self.rig.start, False
        self.aim_at(self.tool()[1])

    def set_joints(self, q: Array) -> None:
        """As near to `q` as the limits allow, saying so if that is short of it."""
        within = np.clip(q, *self.arm.limits.T)
        for index in np.flatnonzero(np.abs(q - within) > 1e-4 * self.arm.scales)[:1].tolist():
            limit = f"{within[index] / self.arm.units[index]:z.0f}{self.arm.symbols[index]}"
            self.say(f"{self.arm.labels[index]} stops at its limit of {limit}", bad=True, sound=False)
        self.perform(moves.chase(self.controller, within), within)

    def say(self, text: str, bad: bool = False, sound: bool = True, seconds: float = 0.0) -> None:
        self.notice, self.notice_is_bad, self.notice_left = text, bad, seconds or _NOTICE_SECONDS + len(text) / 15
        if bad and sound:
            self.app.audio.play(Cue.DENY)
        self.app.redraw()

    def explain(self, refusal: object) -> str:
        """The kinematics measure from the base, which need not be at the world's origin."""
        text = str(refusal)
        apart = apply(self.rig.base, (1.0, 2.0, 3.0)) != (1.0, 2.0, 3.0)
        return text + " (measured from the base)" * (apart and ("height of" in text or "at (" in text))

    def update(self, seconds: float) -> None:
        self.q, command_source = self.live.snapshot.arms[0].q, self.live.command_source
        if self.app.controls.active or (command_source.busy and not self.following):
            self.target_placed = False
        if self._script and not self.moving:
            self._script = None
            if command_source.refusal:
                self.say(f"The move stopped: {command_source.refusal}", bad=True)
        if 0.0 < self.notice_left <= seconds:
            self.app.redraw()
        self.notice_left = max(self.notice_left - seconds, 0.0)

    def _keeping_pointing(self, script: Script) -> Script:
        controller = self.controller
        try:
            yield from script
        finally:
            controller.keep_pointing()

    def _note_error(self, snapshot: Snapshot) -> None:
        if snapshot.tick % ERROR_TICKS == 0:
            self.errors.append(length(sub(load(self.arm.fk(snapshot.arms[0].q)[:3, 3]), self.base_target)))
