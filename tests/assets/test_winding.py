import numpy as np
import pytest
from assets.readers import CUBE, CUBE_QUADS, is_closed, model, volume
from assets.test_obj import obj
from assets.test_ply_stl import polygons

from vfxrender.geometry import primitives
from vfxrender.geometry.mesh import face_normals

TRIANGLES = np.array([corners for a, b, c, d in CUBE_QUADS for corners in ((a, b, c), (a, c, d))])


def stl(points, faces):
    loops = ("".join("vertex {} {} {}\n".format(*point) for point in points[face]) for face in faces)
    return (
        "solid\n" + "".join(f"facet normal 0 0 0\nouter loop\n{loop}endloop\nendfacet\n" for loop in loops) + "endsolid"
    )


WRITERS = {"a.stl": stl, "a.obj": obj, "a.ply": lambda points, faces: polygons("ascii", points, faces)}


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize("share", [0.3, 0.7, 1])
def test_a_closed_mesh_is_turned_outward(name, share):
    ring = primitives.PRIMITIVES["torus"]()
    turned = np.random.default_rng(0).random((len(ring.faces), 1)) < share
    mesh = model(name, WRITERS[name](ring.positions.round(5) + 0.0, np.where(turned, ring.faces[:, ::-1], ring.faces)))
    assert is_closed(mesh) and volume(mesh) == pytest.approx(volume(ring), rel=1e-3)
    assert ((mesh.normals[mesh.faces[:, 0]] * face_normals(mesh.positions, mesh.faces)).sum(axis=1) > 0).all()


@pytest.mark.parametrize(("offset", "expected"), [(1, 27 - 1), (5, 27 + 1)])
def test_each_shell_is_mended_alone_and_a_cavity_stays(offset, expected):
    mesh = model("a.stl", stl(np.r_[3 * CUBE, CUBE + offset], np.r_[TRIANGLES, TRIANGLES[:, ::-1] + 8]))
    assert volume(mesh) == pytest.approx(expected)


def test_an_open_surface_and_an_obj_with_normals_are_left_alone():
    assert volume(model("a.obj", obj(CUBE - 0.5, TRIANGLES[2:, ::-1]))) < 0
    faces = "".join(f"\nf {a}//1 {b}//1 {c}//1" for a, b, c in TRIANGLES[:, ::-1] + 1)
    assert volume(model("a.obj", obj(CUBE, []) + "\nvn 0 1 0" + faces)) < 0
