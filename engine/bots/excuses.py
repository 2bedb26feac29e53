"""Saying plainly why a bot has stopped: which goal, which block, and any trick that it lacks."""

from collections.abc import Iterator

from ..play.level import Level
from .jobs import JobChooser


def excuse(jobs: JobChooser) -> str:
    needs, level = jobs.needs, jobs.run.level
    if not (unmet := needs.unmet()):
        return "put the blocks in place, but they would not lie still"
    goal, destination = unmet[0], needs.destination(unmet[0])
    wishes = (wish for wish in needs.wishes(jobs.operator.controller.at) if wish.goal == goal and wish in jobs.trouble)
    if destination.caught:
        why = "a block has to be caught"
    elif wish := next(wishes, None):
        why = f"block {wish.block + 1} ({jobs.sim.block(wish.block).colour}): {jobs.trouble[wish]}"
    else:
        why = " ".join(filter(None, ("there is no", destination.colour or goal.colour, "block left to use")))
    what = f"the {goal.kind} goal on {level.zones[goal.zone].name!r} ({len(needs.placed[goal])} of {goal.count})"
    return f"could not finish {what}: {why}{lacking(level)}"


def lacking(level: Level) -> str:
    """A clause to end a refusal with, if the level has things that the bots cannot use."""
    tricks = " or ".join(_tricks(level))
    return tricks and f". The level may need a trick that it lacks: it cannot {tricks}"


def _tricks(level: Level) -> Iterator[str]:
    stage, limits = level.stage, level.file.limits
    present = {
        "catch": any(goal.destination(()).caught for goal in level.goals),
        "work a plate": stage.plates,
        "use a fan": stage.fans,
        "use a spring pad": any(solid.launch for solid in stage.solids),
        "work a hinge": any(block.hinge for block in stage.every_block),
        "push a block": any(not (block.grabbable or block.hinge) for block in stage.every_block),
        "plan an order of moves round a rule": level.file.forbid,
        "move several blocks at once": limits.grabs is not None,
        "hurry": limits.seconds is not None,
    }
    return (trick for trick, there in present.items() if there)
