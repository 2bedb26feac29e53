"""What the rasteriser draws, checked against rays cast one at a time."""

import numpy as np
import pytest

from engine.raster.lens import Lens
from engine.raster.mesh import Instances, Mesh, Style
from engine.raster.renderer import Renderer
from engine.raster.setting import Setting
from engine.view.placing import IDENTITY, stretch
from engine.view.shapes import box, sphere

SIZE = (200, 120)
SAMPLES = np.array([(3, 1), (7, 3), (1, 5), (5, 7)]) / 8
LENS = Lens.looking((0.3, -1.0, 0.7), (0.0, 0.0, 0.1), 0.6)
FLOOR_COLOURS = ["mat_colour", "line_colour", "tile_colour", "other_tile_colour", "backdrop_top", "backdrop_bottom"]
DARK = Setting(**dict.fromkeys(FLOOR_COLOURS, (0, 0, 0)))
PLAIN = Setting(mat=(5, 5), **dict.fromkeys(FLOOR_COLOURS, (0.8, 0.8, 0.8)))


def draw(instances, lens=LENS, setting=DARK, size=SIZE, threads=None):
    """(height, width, 3) red, green and blue."""
    pixels = np.empty(size[::-1], np.uint32)
    Renderer(threads).draw(pixels, lens, instances, setting)
    assert pixels.max() < 1 << 24
    return (pixels[..., None] >> np.array((16, 8, 0)) & 255).astype(int)


def colour_at(image, point, lens=LENS):
    column, row, _ = lens.project(point, image.shape[1::-1])
    return image[int(row), int(column)]


def triangle(corners, colour, style=Style.SCENERY):
    """Seen from both sides."""
    return Instances(Mesh.of(corners, (0, 0, 1), [(0, 1, 2), (0, 2, 1)], colour), IDENTITY, style=style)


def sheet(half, height, colour, style):
    corners = [(-half, -half, height), (half, -half, height), (half, half, height), (-half, half, height)]
    return Instances(Mesh.of(corners, (0, 0, 1), [(0, 1, 2), (0, 2, 3)], colour), IDENTITY, style=style)


def cast(triangles, lens, offset=(0.5, 0.5)):
    """For each pixel, the nearest triangle above the floor or -1, and each corner's share of the point that is hit."""
    columns, rows = np.meshgrid(np.arange(SIZE[0]) + offset[0], np.arange(SIZE[1]) + offset[1])
    rays = np.stack((columns, rows, np.ones_like(rows)), axis=-1) @ lens.rays(SIZE)
    nearest = np.where(rays[..., 2] < 0, -lens.eye[2] / rays[..., 2], np.inf)
    hit, shares = np.full(rows.shape, -1), np.zeros(rays.shape)
    for number, corners in enumerate(triangles):
        weights = rays @ np.linalg.inv(corners - lens.eye)
        depth = 1 / weights.sum(axis=-1)
        closer = (weights > 0).all(axis=-1) & (depth > lens.near) & (depth < nearest)
        nearest[closer], hit[closer], shares[closer] = depth[closer], number, (weights * depth[..., None])[closer]
    return hit, shares


@pytest.mark.parametrize("spread", [0.4, 3.0], ids=["in view", "reaching behind the eye"])
@pytest.mark.parametrize("seed", range(3))
def test_each_pixel_shows_the_nearest_triangle_with_its_colours_in_perspective(seed, spread):
    rng = np.random.default_rng(seed)
    triangles, colours = rng.uniform(-spread, spread, (12, 3, 3)), rng.uniform(0.2, 1, (12, 3, 3))
    lens = LENS._replace(near=0.5)
    image = draw([triangle(*each) for each in zip(triangles, colours, strict=True)], lens)
    hit, shares = cast(triangles, lens)
    whole = np.all([cast(triangles, lens, sample)[0] == hit for sample in SAMPLES], axis=0)
    expected = 255 * np.einsum("rck,rckj->rcj", shares, colours[hit])
    assert (whole & (hit >= 0)).sum() > 1000
    assert (np.abs(image - expected).max(axis=-1)[whole] > 2).sum() <= 2  # where a sample all but touches an edge


def test_an_edge_is_smooth_and_covers_its_true_area():
    corners = np.array([(-0.3, 0, 0.05), (0.33, 0.1, 0.12), (0.02, 0.05, 0.4)])
    coverage = draw([triangle(corners, (1, 1, 1))])[..., 0] / 255
    flat = LENS.project(corners, SIZE)[:, :2]
    assert coverage.sum() == pytest.approx(abs(np.linalg.det(flat[1:] - flat[0])) / 2, rel=0.005)
    assert set(np.round(4 * coverage).ravel()) == {0, 1, 2, 3, 4}


