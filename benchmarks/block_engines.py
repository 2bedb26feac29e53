"""Our physics and its peers behind one interface. Each peer has the cheapest setting found that holds up a tower."""

from typing import Any, Protocol

import numpy as np

from engine.maths.rotation import from_quaternion, to_vector, unrotate
from engine.maths.vector import Array, sub
from engine.physics.ball import ROLLING
from engine.physics.bodies import BALL, LOOSE, Record
from engine.physics.hinge import DAMPING
from engine.physics.world import Material, World

from .block_scenes import TICK

MATERIAL = Material(gravity=9.81, bounce=0.0, friction=0.6, drag=0.0, sleep=False)
SCALE = 20.0  # game engines are tuned for things a metre across, so lengths and gravity are this much larger in them
FLOOR_HALF = (200.0, 200.0, 10.0)  # of the box that is their floor, in those lengths


class Engine(Protocol):
    start: Array

    def reset(self) -> None: ...
    def run(self, ticks: int) -> None: ...
    def bodies(self) -> Array: ...


class Ours:
    def __init__(self, bodies: Array, material: Material = MATERIAL) -> None:
        self.start, self.material = bodies, material
        self.reset()

    def reset(self) -> None:
        self.world = World(self.start.copy(), self.material, TICK)

    def run(self, ticks: int) -> None:
        for _ in range(ticks):
            self.world.step()

    def bodies(self) -> Array:
        return self.world.bodies


class Box3D:
    """Boxes only."""

    SUBSTEPS = 13

    def __init__(self, bodies: Array) -> None:
        from robox3d._ffi import ffi, lib

        self.ffi, self.lib, self.start = ffi, lib, bodies
        self.reset()

    def reset(self) -> None:
        world, destroy = self.lib.b3DefaultWorldDef(), self.lib.b3DestroyWorld
        world.gravity, world.enableSleep, world.workerCount = (0, 0, -SCALE * MATERIAL.gravity), False, 1
        world.contactHertz, world.contactDampingRatio, world.contactSpeed = self.SUBSTEPS / TICK / 8, 3, 14
        self.world = self.lib.b3CreateWorld(self.ffi.addressof(world))
        self.owner = self.ffi.gc(self.ffi.new("b3WorldId*", self.world), lambda old: destroy(old[0]))
        floor = self.lib.b3DefaultBodyDef()
        floor.position = 0, 0, -FLOOR_HALF[2]
        self._add(floor, FLOOR_HALF)
        self.handles = [self._add(self._definition(body), SCALE * body["half"]) for body in self.start]

    def _definition(self, body: Record) -> Any:
        definition, (w, *axis) = self.lib.b3DefaultBodyDef(), body["orientation"]
        definition.type = self.lib.b3_dynamicBody if body["kind"] == LOOSE else self.lib.b3_staticBody
        definition.position, definition.rotation = tuple(SCALE * body["position"]), (axis, w)
        definition.linearVelocity = tuple(SCALE * body["velocity"])
        return definition

    def _add(self, definition: Any, half: Any) -> Any:
        handle = self.lib.b3CreateBody(self.world, self.ffi.addressof(definition))
        shape, hull = self.lib.b3DefaultShapeDef(), self.ffi.new("b3BoxHull*", self.lib.b3MakeBoxHull(*half))
        shape.baseMaterial.friction = MATERIAL.friction
        self.lib.b3CreateHullShape(handle, self.ffi.addressof(shape), self.ffi.addressof(hull.base))
        return handle

    def run(self, ticks: int) -> None:
        for _ in range(ticks):
            self.lib.b3World_Step(self.world, TICK, self.SUBSTEPS)

    def bodies(self) -> Array:
        bodies = self.start.copy()
        poses = [self.lib.b3Body_GetTransform(handle) for handle in self.handles]
        bodies["position"] = np.array([(pose.p.x, pose.p.y, pose.p.z) for pose in poses]) / SCALE
        bodies["orientation"] = [(pose.q.s, pose.q.v.x, pose.q.v.y, pose.q.v.z) for pose in poses]
        return bodies


