"""Sending a block by belt: to a zone that is out of reach, or to another arm."""

from itertools import islice

from ..maths.vector import UP, ZERO, Vector, add_scaled
from ..physics.bodies import pose_of_body
from ..physics.boxes import extent
from ..planning.controller import ArmController
from ..planning.grasps import block_box
from ..planning.needs import Needs, Task
from ..planning.scripts import Candidates, Search
from ..planning.spots import Spots
from ..play.goal import Goal
from ..sim.clock import ticks
from ..sim.reach import can_grab

REACH_EFFORT = 4  # of asking whether an arm can grab at a point

_LOOK_EFFORT = 6  # of the ticks between two looks
_MOST_SPOTS = 8  # on each belt, from which the ride is simulated
_LONGEST_RIDE = ticks(120.0)
_LOOK_EVERY = ticks(0.25)
_NOTICE = ticks(3.0)  # that another arm is given, to be there when the block comes by
_STOPPED = 0.01  # blocks between two looks


def rides(
    needs: Needs, controller: ArmController, goal: Goal, block: int, takers: list[ArmController]
) -> Candidates[Task]:
    """Tasks that set a block on a belt, from where it will end up counting, or pass one of the `takers`."""
    run, box = needs.run, block_box(needs.sim.blocks, block)
    for belt in (solid for solid in run.sim.stage.solids if solid.belt != ZERO and not run.sim.block(block).fragile):
        spots = Spots(run, controller, block).on_solid(belt)
        tried = 0
        for spot in spots:
            yield REACH_EFFORT
            if not can_grab(controller.arm, centre := add_scaled(spot, UP, extent(box, UP))):
                continue
            if (tried := tried + 1) > _MOST_SPOTS:
                break
            if found := (yield from _ride(needs, goal, block, centre, takers)):
                length, counts = found
                yield Task(block, [spot], run.tick, None, goal if counts else None, belt.box.pose[0], ride=length)


def _ride(
    needs: Needs, goal: Goal, block: int, start: Vector, takers: list[ArmController]
) -> Search[tuple[int, bool] | None]:
    """The ticks for which to leave a block that is let go at `start`, and whether it then counts."""
    sim, predictor, last = needs.sim, needs.predictor, start
    states = predictor.rollout(predictor.bodies(), block, (pose_of_body(sim.blocks[block])[0], start), (ZERO, ZERO))
    for look, bodies in enumerate(islice(states, _LOOK_EVERY, _LONGEST_RIDE, _LOOK_EVERY), 1):
        yield _LOOK_EFFORT + REACH_EFFORT * len(takers)
        pose = pose_of_body(bodies[block])
        if any(can_grab(taker.arm, pose[1]) for taker in takers):
            return max(_LOOK_EVERY, look * _LOOK_EVERY - _NOTICE), False
        if max(abs(now - before) for now, before in zip(pose[1], last, strict=True)) < _STOPPED * sim.size:
            return (look * _LOOK_EVERY, True) if needs.run.referee.would_count(goal, block, pose, start) else None
        last = pose[1]
    return None
