"""The axes and skins of FBX files, which assimp's releases hand over in different ways."""
import numpy as np
import pytest

CORNERS = np.array([[0, 0, 0], [1, 0, 0], [0, 2, 3]])
Y_UP = {"UpAxis": 1, "FrontAxis": 2, "FrontAxisSign": 1}
Z_UP = {"UpAxis": 2, "FrontAxis": 1, "FrontAxisSign": -1}


def array(name, values):
    values = np.ravel(values)
    return f"{name}: *{len(values)} {{\na: {','.join(map(str, values))}\n}}\n"


def shift(offset, scale=1):
    """A matrix as FBX stores it, for row vectors."""
    return np.vstack([np.eye(3, 4) * scale, [*offset, 1]])


def node(number, kind, **vectors):
    properties = "".join(f'P: "{name.replace("_", " ")}", "Vector3D", "", "A",{x},{y},{z}\n'
                         for name, (x, y, z) in vectors.items())
    return (f'Model: {number}, "Model::node{number}", "{kind}" {{\nVersion: 232\n'
            f"Properties70: {{\n{properties}}}\n}}\n")


def fbx(axes, objects, parents):
    """A file in metres whose object 1 is a triangle."""
    settings = "".join(f'P: "{name}", "int", "Integer", "",{value}\n'
                       for name, value in axes.items())
    links = "".join(f'C: "OO",{child},{parent}\n' for child, parent in parents)
    return ("; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\n"
            f"GlobalSettings: {{\nProperties70: {{\n{settings}"
            'P: "UnitScaleFactor", "double", "Number", "",100\n}\n}\n'
            'Objects: {\nGeometry: 1, "Geometry::", "Mesh" {\n'
            f'{array("Vertices", CORNERS)}{array("PolygonVertexIndex", [0, 1, -3])}}}\n'
            f"{objects}}}\nConnections: {{\n{links}}}\n").encode()


def bounds(points, axes):
    if axes is Z_UP:
        points = points[:, [0, 2, 1]] * [1, 1, -1]
    return pytest.approx(np.array([points.min(0), points.max(0)]), abs=1e-4)


@pytest.mark.parametrize("axes", [Y_UP, Z_UP])
def test_the_files_up_axis_becomes_y(view, axes):
    model = fbx(axes, node(2, "Mesh", Lcl_Translation=(1, 2, 3)), [(1, 2), (2, 0)])
    assert view.bounds(model) == bounds(CORNERS + [1, 2, 3], axes)


@pytest.mark.parametrize("axes", [Y_UP, Z_UP])
@pytest.mark.parametrize("pivot", [{}, {"RotationPivot": (1, 1, 1)}])
def test_a_skin_follows_its_bone_from_where_it_was_bound(view, axes, pivot):
    mesh_world = shift([0, 0, 1]) @ shift([0, 5, 0], 2) @ shift([7, 0, 0])
    bone_when_bound, bone_now = shift([1, 1, 0]), shift([1, 4, 2])
    objects = (
        node(2, "Mesh", Lcl_Translation=(0, 0, 1), **pivot)
        + node(3, "Null", Lcl_Translation=(0, 5, 0), Lcl_Scaling=(2, 2, 2))
        + node(4, "Null", Lcl_Translation=(7, 0, 0))
        + node(5, "LimbNode", Lcl_Translation=bone_now[3, :3])
        + 'Deformer: 6, "Deformer::", "Skin" {\nVersion: 101\n}\n'
        + 'Deformer: 7, "SubDeformer::", "Cluster" {\n'
        + array("Indexes", [0, 1, 2]) + array("Weights", [1, 1, 1])
        + array("Transform", mesh_world @ np.linalg.inv(bone_when_bound))
        + array("TransformLink", bone_when_bound) + "}\n")
    model = fbx(axes, objects, [(1, 2), (2, 3), (3, 4), (4, 0), (5, 0), (6, 1), (7, 6), (5, 7)])
    moved = np.c_[CORNERS, [1, 1, 1]] @ mesh_world @ np.linalg.inv(bone_when_bound) @ bone_now
    assert view.bounds(model) == bounds(moved[:, :3], axes)
