"""A few of the Khronos scenes beside three.js. `python3 -m models.fidelity` runs them all."""
from models.fidelity import compare, scenes_of


def test_lit_models_look_as_in_three(corpus, tmp_path):
    scenes = {name: scene for name, scene in scenes_of(corpus).items()
              if name in ("Suzanne", "ClearCoatCarPaint", "TransmissionRoughnessTest",
                          "LightsPunctualLamp+lamps+roughness")}
    results = list(compare(corpus, scenes, tmp_path))
    assert len(results) == 4
    for name, picture, _, extended in results:
        assert picture > 30 if extended is None else extended > 26, name


def test_a_far_wall_of_glass_is_refracted_by_the_near_one(corpus, tmp_path):
    name = "GlassHurricaneCandleHolderInRoom+walls"
    (_, _, _, glass), = compare(corpus, {name: scenes_of(corpus)[name]}, tmp_path)
    assert glass > 33
