"""Fans, dispensers, chutes and plates, with a wire from each plate to what it works. Blocks pass through them all."""

from collections.abc import Sequence
from itertools import cycle, pairwise

import numpy as np

from ..maths.pose import matrix_of
from ..raster.mesh import Instances, Mesh, Style
from ..sim.clock import seconds
from ..sim.snapshot import Snapshot
from ..sim.stage import Block, Patch, Stage
from .block_meshes import FINE, appearance, block_mesh
from .boxes import fading
from .fans import FanView
from .flat import band, circle, filled, gradient, rounded
from .placing import IDENTITY, cube_onto, cube_round, stretch
from .shapes import lathe, raised, rod, sphere
from .solids import running_time
from .theme import BLACK, CUES, WHITE, Colour, mixed

_PAINT = 0.006  # blocks: over a zone's floor, and under its symbols
_WIRE, _LAMP = 0.05, 0.14  # radii, in blocks
_UNLIT, _LIT = (0.72, 0.72, 0.72, 1.0), (1.3, 1.3, 1.3, 1.0)
_CABLE = 60.0  # a dispenser hangs from far above the picture: this many of its own radii

# Round a block whose corners are 1 from its centre.
_HOPPER = Mesh.join(
    (
        lathe([(0.8, 0.75), (0.98, 0.75), (0.98, 1.0), (0.85, 1.0)], 20).painted(CUES.aim, 0.5),
        lathe([(0.85, 1.0), (0.85, 1.25), (1.3, 1.85)], 20).painted(CUES.steel, 0.8),
        lathe([(1.3, 1.85), (1.38, 1.85), (1.38, 2.03), (1.24, 2.03)], 20).painted(CUES.fan, 0.6),
        lathe([(1.24, 2.03), (0.8, 1.3), (0, 1.3)], 20).painted(CUES.iron, 0.2),
        lathe([(0, 0.9), (0.8, 0.9), (0.8, 0.75)], 20).painted(mixed(CUES.iron, BLACK, 0.6), 0),
    )
)
_CABLES = Mesh.join(rod((x, -x, 1.95), (x, -x, _CABLE), 0.03).painted(CUES.iron) for x in (-0.93, 0.93))


class Toys:
    def __init__(self, stage: Stage) -> None:
        self._stage, self._unit = stage, stage.rigs[0].block_size
        self._fans = [FanView(fan, self._unit) for fan in stage.fans]
        self._hoppers = _hopper_places(stage)
        self._hopper_cubes = self._hoppers @ cube_round(_HOPPER)
        self._chutes = [(chute, _mouth(chute, self._unit)) for chute in stage.chutes]
        colours = zip(range(len(stage.plates)), cycle(CUES.wires))
        self._circuits = [self._circuit(index, colour) for index, colour in colours]

    def instances(
        self, snapshot: Snapshot, sights: np.ndarray, animated: bool, fed: Sequence[Block | None] = ()
    ) -> list[Instances]:
        """`fed` has the block that each feeder will give next."""
        pressed = snapshot.pressed or (False,) * len(self._circuits)
        drawn = [
            Instances(mesh, IDENTITY, _LIT if on else _UNLIT, (*WHITE, 0.2 * on))
            for mesh, on in zip(self._circuits, pressed, strict=True)
        ]
        for view in self._fans:
            plate = view.fan.plate
            drawn += view.instances(running_time(snapshot, plate) * animated, plate is None or pressed[plate], sights)
        for chute, mouth in self._chutes:
            place = matrix_of(chute.pose)
            if chute.shuttle:
                place[:3, 3] += chute.shuttle.offset(seconds(snapshot.tick), snapshot.lags)
            drawn.append(Instances(mouth, place))
        return drawn + self._dispensers(snapshot, sights, fed) if len(self._hoppers) else drawn

    def _dispensers(self, snapshot: Snapshot, sights: np.ndarray, fed: Sequence[Block | None]) -> list[Instances]:
        """Each hopper, with the block that will come next in its top."""
        tints = fading(self._hopper_cubes, sights, self._unit)
        drawn = [Instances(_HOPPER, self._hoppers, tints), Instances(_CABLES, self._hoppers, style=Style.SCENERY)]
        given = snapshot.dispensed or (0,) * len(self._stage.dispensers)
        left = (
            dispenser.blocks[count : count + 1] for dispenser, count in zip(self._stage.dispensers, given, strict=True)
        )
        coming = *(blocks[0] if blocks else None for blocks in left), *fed
        for block, hopper, tint in zip(coming, self._hoppers, tints, strict=True):
            if block:
                cube = stretch(1, 2.2 * hopper[:3, 2]) @ cube_onto(block.box)
                drawn.append(Instances(block_mesh(appearance(block), FINE), cube, tint))
        return drawn

    def _circuit(self, index: int, colour: Colour) -> Mesh:
        """A plate, its wires, and a lamp at the end of each. They light up as one."""
        stage, unit, plate = self._stage, self._unit, self._stage.plates[index]
        sockets = [view.socket for view in self._fans if view.fan.plate == index]
        hoppers = zip(stage.dispensers, self._hoppers, strict=False)
        sockets += [(hopper @ (-1.4, 0, 1.94, 1))[:3] for dispenser, hopper in hoppers if dispenser.plate == index]
        parts = []
        for solid in (solid for solid in stage.solids if solid.plate == index):
            sockets.append(socket := _nearest(cube_onto(solid.box), plate))
            if solid.shuttle:  # a rail, so that it is still joined when it has moved
                parts.append(rod(socket, socket + solid.shuttle.travel, _WIRE * unit))
        for socket in sockets:
            parts.append(sphere(_LAMP * unit, 12).moved(*socket))
            path = _route(plate, socket, unit)
            parts += [rod(start, end, _WIRE * unit) for start, end in pairwise(path)]
            parts += [sphere(_WIRE * unit, 6).moved(*bend) for bend in path]
        wires = Mesh.join(parts).painted(colour, 0.6)
        return Mesh.join((_button(plate, colour, unit).transformed(matrix_of(plate.pose)), wires))


