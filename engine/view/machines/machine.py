"""One arm of a level, ready to draw: its meshes are made once, and only placed for each frame."""

import pickle
from functools import lru_cache

import numpy as np
from msgspec import structs
from numpy.typing import ArrayLike

from ...arms.look_file import link_names
from ...arms.looks import look_of
from ...arms.outfits import NO_OUTFIT, Outfit, outfits
from ...arms.rig import Rig
from ...kinematics.chain import link_motions
from ...maths.pose import matrix_of
from ...raster.mesh import Instances, Mesh
from ...sim.snapshot import ArmState
from .grippers import make_gripper
from .hats import WornHat
from .parts import Workshop
from .plain import plain_parts, plain_rams
from .rams import Rams
from .stand import stand_mesh
from .trunk import Trunk

FAULT_COLOUR = (1.0, 0.13, 0.1)


@lru_cache(maxsize=16)
def _built(pickled_look: bytes) -> tuple[Workshop, dict[str, Mesh]]:
    """Each link's mesh, which levels with the same arm share. A look holds lists, so it cannot be a key itself."""
    look = pickle.loads(pickled_look)
    shop = Workshop(look)
    return shop, {name: shop.build(parts) for name, parts in look.parts.items() if parts}


class Machine:
    def __init__(self, rig: Rig, outfit: Outfit = NO_OUTFIT) -> None:
        file, look = rig.arm.file, look_of(rig.arm.file)
        if job := outfit.paint and outfits().paint.get(outfit.paint):
            own = {joint.colour: job.body for joint in file.joint if joint.colour}
            new = {"body": job.body, "trunk-tip": job.body, "accent": job.accent, "second-collar": job.accent}
            look = structs.replace(look, paints=look.paints | own | new)
        if not look.parts:
            look = structs.replace(look, parts=plain_parts(rig), rams=plain_rams(rig))
        (shop, meshes), names = _built(pickle.dumps(look)), link_names(file)
        self._rig, self._base = rig, matrix_of(rig.base)
        self._meshes = [(names.index(name), mesh) for name, mesh in meshes.items()]
        self._gripper = make_gripper(rig, shop)
        self._rams = Rams(look.rams, names, shop) if look.rams else None
        self._trunk = Trunk(rig, shop) if file.segment else None
        # The sections to find in each frame: the end of every link, then the trunk's ribs.
        self._links, self._alongs = np.arange(rig.link_count + 1), np.ones(rig.link_count + 1)
        if self._trunk:
            self._links = np.concatenate((self._links, self._trunk.links))
            self._alongs = np.concatenate((self._alongs, self._trunk.alongs))
        self.stand = [Instances(stand_mesh(rig, look.stand_drop, shop), np.eye(4))] if rig.stand else []
        self._hat: WornHat | None = None
        if hat := outfit.hat and outfits().hat.get(outfit.hat):
            self._hat = WornHat(rig, hat, look.head)

    def vertices(self, state: ArmState | None = None) -> np.ndarray:
        """(n, 3): all of it, by default as it starts."""
        points = []
        for group in (*self.stand, *self.instances(state or ArmState(self._rig.start, 1.0))):
            placed = np.reshape(group.transforms, (-1, 4, 4))[:, :3]
            points.append(group.mesh.vertices @ placed[:, :, :3].transpose(0, 2, 1) + placed[:, None, :, 3])
        return np.concatenate([each.reshape(-1, 3) for each in points])

    def instances(
        self, state: ArmState, fault_link: int | None = None, flash: float = 0.0, wash: ArrayLike = 0.0
    ) -> list[Instances]:
        """All but the stand. `fault_link` counts as a Fault's link does, and turns red as `flash` goes from 0 to 1."""
        rig, q = self._rig, np.array(state.q, float)
        gripper_link = rig.link_count + 1
        grip = matrix_of(rig.grip_pose(q))
        motions = np.empty((len(self._links), 4, 4))
        link_motions(rig.arm.chain, q, self._links, self._alongs, motions)
        motions = self._base @ motions
        poses = np.concatenate((motions[:gripper_link], grip[None]))
        washes = np.full((len(poses), 4), wash)
        if fault_link is not None:
            washes[fault_link] = *FAULT_COLOUR, flash

        drawn = [Instances(mesh, poses[link], wash=washes[link]) for link, mesh in self._meshes]
        drawn += self._gripper.instances(grip, state.opening, washes[gripper_link])
        if self._rams:
            drawn += self._rams.instances(poses)
        if self._trunk:
            drawn += self._trunk.instances(q, motions[gripper_link:], washes)
        return drawn + self._hat.instances(q, grip) if self._hat else drawn
