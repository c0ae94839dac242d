"""Animations, morph targets and skins of glTF."""
import numpy as np
import pytest

from models.gltf import Gltf, square, turn
from models.viewing import SQUARE, rectangle


def centre(view, gltf, **options):
    return view.bounds(gltf.glb(), **options).mean(0)


def slider(**sampler):
    gltf = square(node={"translation": [-7, 0, 0]})
    gltf.animate(0, "translation", [1, 3, 4], [[10, 0, 0], [20, 0, 0], [0, 0, 0]], **sampler)
    return gltf


@pytest.mark.parametrize("interpolation, time, x", [
    ("LINEAR", 0, 10), ("LINEAR", 1.5, 12.5), ("LINEAR", 3.5, 10), ("LINEAR", 99, 0),
    ("STEP", 2.9, 10), ("STEP", 3, 20)])
def test_a_given_time_is_held_at_the_ends(view, interpolation, time, x):
    gltf = slider(interpolation=interpolation)
    assert centre(view, gltf, animation="move", animation_time=time)[0] == pytest.approx(x)


def test_the_scene_s_time_loops_and_leaves_the_rest_pose_alone(view):
    for time in (2, 6, -2):
        assert centre(view, slider(), animation=0, scene={"time": time})[0] == pytest.approx(15)
        assert centre(view, slider(), scene={"time": time})[0] == -7


def test_a_cubic_spline_reproduces_a_cubic(view):
    curve = np.polynomial.Polynomial([1, -2, 0.5, 0.25])
    keys = [[part(t), 0, 0] for t in (1, 4) for part in (curve.deriv(), curve, curve.deriv())]
    gltf = square()
    gltf.animate(0, "translation", [1, 4], keys, interpolation="CUBICSPLINE")
    for time in (1, 1.7, 3.2, 4):
        assert centre(view, gltf, animation=0, animation_time=time)[0] == pytest.approx(curve(time))


def test_rotation_is_steady_and_takes_the_short_way(view):
    gltf = square(node={"translation": [10, 0, 0]})
    pivot = gltf.add("nodes", children=[0])
    gltf.animate(pivot, "rotation", [0, 1], [turn(0), (-np.array(turn(160))).tolist()])
    x, y, _ = centre(view, gltf, animation=0, animation_time=0.25)
    assert np.degrees(np.arctan2(y, x)) == pytest.approx(40, abs=1e-3)


def test_a_scale_of_zero_hides(view):
    gltf = square()
    gltf.animate(0, "scale", [0, 1], [[1, 1, 1], [0, 0, 0]])
    assert not view.outline(gltf.glb(), animation=0, animation_time=1).any()


def test_morph_weights_of_the_mesh_the_node_and_an_animation(view):
    gltf = Gltf()
    gltf.square(targets=[{"POSITION": gltf.accessor([[8, 0, 0]] * 4)},
                         {"POSITION": gltf.accessor([[0, 4, 0]] * 4)}])
    assert centre(view, gltf).tolist() == [0, 0, 0]
    gltf["meshes"][0]["weights"] = [0.5, 0]
    assert centre(view, gltf).tolist() == [4, 0, 0]
    gltf["nodes"][0]["weights"] = [0, -1]
    assert centre(view, gltf).tolist() == [0, -4, 0]
    gltf.animate(0, "weights", [0, 2], [0, 0, 1, 0.5])
    assert centre(view, gltf, animation=0, animation_time=1).tolist() == [4, 1, 0]


def skinned(**root):
    """The left side follows one joint, and the right side both, through two sets of weights."""
    gltf = Gltf()
    attributes = {
        "JOINTS_0": gltf.accessor([[0, 0, 0, 0]] * 4, "u1"),
        "JOINTS_1": gltf.accessor([[1, 0, 0, 0]] * 4, "u2"),
        "WEIGHTS_0": gltf.accessor([[weight, 0, 0, 0] for weight in (1, 0.5, 0.5, 1)]),
        "WEIGHTS_1": gltf.accessor([[weight, 0, 0, 0] for weight in (0, 0.5, 0.5, 0)])}
    gltf.square(attributes, node={"skin": 0, "translation": [50, 50, 50]})
    gltf.add("nodes", children=[2], **root)
    gltf.add("nodes", translation=[1, 0, 0])
    binds = np.array([np.eye(4).ravel()] * 2)
    binds[1, 12] = -1
    gltf.add("skins", joints=[1, 2], inverseBindMatrices=gltf.accessor(binds, "f4"))
    gltf.animate(2, "translation", [0, 1], [[1, 0, 0], [2, 0, 0]])
    return gltf


def test_joints_alone_place_a_skinned_mesh(view):
    assert (view.outline(skinned().glb()) == SQUARE).all()
    posed = view.outline(skinned().glb(), animation=0, animation_time=1)
    assert (posed == rectangle(-1, -1, 1.5, 1)).all()


def test_a_mirrored_skeleton_keeps_the_front(view):
    posed = view.outline(skinned(scale=[-1, 1, 1]).glb(), animation=0, animation_time=1)
    assert (posed == rectangle(-1.5, -1, 1, 1)).all()


def test_a_joint_that_the_skin_lacks_is_refused(view):
    gltf = skinned()
    gltf["skins"][0]["joints"] = [1]
    assert "joint 1" in view.refusal(gltf.glb())


def test_an_unknown_animation_lists_the_known(view):
    detail = view.refusal(slider().glb(), animation="walk", pointer="animation")
    assert '"walk"' in detail and '0 "move"' in detail


def test_a_damaged_animation_fails_only_when_played(view):
    gltf = square()
    gltf.animate(0, "translation", [1, 0], [[0, 0, 0]] * 2)
    assert "rising" in view.warnings(gltf.glb())
    assert "rising" in view.refusal(gltf.glb(), animation=0, pointer="animation")
