"""What a player can see in the picture of a level."""

from dataclasses import replace
from itertools import combinations, product
from typing import get_args

import numpy as np
import pytest
from staging import level_from

from engine import jit
from engine.control.guides import Fault, Guides
from engine.maths.rotation import IDENTITY
from engine.play.level_file import Palette
from engine.sim.colours import Colour
from engine.sim.snapshot import ArmState, Event, Happening
from engine.view.camera import Camera, framing
from engine.view.extent import at_start
from engine.view.overlay import Ellipsoid, Ghost, Marker, Overlay, Polyline, Triad
from engine.view.picture import picture, to_image
from engine.view.scene import Scene
from engine.view.theme import BLOCK_COLOURS, BLOCK_LOOKS
from engine.view.warm_up import warm_up

SIZE = (480, 270)
SPOT = (0.25, -0.12, 0.025)  # in the open, and where the block starts
BLOCK = {"colour": "red", "at": [250, -120, 25]}
PAD = {"name": "pad", "at": [200, 150, 0], "size": [100, 100]}
LEVEL = level_from(block=[BLOCK], zone=[PAD], goal=[{"kind": "pick", "zone": "pad"}])
START, CAMERA = at_start(LEVEL), framing(LEVEL)
CLEAR = (0.27, 0.0, 0.0)  # bare mat


def draw(scene, snapshot=None, camera=CAMERA, overlay=None):
    pixels = np.empty(SIZE[::-1], np.uint32)
    scene.draw(pixels, snapshot or at_start(scene.level), camera, overlay)
    return np.asarray(to_image(pixels), int)


def near(image, point, radius=0, camera=CAMERA):
    column, row, _ = camera.project(point, SIZE).astype(int)
    return image[row - radius : row + radius + 1, column - radius : column + radius + 1]


def changed(before, after):
    return (np.abs(before - after).max(axis=-1) > 12).sum()


def test_each_block_colour_has_its_own_symbol_on_every_face():
    half_turn, shapes = np.sqrt(0.5), {}
    above = Camera(SPOT, 0, 1.57, 0.25)
    for colour in get_args(Colour):
        level = level_from(block=[{**BLOCK, "colour": colour}])
        scene, look = Scene(level), BLOCK_LOOKS[colour]
        turns = [(half_turn, *(sign * half_turn * axis)) for axis in np.eye(3)[:2] for sign in (-1, 1)]
        for turn in (*turns, (0, 1, 0, 0), (1, 0, 0, 0)):
            face = near(draw(scene, at_start(level)._replace(orientations=np.array([turn])), above), SPOT, 40, above)
            ink, body = (np.abs(face - 255 * np.array(paint)).sum(axis=-1) for paint in (look.ink, look.colour))
            shapes[colour] = ink < body
            assert 0.15 < shapes[colour].mean() < 0.6
    assert all((a != b).mean() > 0.05 for a, b in combinations(shapes.values(), 2))


def test_a_block_is_drawn_where_the_snapshot_puts_it_whatever_its_place_in_the_file():
    colours = ["green", "red", "green", "blue"]
    level = level_from(block=[{"colour": c, "at": [200, 70 * i - 100, 25]} for i, c in enumerate(colours)])
    moved, camera = at_start(level).positions[::-1] + np.array((0.03, 0, 0)), framing(level)
    image = draw(Scene(level), at_start(level)._replace(positions=moved), camera)
    for colour, at in zip(colours, moved, strict=True):
        assert near(image, at + np.array((0.018, 0.018, 0.025)), 0, camera).argmax() == np.argmax(BLOCK_COLOURS[colour])


def test_a_block_that_must_stand_upright_has_a_white_lid():
    goal, above = {"kind": "pick", "zone": "pad", "upright": True}, Camera(SPOT, 0, 1.57, 0.25)
    levels = (level_from(block=[{**BLOCK, "pitch": pitch}], zone=[PAD], goal=[goal]) for pitch in (0, 180))
    top, bottom = (np.median(near(draw(Scene(level), camera=above), SPOT, 40, above)[..., 2]) for level in levels)
    assert top > 180 > bottom


