"""What there is to explain in a level. `TipCard` shows each tip the first time that this player meets it."""

from collections.abc import Iterator
from typing import NamedTuple

from ...maths.vector import Vector
from ...play.level import Level
from ...sim.stage import Block, Solid, Stage
from ...view.surfaces import HEAVY, Surface, surface_of
from .rule_tips import rule_tips


class Tip(NamedTuple):
    title: str  # the player's folder remembers it by this, so a tip that is renamed is shown again
    words: str  # a sentence or two. "{grip}" or another Action's name stands for its key, or its button on a pad
    at: Vector | None = None  # where the thing starts, to point it out


# For a player who is racing a level that they have won: one each visit.
EXPERT_TIPS = (
    Tip("Snatch", "Hold {down} over a block, and press {grip} just before you get there. It saves time."),
    Tip("Let go on the move", "Press {grip} while carrying at full speed, and the block flies on."),
    Tip("Shape the arc", "While you aim, {up} raises the arc and {down} flattens it. A flat throw lands sooner."),
    Tip("Catch", "A block that is about to fly past the gripper lights up. Press {grip} to catch it."),
)

_SWAY = Tip("The aim sways", "Wait for the ring to close, or let go of {throw} as the mark crosses the white dot.")


def tips_for(level: Level) -> list[Tip]:
    """The first of each title. Breaking something ends a run, so that tip never waits its turn."""
    tips: dict[str, Tip] = {}
    for tip in (*map(Tip._make, rule_tips(level)), *_toy_tips(level.stage)):
        tips.setdefault(tip.title, tip)
    throwing = any(goal.knocked or goal.destination(()).thrown for goal in level.goals)
    ordered = sorted(tips.values(), key=lambda tip: tip.title != "Fragile")
    return [*ordered, *[_SWAY] * ((throwing or bool(level.file.basket)) and level.file.arc == 1.0)]


def _toy_tips(stage: Stage) -> Iterator[Tip]:
    for block in stage.every_block:
        yield from _block_tips(block)
    for solid in stage.solids:
        yield from _surface_tips(solid)
        if solid.launch:
            yield Tip("Spring pad", "It fires whatever lands on it, the way that it faces.", solid.box.pose[1])
    for plate in stage.plates:
        yield Tip("Plate", "Leave a block on it to work whatever its wire leads to.", plate.pose[1])
    for fan in stage.fans:
        yield Tip("Fan", "Its wind pushes loose blocks, and light ones most.", fan.pose[1])
    for dispenser in stage.dispensers:
        yield Tip(
            "Dispenser", "More blocks come from here. The next one shows on top.", dispenser.blocks[0].box.pose[1]
        )
    for chute in () if stage.feeders else stage.chutes:  # nothing is lost where blocks never run out
        yield Tip("Chute", "A block that goes down it is gone for good.", chute.pose[1])


def _block_tips(block: Block) -> Iterator[Tip]:
    at = block.box.pose[1]
    if block.fragile:
        yield Tip("Fragile", "Do not drop, throw, topple or hit it. Set it down with {grip}.", at)
    if block.ball and block.grabbable:
        yield Tip("Ball", "It rolls. Grab it and throw it as you would a block.", at)
    if block.hinge:
        yield Tip("Hinge", "It turns on its axle. Push it, or drop something on it.", block.hinge.at)
    elif not block.grabbable:
        yield Tip("No grip", "You cannot grab a striped block. Push it or hit it.", at)
    elif block.weight >= HEAVY:
        yield Tip("Heavy block", "It is bound in iron, and slows the arm that holds it.", at)
    if not block.returns and block.grabbable:
        yield Tip("One chance", "A block with dark corners does not come back from out of reach.", at)
    yield from _surface_tips(block)


def _surface_tips(thing: Block | Solid) -> Iterator[Tip]:
    if isinstance(thing, Solid) and thing.launch:  # a spring pad has a look and a tip of its own
        return
    if surface_of(thing) is Surface.ICE:
        yield Tip("Ice", "It is slippery, so things slide a long way.", thing.box.pose[1])
    elif surface_of(thing) is Surface.RUBBER:
        yield Tip("Rubber", "Things bounce off it or grip it, more than usual.", thing.box.pose[1])
