"""A level written in a test, played by holding keys."""

import arm_models
import numpy as np
from staging import level_of

from engine.arms.arm_file import shipped_arms
from engine.control.actions import NOTHING, Action, Input
from engine.control.command_source import CommandSource
from engine.play.run import Run
from engine.sim.clock import ticks

ARMS = shipped_arms()

# For each arm, in mm: two places where a block may stand, and a point to throw at.
PLACES = {
    "learm": ((120, -80, 25), (120, 80, 25), (330, 60)),
    "desk": ((130, 0, 75), (90, 0, 95), (280, 0)),
    "six-axis": ((420, -200, 30), (420, 200, 30), (1000, 150)),
    "long-reach": ((1200, -600, 100), (1200, 600, 100), (3000, 400)),
    "scara": ((300, -130, 20), (300, 130, 20), (700, 80)),
    "helyx-side": ((290, -110, 20), (290, 110, 20), (600, 60)),
    "helyx-hanging": ((200, -150, 20), (200, 150, 20), (650, 60)),
    "helyx-twin": ((330, -140, 20), (330, 140, 20), (700, 60)),
}
SHELVES = "solid = [{ at = [130, 0, 62], size = [30, 24, 6] }, { at = [90, 0, 82], size = [26, 24, 6] }]\n"


def blocks_for(model, count=1):
    """TOML for blocks in the arm's own places."""
    blocks = ", ".join(f'{{ colour = "red", at = {list(at)} }}' for at in PLACES[model][:count])
    return f"block = [{blocks}]\n" + (SHELVES if model == "desk" else "")


class Keyboard:
    """The camera looks along +y, so RIGHT is +x and FORWARD is +y. Positions are in mm."""

    def __init__(self, text="", model="learm", start=None):
        """`start` is joint values, in SI."""
        if start is not None:
            pose = (start / arm_models.model(model).units).tolist()
            text = f"arm = [{{ model = '{arm_models.path_or_id(model)}', start = {pose} }}]\n{text}"
        self.run = Run(level_of(text, arm_models.path_or_id(model)))
        self.command_source = CommandSource(self.run.sim, zones=self.run.level.zones)
        self.yaw = -np.pi / 2
        self.events = []

    @property
    def arm(self):
        return self.command_source.controller.arm

    @property
    def size(self):
        return 1000 * self.arm.rig.block_size

    @property
    def tip(self):
        return 1000 * np.array(self.arm.grip[1])

    def block(self, index=0):
        return 1000 * np.array(self.run.sim.position(index))

    def hold(self, keys, seconds):
        """Returns the tip's position after each tick."""
        path = []
        for _ in range(max(1, ticks(seconds))):
            self.events += self.run.step(self.command_source.command(Input(keys, self.yaw))).events
            path.append(self.tip)
        return np.array(path)

    def wait(self, seconds):
        return self.hold(NOTHING, seconds)

    def tap(self, keys):
        """Press a key, and wait for whatever it starts."""
        self.hold(keys, 0.05)
        for _ in range(ticks(5)):
            self.wait(0)
            if not self.command_source.busy and not self.command_source.arm_keys.tip.lifting:
                break
        self.wait(0.1)

    def steer(self, where, target, also=NOTHING):
        """Press keys until `where()` is at `target`, in as many of x, y and z as it has."""
        pairs = (Action.RIGHT, Action.LEFT), (Action.FORWARD, Action.BACK), (Action.UP, Action.DOWN)
        for _ in range(ticks(8)):
            off = np.array(target) - where()[: len(target)]
            keys = also | (Action.FINE if np.abs(off).max() < 0.5 * self.size else NOTHING)
            for gap, (more, less) in zip(off, pairs, strict=False):
                keys |= more if gap > 0.04 * self.size else less if gap < -0.04 * self.size else NOTHING
            if np.abs(off).max() <= 0.04 * self.size:
                break
            self.hold(keys, 0)
        self.hold(also, 0.1)

    def go(self, *target):
        self.steer(lambda: self.tip, target)

    def fetch(self, index=0):
        self.go(*self.block(index)[:2])
        self.tap(Action.GRIP)

    def aim_at(self, x, y):
        """And wait for the sway to settle."""
        self.hold(Action.THROW, 0.1)
        self.steer(lambda: 1000 * np.array(self.command_source.arm_keys.aim.point), (x, y), Action.THROW)
        while self.command_source.guides().unsteady:
            self.hold(Action.THROW, 0.1)
        self.hold(Action.THROW, 0.05)

    def throw_at(self, x, y):
        """Returns where the preview ended."""
        self.aim_at(x, y)
        preview = 1000 * self.command_source.guides().arc[-1]
        self.tap(NOTHING)
        return preview
