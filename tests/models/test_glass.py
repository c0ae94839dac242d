"""The scene's own glass: what shows through it, in fog, in alpha and in ground truth."""
import numpy as np
import pytest

from models.test_material_extensions import linear

SIZE = 80


def pane(z=0, thickness=0, **material):
    return {"shape": "box", "scale": [3, 3, 0.001], "position": [0, 0, z],
            "material": {"transmission": 1, "thickness": thickness, **material}}


def wall(color="#fff", z=-5, x=0):
    return {"shape": "box", "scale": [20, 20, 0.001], "position": [x, 0, z],
            "material": {"color": color, "unlit": True}}


def draw(service, objects, output=None, **scene):
    """From z = 10, twenty pixels to the metre."""
    return service.render({
        "output": {"width": SIZE, "height": SIZE, "format": "npy", **(output or {})},
        "camera": {"projection": "orthographic", "height": 4, "position": [0, 0, 10],
                   "target": [0, 0, 0]},
        "background": "#000", "lights": [], "objects": objects, **scene})


def middle(picture):
    return picture[SIZE // 2, SIZE // 2]


def test_panes_multiply_their_tints_and_lose_what_they_reflect(service):
    objects = [pane(1, color=[1, 0.5, 1]), wall(), pane(0, color=[1, 1, 0.5], ior=2)]
    half = linear(np.array(0.5))
    assert linear(middle(draw(service, objects))) == pytest.approx(
        0.96 * (1 - 1 / 9) * np.array([1, half, half]), rel=0.005)


@pytest.mark.parametrize("material", [{}, {"roughness": 0.3}, {"thickness": 100}])
def test_fog_lies_before_and_behind_glass(service, material):
    """The pane tints the fog behind it, and not the fog before it."""
    fog = {"mode": "exp", "density": 0.1, "color": "#fff"}
    picture = draw(service, [pane(color=[1, 0.5, 0], **material), wall("#000")], fog=fog)
    before, behind = np.exp(-1), np.exp(-0.5)
    tint = 0.96 * linear(np.array([1, 0.5, 0]))
    assert linear(middle(picture)) == pytest.approx(1 - before + before * tint * (1 - behind),
                                                    abs=0.004)


def test_a_change_of_fog_alone_shows_through_refracting_glass(service):
    objects = [pane(roughness=0.3), wall("#000")]
    levels = [linear(middle(draw(service, objects, fog={"mode": "exp", "density": density})))[0]
              for density in (0.02, 0.1, 0.02)]
    assert levels[0] == levels[2] == pytest.approx(1 - np.exp(-0.3), abs=0.01)
    assert levels[1] == pytest.approx(1 - np.exp(-1.5), abs=0.01)


@pytest.mark.parametrize("ior", [1, 1.33, 2])
def test_a_tilted_slab_shifts_an_edge_by_snell_s_law(service, ior):
    slab = {"shape": "box", "scale": [8, 3, 1], "rotation": [0, 45, 0],
            "material": {"transmission": 1, "ior": ior}}
    row = draw(service, [slab, wall(x=10, z=-9)])[SIZE // 2, :, 0]
    edge = np.argmax(row > 0.5) / 20 - 2
    # The ray is followed for the slab's thickness, as glTF viewers do.
    assert edge == pytest.approx(np.sin(np.pi / 4 - np.arcsin(np.sin(np.pi / 4) / ior)), abs=0.06)


def test_a_ball_turns_the_scene_over(service):
    ball = {"shape": "sphere", "scale": 1, "material": {"transmission": 1}}
    picture = draw(service, [ball, wall("#f00", x=-10), wall("#00f", x=10)])
    assert [np.argmax(picture[SIZE // 2, x]) for x in (10, 36, 44, 70)] == [0, 2, 0, 2]


def test_rough_glass_blurs_unless_it_is_air(service):
    def edge_width(**material):
        row = linear(draw(service, [pane(**material), wall(x=10)])[SIZE // 2, 12:-12, 0])
        return ((row > 0.1) & (row < 0.85)).sum()
    assert edge_width() == edge_width(roughness=0.5, ior=1) == 0
    assert 2 < edge_width(roughness=0.25) < edge_width(roughness=0.5) / 2


def test_alpha_of_glass_is_right_over_white(service):
    for material in ({}, {"color": [1, 0.8, 0.6]}, {"color": [0.2, 0.9, 0.9], "roughness": 0.3}):
        pixel = middle(draw(service, [pane(**material)], background="transparent"))
        over_white = linear(pixel[:3]) * pixel[3] + 1 - pixel[3]
        assert over_white == pytest.approx(
            linear(middle(draw(service, [pane(**material)], background="#fff"))), abs=0.005)
    clear = middle(draw(service, [pane()], background="transparent"))
    assert clear[3] == pytest.approx(0.04, abs=0.002)


def test_glass_is_solid_for_ground_truth_and_lets_the_sun_through(service):
    assert middle(draw(service, [pane(), wall()], {"channel": "depth"})) == pytest.approx(10, 1e-3)

    def on_the_wall(**material):
        matte = {**wall(), "material": {"color": "#fff", "roughness": 1}}
        cover = {**pane(**material), "position": [5, 0, 0]}
        lights = [{"type": "directional", "direction": [-1, 0, -1], "shadows": True}]
        return middle(draw(service, [cover, matte], lights=lights))[0]
    assert on_the_wall() > 0.4 and on_the_wall(transmission=0.2) == on_the_wall(metallic=1) == 0


def test_opacity_fades_glass_away(service):
    picture = draw(service, [pane(color="#000", opacity=0.25), wall()])
    assert linear(middle(picture)) == pytest.approx([0.75] * 3, abs=0.003)


BALL = {"shape": "sphere", "scale": 3, "material": {"transmission": 1}}
SLAB = {"shape": "box", "scale": [8, 3, 1], "rotation": [0, 45, 0], "material": {"transmission": 1}}


@pytest.mark.parametrize("glass", [BALL, SLAB, pane(roughness=0.3), pane(roughness=0.8)],
                         ids=["ball", "slab", "frosted", "rough"])
@pytest.mark.parametrize("opacity", [1, 0.5])
def test_glass_does_not_show_what_stands_in_front_of_it(service, glass, opacity):
    post = {"shape": "box", "scale": [0.5, 9, 0.1], "position": [0.25, 0, 5],
            "material": {"color": "#f00", "unlit": True, "opacity": opacity}}
    picture, without = (draw(service, [glass, wall("#0a0"), *more]) for more in ([post], []))
    assert picture[40, 45, 0] > 0.7
    beside = np.r_[:40, 50:SIZE]
    assert picture[:, beside] == pytest.approx(without[:, beside], abs=0.002)


def test_an_object_between_two_panes_shows_only_in_the_nearer(service):
    def half(x, z):
        return {**pane(roughness=0.3), "scale": [2, 3, 0.001], "position": [x, 0, z]}
    posts = [{"shape": "box", "scale": [0.3, 9, 0.1], "position": [x, 0, 0],
              "material": {"color": "#f00", "unlit": True}} for x in (-1.15, 1.15)]
    red = draw(service, [half(-1, 2), half(1, -2), wall("#0a0"), *posts])[40, :, 0]
    assert red[21] > 0.2 and red[58] < 0.01


@pytest.mark.parametrize("material", [{"color": "#000", "opacity": 0.96},
                                      {"color": "#333", "transmission": 1, "thickness": 0}])
def test_frosted_glass_blurs_what_is_translucent_as_it_does_the_opaque(service, material):
    def row(material):
        card = {**wall(x=10, z=-2), "material": material}
        return linear(draw(service, [pane(roughness=0.4), card, wall()])[40, 25:55, 0])
    assert row(material) == pytest.approx(row({"color": "#333", "unlit": True}), abs=0.02)


def test_a_ball_turns_translucent_things_over_too_and_does_so_behind_a_window(service):
    ball = {**BALL, "scale": 1}
    film = wall("#f00", x=-10, z=-4)
    film["material"]["opacity"] = 0.9
    window = {**pane(z=3, thickness=50), "rotation": [0, 30, 0], "scale": [9, 9, 0.001]}
    for more in ([], [window]):
        picture = draw(service, [ball, film, wall("#00f"), *more])
        assert [np.argmax(picture[SIZE // 2, x]) for x in (10, 36, 44, 70)] == [0, 2, 0, 2]


def test_a_ball_shows_the_floor_that_it_stands_on_but_not_a_table_before_it(service):
    def slab(y, z, size, color):
        return {"shape": "box", "scale": [9, 0.01, size], "position": [0, y, z],
                "material": {"color": color, "unlit": True}}
    objects = [{**BALL, "scale": 2}, slab(-1, 5.3, 10, "#00f"), slab(-1, -9.7, 20, "#0f0"),
               slab(1, 3, 0.5, "#f00")]
    picture = draw(service, objects, camera={"position": [0, 3, 6], "target": [0, 0, 0], "fov": 30})
    top_of_ball = picture[19:28, 34:46]
    assert picture[..., 0].max() > 0.99 and picture[18:36, 25:55, 0].max() < 0.01
    assert top_of_ball[..., 2].max() > 0.9


def test_a_thin_curved_wall_stays_clear_beside_glass_that_refracts(service):
    globe = {"shape": "sphere", "scale": 1, "material": {"transmission": 1, "thickness": 0}}
    aside = {**pane(roughness=0.3), "scale": 0.2, "position": [1.5, 1.5, 0]}
    row = linear(draw(service, [globe, aside, wall(x=10)])[40, 36:44, 0])
    assert row == pytest.approx([0] * 4 + [0.96] * 4, abs=0.01)