@pytest.mark.parametrize("lens", [LENS, Lens.looking((0.0, 0.0, 1.5), (0.0, 0.0, 0.0), 0.6)])
@pytest.mark.parametrize("style", [Style.SCENERY, Style.GLOW])
def test_triangles_that_share_an_edge_leave_no_crack_and_no_double_coat(lens, style):
    steps = np.linspace(-2, 2, 41)
    points = [(x, y, 0.1) for y in steps for x in steps]
    firsts = np.array([41 * row + column for row in range(40) for column in range(40)])
    grid = Mesh.of(points, (0, 0, 1), firsts[:, None] + (0, 1, 42, 0, 42, 41), (1, 1, 1, 0.5))
    assert np.ptp(draw([Instances(grid, IDENTITY, style=style)], lens)[30:]) <= 1


def test_a_shadow_falls_along_the_light_on_the_floor_and_on_other_things():
    light = np.array(PLAIN.towards_key)
    ball = Instances(sphere(0.07), stretch(1, (0, 0, 0.3)))
    for height, under in ((0.0, []), (0.06, [sheet(0.4, 0.06, (0.8, 0.8, 0.8), Style.SOLID)])):
        spot = (0, 0, 0.3) - light * (0.3 - height) / light[2]
        bare, shaded = draw(under, setting=PLAIN), draw([ball, *under], setting=PLAIN)
        assert colour_at(shaded, spot)[0] < 0.75 * colour_at(bare, spot)[0]
        aside = np.add(spot, (-0.15, 0, 0))
        assert (colour_at(shaded, aside) == colour_at(bare, aside)).all()


def test_a_shadow_has_a_soft_edge():
    above = Lens.looking((0.0, 0.0, 0.1), (0.0, 0.0, 0.0), 0.6)
    roof = Instances(box((0.4, 0.4, 0.01)), stretch(1, (0.2, 0, 0.3)))
    row = draw([roof], above, PLAIN._replace(towards_key=(0, 0, 1)))[60, 70:130, 0]
    assert row[0] - row[-1] > 60
    assert np.abs(np.diff(row)).max() < 12


@pytest.mark.parametrize("towards_key", [(0.35, -0.5, 1), (0.8, -0.3, 1), (0.1, -0.9, 1)])
def test_a_lit_ball_does_not_shadow_itself(towards_key):
    setting = DARK._replace(towards_key=towards_key)
    ball = Instances(sphere(0.15, 48).painted((0.7, 0.7, 0.7), 0), stretch(1, (0, 0, 0.2)))
    unshadowed = draw([ball], setting=setting._replace(centre=(50, 50), fade=1))
    assert unshadowed.max() > 150
    assert np.percentile((unshadowed - draw([ball], setting=setting))[unshadowed > 50], 99) <= 4


def test_the_key_light_is_warm_and_the_shade_is_cool():
    image = draw(
        [Instances(box(0.2).painted((0.7, 0.7, 0.7), 0), stretch(1, (0, 0, 0.1)))],
        setting=DARK._replace(towards_key=(-1, 0.3, 1.5)),
    )
    top, front = colour_at(image, (0, 0, 0.2)), colour_at(image, (0, -0.1, 0.1))
    assert top.sum() > front.sum()
    assert top[0] - top[2] > 0 > front[0] - front[2]


def test_stretching_an_instance_lights_it_as_the_stretched_mesh():
    ball, squash = sphere(0.1, 32), stretch((2.5, 1, 0.5), (0, 0, 0.15))
    difference = draw([Instances(ball, squash)]) - draw([Instances(ball.transformed(squash), IDENTITY)])
    assert np.abs(difference).mean() < 0.3


def test_level_faces_of_one_mesh_are_lit_as_if_they_were_apart():
    """A marking shares its side's light. A shelf that is well above it, and shades it, must not."""
    layers = (0.3, 0.02, (0.9, 0.5, 0.2)), (0.2, 0.0201, (0.2, 0.9, 0.5)), (0.08, 0.1, (1, 1, 1))
    apart = [sheet(*layer, Style.SOLID) for layer in layers]
    joined = Instances(Mesh.join(part.mesh for part in apart), IDENTITY)
    assert np.abs(draw([joined], setting=PLAIN) - draw(apart, setting=PLAIN)).max() <= 4


