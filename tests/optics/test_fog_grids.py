"""Density grids, from files that NumPy and OpenVDB write."""
import numpy as np
import pytest

from cycles.path_tracer import npy
from optics.compare import at, some_pixels
from optics.reference.camera import rays_through
from optics.scenes import output, stage
from support.geometry import placement_matrix, psnr, to_srgb

try:
    import pyopenvdb as openvdb
except ImportError:  # its name since OpenVDB 12
    import openvdb

# Files are read alike on both back ends.
pytestmark = pytest.mark.parametrize("backend", ["osmesa"], indirect=True, scope="package")

BOX = {"mode": "volume", "grid": "grid", "position": [0.5, 1, 0], "rotation": [20, 35, 10],
       "scale": [7, 5, 6], "density": 0.5}
SCENE = stage([], background="#000000", fog=BOX)


def lumps(shape=(21, 40, 70)):
    """Mostly empty, with a solid block, speckle, single cells, and density on the faces."""
    random = np.random.default_rng(5)
    grid = np.zeros(shape, np.float32)
    grid[:16, :16, :16] = 1
    grid[-9:, -20:, -25:] = random.integers(0, 5, (9, 20, 25))
    grid[7, 24, 39] = grid[8, 7, 56] = 30
    return grid


def optical_depths(layer, grid, rays):
    """By many steps through a trilinear grid."""
    steps = np.linspace(4, 17, 4001)
    points = rays.origins[:, None] + rays.directions[:, None] * steps[:, None]
    inverse = np.linalg.inv(placement_matrix(layer))
    local = (points @ inverse[:3, :3].T + inverse[:3, 3])[..., ::-1]
    inside = (abs(local) < 0.5).all(-1)
    cells = ((local[inside] + 0.5) * grid.shape - 0.5).clip(0, np.array(grid.shape) - 1)
    low = np.floor(cells).astype(int)
    padded, values = np.pad(grid, (0, 1), "edge"), np.zeros(inside.shape)
    for corner in np.ndindex(2, 2, 2):
        weights = np.prod(np.where(corner, cells - low, 1 - cells + low), -1)
        values[inside] += weights * padded[tuple((low + corner).T)]
    return values.sum(1) * (steps[1] - steps[0]) * layer["density"]


def transmittance(brume, file, scene=SCENE):
    files = file if isinstance(file, dict) else {"grid": file}
    return brume.render(output(scene, channel="transmittance", format="npy"), files)


def test_transmittance_is_the_integral_of_the_trilinear_density(brume):
    other = {**BOX, "grid": "other", "position": [-2, 2, 1], "scale": 3}
    grids = {"grid": lumps(), "other": np.arange(6, dtype=np.float32).reshape(1, 2, 3) / 4}
    scene = {**SCENE, "fog": [BOX, other, {**other, "position": [3, 0, 2]}]}
    pixels = some_pixels(scene, 400)
    rays = rays_through(scene, pixels)
    expected = np.exp(-sum(optical_depths(layer, grids[layer["grid"]], rays)
                           for layer in scene["fog"]))
    got = transmittance(brume, {name: npy(grid) for name, grid in grids.items()}, scene)
    assert expected.min() < 0.3 and np.abs(at(got, pixels) - expected).max() < 0.003


def test_the_picture_follows_the_transmittance(brume):
    scene = output(SCENE, width=480, height=320)
    expected = 255 * to_srgb(1 - transmittance(brume, npy(lumps()), scene))
    assert psnr(brume.render(scene, {"grid": npy(lumps())})[..., 0], expected) >= 40


@pytest.mark.parametrize("save", [
    lambda grid: grid.astype(">f8"), lambda grid: grid.astype(np.float16),
    lambda grid: grid.astype(np.uint8), np.asfortranarray, lambda grid: grid[None, ..., None],
    lambda grid: np.where(grid > 0, grid, -1e-3),
], ids=["big-endian doubles", "halves", "bytes", "Fortran order", "further axes", "negative"])
def test_every_way_to_save_an_array_gives_one_result(brume, save):
    assert np.array_equal(transmittance(brume, npy(save(lumps()))),
                          transmittance(brume, npy(lumps())))


def vdb(folder, half=False, **metadata):
    density = openvdb.FloatGrid()
    density.copyFromArray(np.ascontiguousarray(lumps().T), ijk=(-16, 112, -8))
    density.prune()  # makes tiles of the solid block
    density.name, density.saveFloatAsHalf = "density", half
    density.transform = openvdb.createLinearTransform(voxelSize=0.25)
    density.updateMetadata(metadata)
    velocity, heat = openvdb.Vec3SGrid(), openvdb.FloatGrid()
    heat.fill((0, 0, 0), (9, 9, 9), 300)
    velocity.name, heat.name = "velocity", "temperature"
    openvdb.write(str(folder / "grid.vdb"), [velocity, heat, density])
    return (folder / "grid.vdb").read_bytes()


@pytest.mark.parametrize("half", [False, True])
def test_a_vdb_is_its_active_voxels(brume, tmp_path, half):
    assert np.array_equal(transmittance(brume, vdb(tmp_path, half)),
                          transmittance(brume, npy(lumps())))


def test_a_damaged_vdb_never_fails_the_renderer(brume, tmp_path):
    whole, random = vdb(tmp_path), np.random.default_rng(0)
    for _ in range(30):
        file = np.frombuffer(whole, np.uint8).copy()
        file[random.integers(0, len(file), 6)] = random.integers(0, 256, 6)
        reply = brume.request(output(SCENE, channel="transmittance"), {"grid": file.tobytes()})
        assert reply.status_code in (200, 422), reply.text


@pytest.mark.parametrize("file, cause", [
    (lambda _: npy(np.ones((4, 4))), "three axes"),
    (lambda _: npy(np.full((2, 2, 2), np.nan)), "NaN"),
    (lambda _: npy(np.ones((8, 8, 8)))[:-9], "truncated"),
    (lambda _: npy(np.ones((1, 1, 3000), np.uint8)), "along a side"),
    (lambda _: b"density", "neither an NPY nor"),
    (lambda folder: vdb(folder)[:-100], "damaged"),
    (lambda folder: vdb(folder, **{"class": "level set"}), "level set"),
])
def test_a_bad_grid_is_refused_with_its_cause(brume, tmp_path, file, cause):
    problem = brume.request(SCENE, {"grid": file(tmp_path)}).json()
    assert problem["status"] == 422 and problem["pointer"] == "/fog/grid"
    assert cause in problem["detail"]