def test_a_heavy_block_looks_darker():
    light, heavy = (near(draw(Scene(level_from(block=[{**BLOCK, "weight": w}]))), SPOT, 12) for w in (1, 3))
    assert heavy.mean() < 0.9 * light.mean()


def test_a_belt_runs_the_way_that_it_carries():
    above = Camera((0.3, 0, 0.02), -np.pi / 2, 1.57, 0.6)  # +x is to the right
    for speed in (60, -60):
        scene = Scene(level_from(solid=[{"at": [300, 0, 10], "size": [400, 80, 20], "belt": speed}]))
        rows = [draw(scene, at_start(scene.level)._replace(tick=tick), above)[135, :, 0] for tick in (0, 20)]
        shift = min(range(-15, 16), key=lambda by: np.abs(np.roll(rows[0], by) - rows[1])[180:300].sum())
        assert shift == pytest.approx(above.project((0.3 + speed / 6000, 0, 0.02), SIZE)[0] - 240, abs=1)


def test_a_moving_solid_is_drawn_where_the_clock_has_it():
    scene = Scene(level_from(solid=[{"at": [250, -120, 25], "size": 50, "travel": [0, 120, 0], "period": 2}]))
    early, late = (draw(scene, at_start(scene.level)._replace(tick=tick)) for tick in (0, 120))
    assert near(early, (0.25, -0.12, 0.05))[0, 0, 0] > 200 > near(late, (0.25, -0.12, 0.05))[0, 0, 0]
    assert near(late, (0.25, 0, 0.05))[0, 0, 0] > 200 > near(early, (0.25, 0, 0.05))[0, 0, 0]


@pytest.mark.parametrize(("kind", "wall"), [("pick", 0), ("stack", 0), ("toss", 50)])
def test_a_zone_shows_what_it_wants_and_each_step_towards_it(kind, wall):
    def scene_for(**goal):
        return Scene(level_from(zone=[{**PAD, "wall": wall}], goal=[{"kind": kind, "zone": "pad", **goal}]))

    scene = scene_for(count=2)
    images = [draw(scene, at_start(scene.level)._replace(progress=(count,))) for count in range(3)]
    images += [draw(scene_for(count=3)), draw(scene_for(count=2, colour="blue"))]
    assert all(
        changed(near(a, (0.2, 0.15, 0.05), 45), near(b, (0.2, 0.15, 0.05), 45)) > 40 for a, b in combinations(images, 2)
    )


def test_the_toss_line_is_two_block_widths_out():
    above = Camera((0.2, 0.15, 0), 0, 1.57, 0.8)
    scenes = (Scene(level_from(block=[BLOCK], zone=[PAD], goal=[{"kind": k, "zone": "pad"}])) for k in ("pick", "toss"))
    pick, toss = (draw(scene, camera=above) for scene in scenes)
    columns = np.flatnonzero((np.abs(pick - toss).max(axis=-1) > 40).any(axis=0))
    assert columns.max() == pytest.approx(above.project((0.2, 0.15 + 0.05 + 0.1, 0), SIZE)[0], abs=2)


def test_what_hides_the_target_fades_and_what_does_not_stays_solid():
    camera, face = Camera(SPOT, 0, 0.3, 0.8), (0.275, -0.139, 0.025)

    def redness(wall_x, overlay):
        level = level_from(
            block=[BLOCK], solid=[{"at": [wall_x, -120, 75], "size": [20, 150, 150]}], palette="six-axis"
        )
        image = draw(Scene(level), camera=camera, overlay=overlay)
        red, green, _ = near(image, face, 0, camera)[0, 0]
        return red - green, near(image, (wall_x / 1000, -0.18, 0.13), 1, camera)

    guided = Overlay(Guides(0, target=0))
    assert redness(400, None)[0] < 10
    assert redness(400, guided)[0] > 60
    assert (redness(200, guided)[1] == redness(200, None)[1]).all()


AIR = (0.27, 0.0, 0.06)
LINE = np.array([(0.27, -0.04, 0.06), (0.27, 0.04, 0.06)])


