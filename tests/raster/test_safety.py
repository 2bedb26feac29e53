"""The kernels do not check bounds as they go, so no input may lead them outside their arrays."""

import gc
import os
import subprocess
import sys
import weakref

import numpy as np
import pytest

from engine import paths
from engine.raster import renderer as renderer_module
from engine.raster.lens import Lens
from engine.raster.mesh import Instances, Mesh, Style
from engine.raster.renderer import Renderer
from engine.raster.setting import Setting

LENS = Lens.looking((0.3, -1.0, 0.7), (0.0, 0.0, 0.1), 0.6)
WILD = np.array([np.nan, np.inf, -np.inf, 1e38, -1e38, 1e19, -1e12, 3e9, 1e5, 1e-38, 0.0])
GUARD, UNTOUCHED = 4096, 0xA5


@pytest.fixture
def guarded(monkeypatch):
    """Makes arrays between guard bands, the renderer's own tiles and shadow map among them, and checks the bands."""
    memories = []

    def allocate(count, kind):
        memories.append(np.full(count * np.dtype(kind).itemsize + 2 * GUARD, UNTOUCHED, np.uint8))
        return memories[-1][GUARD:-GUARD].view(kind)

    monkeypatch.setattr(renderer_module, "_aligned", allocate)
    yield allocate
    assert all((memory[:GUARD] == UNTOUCHED).all() and (memory[-GUARD:] == UNTOUCHED).all() for memory in memories)


def soup(rng, count=30):
    return Mesh.of(rng.normal(0, 0.6, (3 * count, 3)), (0, 0, 1), np.arange(3 * count), rng.random((3 * count, 4)))


def spoilt(rng, values, share):
    return np.where(rng.random(np.shape(values)) < share, rng.choice(WILD, np.shape(values)), values)


@pytest.mark.parametrize("size", [(1, 1), (2, 3), (5, 4), (127, 31), (129, 33), (1, 300), (515, 2), (0, 7)])
def test_a_picture_of_any_size_is_filled_and_nothing_beyond_it(guarded, size):
    pixels = guarded(size[0] * size[1], np.uint32).reshape(size[::-1])
    Renderer().draw(pixels, LENS, [Instances(soup(np.random.default_rng(0)), np.eye(4))], Setting())
    assert (pixels < 1 << 24).all()


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_wild_numbers_still_give_a_whole_picture(guarded):
    rng, renderer = np.random.default_rng(1), Renderer()
    for _ in range(150):
        mesh, pixels = soup(rng), guarded(67 * 131, np.uint32).reshape(67, 131)
        mesh = Mesh.of(
            spoilt(rng, mesh.vertices, 0.1),
            spoilt(rng, mesh.normals, 0.1),
            mesh.triangles,
            spoilt(rng, mesh.colours, 0.1),
        )
        instances = [
            Instances(mesh, spoilt(rng, np.eye(4), 0.04), spoilt(rng, np.ones(4), 0.1), style=s) for s in Style
        ]
        lens = LENS._replace(eye=tuple(spoilt(rng, LENS.eye, 0.05)), near=float(spoilt(rng, 0.02, 0.1)))
        setting = Setting(*(spoilt(rng, value, 0.03).tolist() for value in Setting()))
        renderer.draw(pixels, lens, instances, Setting(*(tuple(v) if isinstance(v, list) else v for v in setting)))
        assert (pixels < 1 << 24).all()


@pytest.mark.parametrize(
    "pixels", [np.zeros((8, 8), np.uint8), np.zeros((8, 16), np.uint32)[:, ::2], np.zeros((8, 8, 3), np.uint32)]
)
def test_the_wrong_kind_of_pixels_is_refused(pixels):
    with pytest.raises(ValueError, match="uint32"):
        Renderer().draw(pixels, LENS, [], Setting())


@pytest.mark.parametrize("index", [-1, 3])
def test_a_triangle_with_a_missing_vertex_is_refused(index):
    broken = Instances(Mesh.of(np.eye(3), (0, 0, 1), [(0, 1, index)]), np.eye(4))
    with pytest.raises(ValueError, match="vertex"):
        Renderer().draw(np.zeros((8, 8), np.uint32), LENS, [broken], Setting())


def test_meshes_that_are_no_longer_drawn_are_forgotten():
    rng, renderer, pixels = np.random.default_rng(2), Renderer(1), np.zeros((4, 4), np.uint32)
    made = []
    for _ in range(300):
        mesh = soup(rng, 1)
        made.append(weakref.ref(mesh))
        renderer.draw(pixels, LENS, [Instances(mesh, np.eye(4))], Setting())
    gc.collect()
    assert made[0]() is None


@pytest.mark.slow
@pytest.mark.parametrize("setting", [{"NUMBA_CPU_NAME": "generic"}, {"NUMBA_BOUNDSCHECK": "1"}], ids=str)
def test_the_drawing_holds_without_wide_registers_and_with_bounds_checked(setting, tmp_path):
    environment = {**os.environ, **setting, "ELBOW_ROOM_CACHE": str(tmp_path)}
    command = [sys.executable, "-m", "pytest", "-q", "tests/raster"]
    done = subprocess.run(command, cwd=paths.ENGINE.parent, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