def toy_cubes(stage: Stage) -> np.ndarray:
    """(n, 4, 4): the room that they take, and the hinges' axles."""
    cubes = [matrix_of(plate.pose) * (*plate.half, 0, 1) for plate in stage.plates]
    cubes += [stretch(1.2 * fan.radius, fan.pose[1]) for fan in stage.fans]
    cubes += list(_hopper_places(stage) @ stretch((1.4, 1.4, 1.8), (0, 0, 1.2)))
    return np.array(cubes + [stretch(0, block.hinge.at) for block in stage.blocks if block.hinge])


def _hopper_places(stage: Stage) -> np.ndarray:
    """(n, 4, 4): the dispensers', and then the feeders'."""
    loads = *(dispenser.blocks for dispenser in stage.dispensers), *stage.feeders
    places = [stretch(max(np.linalg.norm(block.box.half) for block in load), load[0].box.pose[1]) for load in loads]
    return np.array(places).reshape(-1, 4, 4)


def _nearest(cube: np.ndarray, plate: Patch) -> np.ndarray:
    """The point of a box that is nearest a plate."""
    return (cube @ np.clip(np.linalg.solve(cube, (*plate.pose[1], 1)), -1, 1))[:3]


def _route(plate: Patch, socket: np.ndarray, unit: float) -> np.ndarray:
    """Out from the plate's edge, down to the floor, along it with a square corner, and up to the socket."""
    place = matrix_of(plate.pose)
    end = np.linalg.solve(place, (*socket, 1))[:2]
    along = np.eye(2)[np.argmax(np.abs(end) - plate.half)]
    edge = along * np.copysign(plate.half, end)
    start, corner = ((place @ (*point, 0, 1))[:3] for point in (edge, along * end))
    floor = np.array([start, corner, socket]) * (1, 1, 0) + (0, 0, 0.3 * _WIRE * unit)
    return np.array([start, *floor, socket])


def _button(plate: Patch, colour: Colour, unit: float) -> Mesh:
    """Flush with whatever it lies on: a round button in a steel frame."""
    paint, least = _PAINT * unit, min(plate.half)
    outer, inner = (rounded(plate.half, 0.2 * least, -share * least) for share in (0, 0.12))
    return Mesh.join(
        (
            filled(circle(0.3 * least, 20), WHITE, 4 * paint, 0.6),
            filled(circle(0.62 * least, 24), colour, 3 * paint, 0.6),
            filled(circle(0.72 * least, 24), mixed(colour, BLACK, 0.6), 2 * paint),
            band(outer, inner, colour, paint),
            filled(inner, CUES.steel, paint, 0.7),
        )
    )


def _mouth(chute: Patch, unit: float) -> Mesh:
    """A painted hole: steel steps that darken as they go down."""
    least = min(chute.half)
    border, parts = min(0.1 * unit, 0.2 * least), []  # the zone's own edge shows round it
    insets = border + (least - border) * np.array((0, 0.16, 0.3, 0.42, 0.52))
    outlines = [raised(rounded(chute.half, 0.22 * unit, -inset), _PAINT * unit) for inset in insets]
    for step, rings in enumerate(pairwise(outlines)):
        parts.append(gradient(rings, [mixed(CUES.steel, BLACK, 0.35 + 0.15 * step + dark) for dark in (0, 0.19)]))
    return Mesh.join((*parts, filled(outlines[-1][:, :2], BLACK, _PAINT * unit, 0)))
