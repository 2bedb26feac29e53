"""Times IK, FK and the soft arms beside the tuned peers. Run: python -m benchmarks.kinematics

The peers are the `peers` extra; a table whose peer is missing is skipped. Every peer is first shown to compute the same
thing, and every IK answer is judged by the same forward kinematics.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from benchmarks.timing import print_table, side_by_side, speed_up
from engine.arms import load_arm
from engine.arms.arm_file import shipped_arms
from engine.arms.model import Arm
from engine.jit import kernel
from engine.maths.vector import Array

COUNT = 1000
HEADS = ("Job", "Ours", "Peer", "Its time", "Speed-up")


@kernel
def empty_call(q: Array) -> bool:
    return len(q) > 0


def random_poses(arm: Arm, count: int = COUNT) -> Array:
    low, high = np.where(np.isinf(arm.limits), [-np.pi, np.pi], arm.limits).T
    return np.random.default_rng(1).uniform(low, high, (count, len(low)))


def row(job: str, ours: Callable[[], object], peer: str, theirs: Callable[[], object], jobs: int = 1) -> list[object]:
    times = side_by_side({"ours": ours, "peer": theirs}, jobs=jobs)
    return [job, times["ours"], peer, times["peer"], speed_up(times["ours"], times["peer"])]


def hinges(arm: Arm) -> list[tuple[Array, Array]]:
    """Each hinge's axis and its offset from the one before; the tip's offset comes last."""
    points = np.array([(0, 0, 0), *(joint.at for joint in arm.file.joint), np.array(arm.tip[1]) * 1000]) / 1000
    axes = [np.array(joint.axis, float) for joint in arm.file.joint] + [np.zeros(3)]
    return list(zip(axes, np.diff(points, axis=0), strict=True))


def toolbox_model(arm: Arm):
    from roboticstoolbox import ET, ETS

    parts = []
    for axis, offset in hinges(arm):
        parts += [getattr(ET, f"t{name}")(value) for name, value in zip("xyz", offset, strict=True) if value]
        parts += [getattr(ET, f"R{name}")() for name, value in zip("xyz", axis, strict=True) if value]
    ets = ETS(parts).compile()
    assert np.allclose(ets.eval(random_poses(arm)), arm.fk(random_poses(arm)))
    return ets


def solved_share(arm: Arm, answers: list[Array], targets: Array) -> str:
    """To 0.001 mm and 0.001 rad."""
    misses = arm.fk(answers) - targets
    good = (np.linalg.norm(misses[:, :3, 3], axis=1) <= 1e-6) & (np.linalg.norm(misses[:, :3, :3], axis=(1, 2)) <= 1e-3)
    return f"{good.mean():.1%}"


def inverse_kinematics() -> None:
    arm = load_arm("six-axis")
    ets, poses = toolbox_model(arm), random_poses(arm)
    steps = np.random.default_rng(2).normal(size=(COUNT, 3))
    jogged = arm.fk(poses)
    jogged[:, :3, 3] += 0.01 * steps / np.linalg.norm(steps, axis=1, keepdims=True)
    # A jog counts only if it is one: the arm can make it without changing branch.
    answers = [arm.ik(target[:3, 3], target[:3, :3], q).closest for target, q in zip(jogged, poses, strict=True)]
    real = (np.abs(answers - poses).max(axis=1) < 0.5) & (np.abs(arm.fk(answers) - jogged).max(axis=(1, 2)) < 1e-6)
    rows = []
    for job, targets, starts in (
        ("From home", arm.fk(poses), np.tile(arm.home, (COUNT, 1))),
        ("A 10 mm jog", jogged[real], poses[real]),
    ):
        cases = [(target, target[:3, 3], target[:3, :3], start) for target, start in zip(targets, starts, strict=True)]

        def ours(cases=cases):
            return [arm.ik(position, rotation, start).closest for _, position, rotation, start in cases]

        def theirs(cases=cases):
            return [ets.ik_LM(pose, q0=start, k=0.01, tol=5e-13, joint_limits=False).q for pose, _, _, start in cases]

        shares = f"{solved_share(arm, ours(), targets)}, {solved_share(arm, theirs(), targets)}"
        rows.append([*row(job, ours, "Robotics Toolbox", theirs, len(cases)), shares])
    print_table("Six-axis IK, full pose (ours keeps to joint limits, the peer need not)", (*HEADS, "Solved"), rows)


def forward_kinematics() -> None:
    import mujoco
    import pinocchio

    arm = load_arm("six-axis")
    poses, (*joints, (_, tip)) = random_poses(arm), hinges(arm)
    q, ets = poses[0], toolbox_model(arm)

    spec, model, parent = mujoco.MjSpec(), pinocchio.Model(), 0
    body = spec.worldbody
    for index, (axis, offset) in enumerate(joints):
        body = body.add_body(pos=offset, mass=1, inertia=[1, 1, 1], explicitinertial=True)
        body.add_joint(axis=axis)
        hinge = getattr(pinocchio, f"JointModelR{'XYZ'[axis.argmax()]}")()
        parent = model.addJoint(parent, hinge, pinocchio.SE3(np.eye(3), offset), f"J{index + 1}")
    body.add_site(pos=tip)
    placement = pinocchio.SE3(np.eye(3), tip)
    frame = model.addFrame(pinocchio.Frame("tip", parent, placement, pinocchio.FrameType.OP_FRAME))
    world, data = spec.compile(), model.createData()
    state = mujoco.MjData(world)
    joint_values, site, site_axes = state.qpos, state.site_xpos[0], state.site_xmat[0].reshape(3, 3)

    def mujoco_pose():
        joint_values[:] = q
        mujoco.mj_kinematics(world, state)
        return site.copy(), site_axes.copy()

    def pinocchio_pose():
        pinocchio.forwardKinematics(model, data, q)
        return pinocchio.updateFramePlacement(model, data, frame).homogeneous

    assert np.allclose(mujoco_pose()[0], arm.fk(q)[:3, 3]) and np.allclose(pinocchio_pose(), arm.fk(q))
    one = partial(arm.fk, q)
    rows = [
        row("A batch, a pose", partial(arm.fk, poses), "Robotics Toolbox", partial(ets.eval, poses), COUNT),
        row("One call", one, "MuJoCo, joints in and pose out", mujoco_pose),
        row("One call", one, "MuJoCo, `mj_kinematics` alone", partial(mujoco.mj_kinematics, world, state)),
        row("One call", one, "Pinocchio, joints in and pose out", pinocchio_pose),
        row(
            "One call",
            one,
            "Pinocchio, `forwardKinematics` alone",
            partial(pinocchio.forwardKinematics, model, data, q),
        ),
        row("One call", one, "(an empty numba call)", partial(empty_call, q)),
        row("One call", one, "(an empty numba call and a new 4x4 array)", lambda: (empty_call(q), np.empty((4, 4)))),
    ]
    print_table("Six-axis FK", HEADS, rows)


def soft_arm() -> None:
    import casadi
    from virtualmodelcontrol.core.params import constants
    from virtualmodelcontrol.models.kinematics import Kinematics
    from virtualmodelcontrol.robots import helyx

    arm, robot = load_arm("helyx-side"), helyx.arm("145-145-145")
    poses, kinematics, drive = random_poses(arm), Kinematics(robot), constants(robot.actuation.params)
    q, symbol = poses[0].copy(), casadi.SX.sym("q", 9)
    position, rotation, linear, angular, _ = kinematics.functions(1.0)(symbol)
    jobs = (
        ("Tip", arm.fk, partial(kinematics.position, q, 1.0), casadi.horzcat(rotation, position)),
        ("Jacobian", arm.jacobian, partial(kinematics.jacobian, q, 1.0), casadi.vertcat(linear, angular)),
        (
            "Motor angles",
            arm.motor_angles,
            partial(robot.actuation.motor_angles, q, drive),
            robot.actuation.motor_angles(symbol, drive),
        ),
    )
    rows = []
    for job, ours, api, expression in jobs:
        function = casadi.Function("job", [symbol], [casadi.densify(expression)], {"cse": True})
        out = np.empty(function.numel_out())
        buffer, evaluate = function.buffer()
        buffer.set_arg(0, memoryview(q))
        buffer.set_res(0, memoryview(out))
        evaluate()
        assert np.allclose(out, (ours(q)[:3] if job == "Tip" else ours(q)).T.ravel(), atol=1e-6)
        rows.append(row(f"{job}, one call", partial(ours, q), "virtualmodelcontrol", api))

        def zero_copy(evaluate=evaluate):
            for _ in range(COUNT):
                evaluate()

        rows.append(row(f"{job}, a pose of a batch", partial(ours, poses), "its CasADi buffers", zero_copy, COUNT))
    print_table("Helyx", HEADS, rows)


def every_arm() -> None:
    rows = []
    for model in shipped_arms():
        arm = load_arm(model)
        poses = random_poses(arm, 200)
        points, start = arm.fk(poses)[:, :3, 3], arm.home if arm.file.start is None else arm.file.start * arm.units
        line = arm.fk(start)[:3, 3] + 0.1 * (arm.shoulder(start) - arm.fk(start)[:3, 3])
        solving = side_by_side({"ik": lambda arm=arm, points=points: list(map(arm.ik, points))}, jobs=len(points))
        others = {
            "miss": partial(arm.ik, [2 * arm.reach, 0, 0]),
            "fk": partial(arm.fk, start),
            "jacobian": partial(arm.jacobian, start),
            "line": partial(arm.move_l, start, line),
        }
        rows.append([model, solving["ik"], *side_by_side(others, repeats=3).values()])
    print_table("Every arm", ("Arm", "IK of a point", "IK that fails", "FK", "Jacobian", "Planning a MoveL"), rows)


def main() -> None:
    for table in (inverse_kinematics, forward_kinematics, soft_arm, every_arm):
        try:
            table()
        except ModuleNotFoundError as error:
            print(f"\nSkipped {table.__name__.replace('_', ' ')}: {error.name} is not installed.")


if __name__ == "__main__":
    main()