@pytest.mark.parametrize(
    ("overlay", "place"),
    [
        (Overlay(Guides(0, drop=((0.27, 0, 0.12), CLEAR))), AIR),
        (Overlay(Guides(0, drop=((0.27, 0, 0.12), CLEAR))), CLEAR),
        (Overlay(Guides(0, target=0)), SPOT),
        (Overlay(Guides(0, footprint=(IDENTITY, (0.27, 0, 0.025)))), (0.295, 0, 0)),
        (Overlay(Guides(0, arc=LINE)), AIR),
        (Overlay(Guides(0, aim=AIR, spread=0.01)), AIR),
        (Overlay(Guides(0, landing=CLEAR)), CLEAR),
        (
            Overlay(Guides(0, fault=Fault(6, ""))),
            np.add(LEVEL.stage.rigs[0].grip_pose(START.arms[0].q)[1], (0, 0, 0.05)),
        ),
        (Overlay(reach=[LINE * (1, 1, 0)]), CLEAR),
        (Overlay(reach=[np.array([CLEAR, (0.27, 0, 0.12)])]), AIR),
        (Overlay(ghosts=[Ghost(START._replace(positions=np.array([AIR])))]), AIR),
        (Overlay(lines=[Polyline(LINE)]), AIR),
        (Overlay(lines=[Polyline(LINE, dashed=True)]), AIR),
        (Overlay(markers=[Marker(AIR)]), AIR),
        (Overlay(ellipsoids=[Ellipsoid(AIR, np.diag((-0.03, 0.02, 0.01)))]), AIR),
        (Overlay(triads=[Triad((IDENTITY, AIR), 0.05)]), AIR),
    ],
)
def test_each_part_of_an_overlay_shows_in_its_place(overlay, place):
    scene, holding = Scene(LEVEL), START._replace(arms=(START.arms[0]._replace(holding=0),))
    bare, marked = draw(scene, holding), draw(scene, holding, overlay=overlay)
    assert changed(near(bare, place, 6), near(marked, place, 6)) >= 5
    assert changed(bare, marked) < 0.04 * SIZE[0] * SIZE[1]


def test_a_ghost_shows_only_where_it_differs():
    scene = Scene(LEVEL)
    assert changed(draw(scene), draw(scene, overlay=Overlay(ghosts=[Ghost(START)]))) < 10
    turned = ArmState(START.arms[0].q + np.array((1, 0, 0, 0, 0)), 1.0)
    assert changed(draw(scene), draw(scene, overlay=Overlay(ghosts=[Ghost(turned)]))) > 500


def test_empty_and_flat_overlays_are_harmless():
    point = np.array([AIR])
    lines = [
        Polyline(points, dashed=dashed) for points in (point[:0], point, point[[0, 0]]) for dashed in (False, True)
    ]
    overlay = Overlay(Guides(0, arc=point), [point], lines=lines, ellipsoids=[Ellipsoid(AIR, np.zeros((3, 3)))])
    scene = Scene(LEVEL)
    assert changed(draw(scene), draw(scene, overlay=overlay)) == 0


def played(scene, kind, ticks):
    """The last snapshot of a run in which the block drifts, and one thing happens at the start."""
    for tick in range(1, ticks + 1):
        events = (Event(kind, SPOT, 0, 1.0),) if tick == 1 else ()
        snapshot = START._replace(
            tick=tick, positions=START.positions + np.array((0, 0.004 * min(tick, 30), 0)), events=events
        )
        scene.effects.observe(snapshot)
    return snapshot


# A game's own events are answered by popups.
@pytest.mark.parametrize("kind", [kind for kind in Happening if kind.value < Happening.TIME_GAINED.value])
def test_every_event_is_answered_unless_motion_is_reduced_and_a_restart_clears_it(kind):
    scene, calm = Scene(LEVEL), Scene(LEVEL, effects=False)
    snapshot = played(scene, kind, 15)
    assert changed(draw(scene, snapshot), draw(Scene(LEVEL), snapshot)) > 20
    assert (draw(calm, played(calm, kind, 15)) == draw(Scene(LEVEL, effects=False), snapshot)).all()
    scene.effects.observe(START)
    assert (draw(scene, snapshot) == draw(Scene(LEVEL), snapshot)).all()


