"""A few of the Khronos scenes beside three.js. `python3 -m models.fidelity` runs them all."""
from models.fidelity import compare, scenes_of


def test_lit_models_look_as_in_three(corpus, tmp_path):
    scenes = {name: scene for name, scene in scenes_of(corpus).items()
              if name in ("Suzanne", "ClearCoatCarPaint", "TransmissionRoughnessTest")}
    results = list(compare(corpus, scenes, tmp_path))
    assert len(results) == 3
    for name, picture, _, extended in results:
        assert picture > 30 if extended is None else extended > 26, name