class Rapier:
    """Boxes only."""

    def __init__(self, bodies: Array) -> None:
        import rapier3d

        self.rapier, self.start = rapier3d, bodies
        self.reset()

    def reset(self) -> None:
        rapier = self.rapier
        self.world = rapier.PhysicsWorld(gravity=(0, 0, -SCALE * MATERIAL.gravity))
        self.world.set_num_threads(1)
        settings = self.world.integration_parameters
        settings.dt, settings.num_solver_iterations, settings.normalized_max_corrective_velocity = TICK, 12, 14
        settings.num_internal_pgs_iterations = settings.num_internal_stabilization_iterations = 1
        settings.contact_softness = rapier.SpringCoefficients(360, 10)
        settings.static_contact_softness = rapier.SpringCoefficients(720, 10)
        settings.friction_in_bias_pass = False
        self._add(rapier.RigidBody.fixed().translation((0, 0, -FLOOR_HALF[2])), FLOOR_HALF)
        self.handles = [self._add(self._builder(body), SCALE * body["half"]) for body in self.start]

    def _builder(self, body: Record) -> Any:
        builder = self.rapier.RigidBody.dynamic() if body["kind"] == LOOSE else self.rapier.RigidBody.fixed()
        builder = builder.translation(tuple(SCALE * body["position"])).linvel(tuple(SCALE * body["velocity"]))
        return builder.rotation(to_vector(from_quaternion(tuple(body["orientation"])))).can_sleep(False)

    def _add(self, builder: Any, half: Any) -> Any:
        return self.world.add_body(builder, [self.rapier.Collider.cuboid(*half).friction(MATERIAL.friction)])

    def run(self, ticks: int) -> None:
        for _ in range(ticks):
            self.world.step()

    def bodies(self) -> Array:
        bodies, theirs = self.start.copy(), [self.world.rigid_bodies[handle] for handle in self.handles]
        bodies["position"] = np.array([body.translation.to_tuple() for body in theirs]) / SCALE
        bodies["orientation"] = [(turn.w, turn.i, turn.j, turn.k) for turn in (body.rotation for body in theirs)]
        return bodies


class MuJoCo:
    """Two steps a tick and stiff contacts; or, to check our motions against, many steps and its truest friction."""

    def __init__(self, bodies: Array, exact: bool = False) -> None:
        import mujoco

        self.mujoco, self.start, self.steps = mujoco, bodies, 40 if exact else 2
        solver = 'cone="elliptic" impratio="10"' if exact else 'tolerance="1e-4" ls_iterations="5"'
        softness = f'solref="{2 * TICK / self.steps} 1" solimp="0.99 0.999 0.001"'
        self.model = mujoco.MjModel.from_xml_string(f"""
            <mujoco>
              <size memory="200M"/>
              <compiler angle="radian"/>
              <option timestep="{TICK / self.steps}" gravity="0 0 {-MATERIAL.gravity}" {solver}/>
              <default>
                <geom friction="{MATERIAL.friction} 0 0" {softness}/>
                <joint solreflimit="{2 * TICK / self.steps} 1"/>
              </default>
              <worldbody><geom type="plane" size="0 0 1" conaffinity="3"/>
                {"".join(map(self._element, bodies))}
              </worldbody>
            </mujoco>""")
        self.data = mujoco.MjData(self.model)
        hinges = self.model.jnt_dofadr[self.model.jnt_type == mujoco.mjtJoint.mjJNT_HINGE]
        self.model.dof_damping[hinges] = DAMPING * self.model.dof_M0[hinges]
        self.reset()

    @staticmethod
    def _element(body: Record) -> str:
        joint = "<freejoint/>" if body["kind"] == LOOSE else ""
        if body["hinged"]:
            axes = from_quaternion(body["orientation"])
            pivot, axis = unrotate(axes, sub(body["pivot"], body["position"])), unrotate(axes, body["axis"])
            limits = f'range="{_spaced(body["limits"])}"' if np.isfinite(body["limits"]).all() else ""
            joint = f'<joint pos="{_spaced(pivot)}" axis="{_spaced(axis)}" {limits}/>'
        shape = f'type="box" size="{_spaced(body["half"])}"'
        if body["shape"] == BALL:
            radius = body["half"][0]
            shape = f'type="sphere" size="{radius}" condim="6" friction="{MATERIAL.friction} 0 {ROLLING * radius}"'
        if body["hinged"]:
            shape += ' contype="2" conaffinity="0"'  # it meets the floor and loose bodies, but not its fulcrum
        elif body["kind"] == LOOSE:
            shape += ' conaffinity="3"'
        pose = f'pos="{_spaced(body["position"])}" quat="{_spaced(body["orientation"])}"'
        return f'<body {pose}>{joint}<geom {shape} mass="{body["mass"]}"/></body>'

    def reset(self) -> None:
        self.mujoco.mj_resetData(self.model, self.data)
        for body, first in zip(self.start, self.model.body_dofadr[1:], strict=True):
            if body["kind"] == LOOSE and not body["hinged"]:
                self.data.qvel[first : first + 3] = body["velocity"]

    def run(self, ticks: int) -> None:
        self.mujoco.mj_step(self.model, self.data, nstep=self.steps * ticks)

    def bodies(self) -> Array:
        self.mujoco.mj_kinematics(self.model, self.data)
        bodies = self.start.copy()
        bodies["position"], bodies["orientation"] = self.data.xpos[1:], self.data.xquat[1:]
        return bodies


def _spaced(numbers: Any) -> str:
    return " ".join(map(str, numbers))