def test_a_ghost_shows_one_layer_and_leaves_a_solid_in_the_same_place_alone():
    ball, tint = sphere(0.1, 24), (1, 1, 1, 0.5)
    outer, inner = stretch(1.5, (0, 0, 0.2)), stretch(1, (0, 0, 0.2))
    ghost, solid = Instances(ball, outer, tint, style=Style.GHOST), Instances(ball, outer, (1, 0, 0, 1))
    alone = draw([ghost])
    assert 60 < colour_at(alone, (0, 0, 0.2))[0] < 160
    assert (draw([Instances(ball, inner, tint, style=Style.GHOST), ghost]) == alone).all()
    assert (draw([solid, ghost]) == draw([solid])).all()


def test_a_decal_shows_only_on_a_surface_and_only_an_overlay_shows_through_one():
    table, blue = sheet(0.1, 0.2, (1, 0, 0), Style.SCENERY), (0, 0, 1)
    image = draw([table, sheet(0.3, 0.2, blue, Style.DECAL)])
    assert colour_at(image, (0, 0, 0.2)).tolist() == [0, 0, 255]
    assert colour_at(image, (0.2, 0, 0.2)).tolist() == [0, 0, 0]
    for style, seen in ((Style.GLOW, [255, 0, 0]), (Style.ON_TOP, [0, 0, 255])):
        assert colour_at(draw([table, sheet(0.3, 0.15, blue, style)]), (0, 0, 0.2)).tolist() == seen


def test_the_grid_is_ruled_in_the_world_and_the_floor_fades_into_the_backdrop():
    setting = DARK._replace(grid=0.05, line_colour=(1, 1, 1), backdrop_top=(0, 0, 1), backdrop_bottom=(0, 0, 1))
    image = draw([], setting=setting, size=(800, 480))
    assert colour_at(image, (0.2, 0.025, 0))[0] > 30 > colour_at(image, (0.225, 0.025, 0))[0]
    level = Lens.looking((0.0, -1.0, 0.3), (0.0, 0.0, 0.3), 0.8)
    blue = draw([], level, setting)[:, 100, 2]
    assert blue[:62].min() > 220 > 100 > blue[85]


def test_any_number_of_threads_draws_the_same_picture():
    scene = [Instances(sphere(0.1), np.array([stretch(1, (x, 0, 0.1)) for x in (-0.2, 0, 0.15)]))]
    assert (draw(scene, setting=Setting(), threads=1) == draw(scene, setting=Setting(), threads=4)).all()


@pytest.mark.parametrize("seed", range(4))
def test_a_picture_never_depends_on_those_drawn_before_it(seed):
    """Tiles are kept from one picture to the next, so change one thing at a time, of every kind."""
    rng, renderer, meshes = np.random.default_rng(seed), Renderer(), [box((0.1, 0.1, 0.1)), sphere(0.05)]

    def anywhere():
        return stretch(1, rng.uniform((-0.4, -0.3, 0), (0.4, 0.3, 0.35)))

    things = [Instances(meshes[number % 2], anywhere(), style=Style(max(number - 4, 0))) for number in range(10)]
    table = Instances(box((0.7, 0.5, 0.02)), IDENTITY)  # it stands still, under the others' shadows
    lens, setting, size = LENS, Setting(), (530, 300)
    for _ in range(60):
        which, change = rng.integers(len(things)), rng.integers(12)
        if change == 0:
            lens = Lens.looking((rng.uniform(-1, 1), -1.0, 0.7), (0.0, 0.0, 0.1), 0.6)
        elif change == 1:
            setting = setting._replace(towards_key=(*rng.uniform(-1, 1, 2), 1.0))
        elif change == 2:
            size = size[0] + 1, size[1] - 1
        elif change == 3:
            things.append(things.pop(which))
        elif change == 4:
            things[which] = things[which]._replace(tint=(*rng.random(3), rng.choice((0, 0.5, 1))))
        elif change == 5:
            things[which] = things[which]._replace(mesh=things[which].mesh.painted(rng.random(3)))
        else:
            things[which] = things[which]._replace(transforms=anywhere())
        kept, fresh = rng.integers(1 << 24, size=(2, size[1], size[0]), dtype=np.uint32)
        renderer.draw(kept, lens, [table, *things], setting)
        Renderer().draw(fresh, lens, [table, *things], setting)
        assert (kept == fresh).all()


def test_triangles_smaller_than_a_pixel_leave_no_holes():
    ball = Instances(sphere(0.03, 96).painted((1, 1, 1)), stretch(1, (0, 0, 0.1)), style=Style.SCENERY)
    assert len(ball.mesh.triangles) > 10 * (draw([ball]) > 0).any(axis=2).sum()
    assert (draw([ball])[57:63, 97:103] == 255).all()
