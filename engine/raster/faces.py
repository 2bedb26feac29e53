"""Drawing faces on a tile's samples, a batch at a time.

Most faces cover only a few squares, and a loop over so few would stall the processor at every turn. So each step runs
over a queue of fragments from many faces: a fragment is one face's part of one square.
"""

from ..maths.vector import Array
from .bounds import get_box
from .coverage import pixels_of, queue_squares, set_up, test_samples, value_at
from .floor import Triple
from .geometry import GHOST_COLOUR, GHOST_DEPTH, SCENERY, SOLID
from .lanes import (
    WIDTH,
    Lanes,
    as_mask,
    at_least,
    at_most,
    inlined,
    lane,
    load,
    mix_packed,
    pack,
    positive,
    spread,
    store,
    where,
)
from .records import BATCH, QUEUED, SQUARE, Record
from .shading import light_on, mixed_paint, normal_of, own_paint, tinted

_SLACK = 10  # pixels' worth of depth


@inlined
def draw_batch(tile: Record, world: tuple, meshes: tuple, found: tuple, listed: Array, first: int, end: int) -> int:
    """Draws some of the `listed` faces from `first` on, all of one pass. Returns where in the list it stopped."""
    (faces, bounds), count, done = found, 0, 0
    stage = faces[listed[first]].stage
    while count < min(BATCH, end - first) and faces[listed[first + count]].stage == stage:
        tile.shapes[count].face = listed[first + count]
        set_up(tile.shapes[count], faces[listed[first + count]], tile)
        count += 1
    while done < count:
        queued = 0
        while done < count and queued < QUEUED:
            queued = queue_squares(tile, done, get_box(bounds[0], tile.shapes[done].face), queued)
            done += 1
        shown = test_samples(tile, world[0], stage, queued)
        if stage != GHOST_DEPTH:
            _colour(tile, world, meshes, faces, stage, shown)
    return first + count


@inlined
def _colour(tile: Record, world: tuple, meshes: tuple, faces: Array, stage: int, count: int) -> None:
    """Colours the samples of the queue's first `count` fragments."""
    plain, packed, opacity = -1, spread(0), spread(0)  # the last shape, if it is of one colour all over
    for index in range(count):
        number, square, samples = tile.queue[index].shape, tile.queue[index].square, tile.queue[index].samples
        if number != plain:
            shape = tile.shapes[number]
            packed, opacity, is_plain = _shade(tile, world, meshes, faces[shape.face], shape, square)
            plain = number if is_plain else -1
        colours, start = tile.colours, square * SQUARE
        if stage <= SCENERY:
            tile.painted[square] |= samples
            for bit in range(0, SQUARE, WIDTH):
                store(colours, start + bit, where(as_mask(samples >> bit), packed, load(colours, start + bit)))
        else:
            for bit in range(0, SQUARE, WIDTH):
                behind = load(colours, start + bit)
                store(colours, start + bit, where(as_mask(samples >> bit), mix_packed(behind, packed, opacity), behind))


@inlined
def _shade(tile: Record, world: tuple, meshes: tuple, face: Record, shape: Record, square: int) -> tuple:
    """A fragment's packed colour and its opacity, once a pixel; and whether they are the same all over its face."""
    (instances, vertices), (x, y), even = meshes, pixels_of(square), face.corners.even != 0
    instance, is_lit = instances[face.instance], face.stage == SOLID or face.stage == GHOST_COLOUR
    corners = vertices[face.corners.a], vertices[face.corners.b], vertices[face.corners.c]
    colour, opacity, gloss = own_paint(corners[0]) if even else mixed_paint(corners, _weights(shape, x, y))
    red, green, blue = tinted(instance, colour)
    if is_lit:
        _light(tile, world, (face, instance, corners), shape, square)
        light, start = tile.light, square * 4 * WIDTH
        shine = gloss * load(light, start + 3 * WIDTH)
        red = red * load(light, start) + shine
        green = green * load(light, start + WIDTH) + shine
        blue = blue * load(light, start + 2 * WIDTH) + shine
    return pack(red, green, blue), opacity * instance.tint.a, even and not is_lit


@inlined
def _light(tile: Record, world: tuple, owners: tuple, shape: Record, square: int) -> None:
    """Works out the tile's light on a square. A flat side and its markings are many faces, and share the first's."""
    (face, instance, corners), (x, y), view, last = owners, pixels_of(square), world[0], tile.lit_for[square]
    nearness, pixel = value_at(shape.nearness, x, y), abs(view.across.x) + abs(view.across.y)  # its size at depth 1
    here = lane(nearness, 5)
    if (
        (last.instance == face.instance)
        & (last.facet == face.corners.facet)
        & (abs(here - last.nearness) < here * pixel)
    ):
        return
    last.instance, last.facet, last.nearness = face.instance, face.corners.facet, here
    # A square's corners may lie off the face, on its plane. Seen edge on, that plane runs far away: rein them in.
    near, far = at_most(at_most(face.a.z, face.b.z), face.c.z), at_least(at_least(face.a.z, face.b.z), face.c.z)
    depth = at_most(at_least(1 / nearness, near - near * pixel * _SLACK), far + far * pixel * _SLACK)
    place = x + (tile.left + 0.5), y + (tile.top + 0.5), depth
    light = light_on(world, normal_of(instance, corners, _weights(shape, x, y)), place, face.stage == SOLID)
    for part in range(4):
        store(tile.light, (square * 4 + part) * WIDTH, light[part])


@inlined
def _weights(shape: Record, x: Lanes, y: Lanes) -> Triple:
    """Of a face's corners. A pixel that the face only clips is pulled inside it."""
    return positive(value_at(shape.a, x, y)), positive(value_at(shape.b, x, y)), positive(value_at(shape.c, x, y))
