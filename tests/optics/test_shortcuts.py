"""What makes Brume fast never shows: reused surfaces, reduced detail and cached programs."""
import numpy as np
import pytest

from bench.workloads import all_workloads
from optics.compare import channel
from optics.scenes import AMBIENT, SUN, camera, output, random_layer, random_scene, stage, unlit
from support.geometry import psnr
from support.service import Service

COMPILES, HITS = "brume_program_compiles_total", "brume_program_cache_hits_total"
REUSED = "brume_surfaces_reused_total"


def near_misses():
    """Scenes that each differ from the first in one thing."""
    fog = random_layer(1, "exp")
    fog["sky"] = 0.5
    base = random_scene(80, lit=True, fog=fog)
    floor, first, *rest = base["objects"]

    def with_first(**fields):
        return {**base, "objects": [floor, {**first, **fields}, *rest]}

    lamp = {"type": "point", "position": [0, 5, 4], "intensity": 80}
    lamplit = {**base, "lights": [AMBIENT, lamp]}
    shadowed = {**base, "lights": [AMBIENT, {**SUN, "shadows": True}]}
    glazed = with_first(material={"opacity": 0.5})
    windy = {**base, "fog": {**fog, "noise": {"wind": [3, 0, 0]}}}
    sky = {**base, "background": "sky"}
    return [
        base, {**base, "fog": {**fog, "density": 0.01}}, {**base, "fog": []},
        camera(base, fov=30), camera(base, far=20), {**base, "background": "#ffffff"},
        {**base, "background": "transparent"}, sky, {**sky, "fog": {**fog, "color": "auto"}},
        output(base, samples=4), output(base, width=64, height=96), output(base, exposure=2),
        output(base, tone_mapping="aces"), output(base, bit_depth=16),
        *[output(base, channel=name) for name in ("clear", "depth", "normal", "id")],
        output(base, channel="transmittance"), output(base, format="json"),
        with_first(scale=5), with_first(fog=False), with_first(material={"color": "#00ff00"}),
        glazed, {**glazed, "fog": {**fog, "density": 0.2}}, windy, {**windy, "time": 1},
        lamplit, {**lamplit, "fog": {**fog, "lamps": {}}},
        {**lamplit, "fog": {**fog, "lamps": {}, "density": 0.01}},
        shadowed, camera(shadowed, position=[12, 9, 0]), {**shadowed, "objects": [floor, first]},
        {**shadowed, "lights": [AMBIENT, {**SUN, "shadows": True, "direction": [1, -1, 0]}]},
        {**shadowed, "fog": {**fog, "sun": {"shafts": True}}},
        {**base, "fog": {**fog, "sun": {"shafts": True}}},
    ]


def test_the_same_request_gives_the_same_bytes_whatever_came_before(brume, backend):
    def reply(scene, service=brume):
        answer = service.request(scene)
        assert answer.ok, answer.text
        return answer.content

    scenes = near_misses()
    # With no room to keep anything, this server draws each from nothing.
    with Service("--backend", backend, "--workers", 1, "--worker-cache", 1) as forgetful:
        expected = [reply(scene, forgetful) for scene in scenes]
        assert forgetful.metric(REUSED) == 0
    reused = brume.metric(REUSED)
    assert len(set(expected)) >= len(scenes) - 1  # the clear channel is the picture with no fog
    each = range(len(scenes))
    after_the_first = [index for other in each for index in (0, other, other)]
    order = [*each, *each[::-1], *after_the_first, *np.random.default_rng(0).choice(each, 100)]
    assert not [(before, index) for before, index in zip([None, *order], order)
                if reply(scenes[index]) != expected[index]]
    assert brume.metric(REUSED) > reused + len(scenes)


def test_a_file_that_changes_under_its_name_is_drawn_anew(brume):
    scene = stage([{"model": "part.obj"}], [0, 0, 5], [0, 0, 0])
    for z in (0, 1, 0):
        files = {"part.obj": f"v -9 -9 {z}\nv 9 -9 {z}\nv 0 9 {z}\nf 1 2 3\n"}
        depth = brume.render(output(scene, channel="depth", format="npy"), files)
        assert depth == pytest.approx(5 - z, rel=1e-4)


def stored(brume, name):
    workload = all_workloads()[name]
    ids = {file: brume.upload(content) for file, content in workload.files.items()}
    return output(workload.with_assets(ids), width=640, height=360)


@pytest.mark.parametrize("name", ["shapes", "shadows", "woods"])
def test_reduced_detail_is_within_40_db_of_full(brume, name):
    scene = stored(brume, name)
    assert psnr(brume.render(scene), brume.render({**scene, "quality": {"detail": "full"}})) >= 40


@pytest.mark.parametrize("name", ["forest", "dense"])
def test_data_channels_ignore_the_detail_setting(brume, name):
    scene = {**stored(brume, name), "fog": {"mode": "linear", "start": 1, "end": 40}}
    for data in ("distance", "id"):
        assert np.array_equal(channel(brume, scene, data),
                              channel(brume, {**scene, "quality": {"detail": "full"}}, data))


@pytest.mark.parametrize("fields", [
    {"max_opacity": 0.8}, {"opacity": 0.8}, {"cutoff_distance": 50}, {"end_distance": 12},
    {"sky": 0}, {"sky_distance": 20}, {"extinction": [1, 1, 0]}, {"start_distance": 99},
    {"curve": 40}, {"end": 120}, {"mode": "exp2", "start": None, "end": None, "density": 0.01},
    {},
], ids=str)
def test_fog_culls_only_what_it_hides(brume, fields):
    scene = stage([unlit("box", "#0000ff", position=[0, 0, -100], scale=20)], background="#008000",
                  fog={"mode": "linear", "start": 5, "end": 30, **fields})
    full = brume.render({**scene, "quality": {"detail": "full"}})
    assert brume.render(scene) == pytest.approx(full.astype(float), abs=1)


def test_fog_culls_what_it_hides(brume):
    """Only what is drawn has its textures read, so a damaged one tells."""
    far = {"position": [0, 0, -100], "scale": 20, "material": {"emissive_texture": "damaged.png"}}
    for end, status in ((30, 200), (120, 422)):
        scene = stage([far], fog={"mode": "linear", "start": 5, "end": end})
        assert brume.request(scene, {"damaged.png": b"\x89PNG\r\n\x1a\n"}).status_code == status


def test_moving_a_slider_compiles_nothing(brume):
    def scene(seed):
        layers = [{**random_layer(seed, "height"), "max_opacity": 1 - seed / 10,
                   "sky": 1 - seed / 9, "start_distance": seed, "sun": {"anisotropy": seed / 9}},
                  {**random_layer(seed, "exp"), "noise": {"seed": seed, "strength": seed / 9}}]
        return output(random_scene(seed, lit=True, fog=layers, time=seed), width=90 + seed)

    brume.render(scene(0))
    compiles, hits = brume.metric(COMPILES), brume.metric(HITS)
    for seed in range(1, 8):
        brume.render(scene(seed))
    assert brume.metric(COMPILES) == compiles and brume.metric(HITS) >= hits + 7


def test_common_scenes_are_warm_when_the_server_is_ready(backend):
    with Service("--backend", backend, "--workers", 1) as fresh:
        compiles = fresh.metric(COMPILES)
        for mode in ("smoothstep", "linear", "exp", "exp2", "height", "ground"):
            for samples in (1, 4):
                scene = output(random_scene(81, lit=True, fog={"mode": mode}), samples=samples)
                fresh.render(scene)
                fresh.render({key: value for key, value in scene.items() if key != "lights"})
        assert fresh.metric(COMPILES) == compiles > 0