@pytest.mark.parametrize("kind", Happening)
def test_effects_die_away(kind):
    scene = Scene(LEVEL)
    snapshot = played(scene, kind, 400)
    assert (draw(scene, snapshot) == draw(Scene(LEVEL), snapshot)).all()


def test_a_block_thrown_straight_into_something_leaves_no_trail():
    scene, events = Scene(LEVEL), (Event(Happening.RELEASE, SPOT, 0, 1.0), Event(Happening.IMPACT, SPOT, 0, 0.0))
    scene.effects.observe(START._replace(tick=1, events=events))
    assert (draw(scene) == draw(Scene(LEVEL))).all()


def test_with_reduced_motion_a_still_scene_is_still():
    scene, overlay = Scene(LEVEL, effects=False), Overlay(Guides(0, target=0, landing=CLEAR, fault=Fault(2, "")))
    assert (draw(scene, START, overlay=overlay) == draw(scene, START._replace(tick=33), overlay=overlay)).all()


def test_each_palette_gives_a_different_room():
    images = [np.asarray(picture(level_from(palette=name), size=(64, 36)), int) for name in get_args(Palette)]
    assert all(np.abs(a - b).mean() > 10 for a, b in combinations(images, 2))


def test_no_wall_of_the_room_ever_hides_the_level():
    scene = Scene(LEVEL)
    for yaw in np.arange(0, 6.3, 0.4):
        camera = replace(CAMERA, target=(0.25, -0.12, 0.6), yaw=yaw, pitch=0.04, distance=3.0)
        image = draw(scene, START._replace(positions=np.array([camera.target])), camera)
        red, green, _ = near(image, camera.target, 3, camera).reshape(-1, 3).T
        assert (red > 2 * green).any()


@pytest.mark.parametrize("effects", [True, False])
def test_no_wall_or_prop_hides_a_block_however_far_it_goes_and_the_room_comes_back(effects):
    scene = Scene(LEVEL, effects)
    home = draw(scene)
    for turn, far in product(range(4), (0.5, 0.58, 0.66, 0.9, 3.0)):
        yaw = turn * np.pi / 2
        at = (0.15 - far * np.cos(yaw + 0.3), -far * np.sin(yaw + 0.3), 0.025)
        camera = Camera(at, yaw, 0.5, 0.5)
        red, green, _ = near(draw(scene, START._replace(positions=np.array([at])), camera), at, 24, camera).T
        assert (red > 2 * green).mean() > 0.6
    draw(scene, START._replace(positions=np.array([(-2.0, 2.0, 0.025)])))
    assert (changed(home, draw(scene, START._replace(tick=6))) > 1000) == effects  # it glides home, or cuts
    assert changed(home, draw(scene, START._replace(tick=360))) < 300


def test_a_level_at_the_limits_draws():
    rng = np.random.default_rng(0)
    places = rng.uniform(0, 3000, (2, 2000, 3)).tolist()
    sizes = rng.uniform(20, 60, (2000, 3)).tolist()
    level = level_from(
        block=[{"colour": "red", "at": at, "size": size} for at, size in zip(places[0], sizes, strict=True)],
        solid=[{"at": at, "size": size} for at, size in zip(places[1], sizes, strict=True)],
        zone=[{**PAD, "size": [0.1, 1e6], "wall": 0.1}],
        goal=[{"kind": kind, "zone": "pad", "count": 2000} for kind in ("pick", "stack", "toss")],
    )
    red, green, _ = np.asarray(picture(level, size=SIZE), int).T
    assert (red > 2 * green).mean() > 0.01


def test_nothing_of_the_picture_compiles_after_the_warm_up():
    warm_up()
    ours = [kernel for kernel in jit.KERNELS if kernel.__module__.startswith(("engine.raster", "engine.view.boxes"))]
    assert [len(kernel.signatures) for kernel in ours] == [1] * 5
    scene = Scene(LEVEL)
    draw(scene, played(scene, Happening.WIN, 9), overlay=Overlay(Guides(0, target=0), ghosts=[Ghost(START)]))
    draw(Scene(level_from()), overlay=Overlay(Guides(0)))
    assert [len(kernel.signatures) for kernel in ours] == [1] * 5
