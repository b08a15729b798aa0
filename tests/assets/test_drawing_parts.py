"""The parts and pieces of a drawing that is a mesh."""

import numpy as np
import pytest
from assets.readers import read
from support import flat, picture, scene_of

from vfxrender.assets.svg import drawing, painter
from vfxrender.errors import NOWHERE
from vfxrender.geometry.seams import parts_or_pieces
from vfxrender.scene.keys.parts import matching

BLUE, RED, BLACK, WHITE = [0, 0, 255], [255, 0, 0], [0, 0, 0], [255, 255, 255]
# The arrow's own path overlaps the black post, in another group.
DIAGRAM = """<svg viewBox="0 0 100 100">
<marker id="h" viewBox="0 0 2 2" refY="1" markerWidth="4" markerHeight="4" orient="auto">
<path d="M0 0L2 1L0 2z"/></marker>
<g id="box"><title>Store</title><rect id="r" width="50" height="50" fill="blue"/>
<circle id="dot" cx="25" cy="25" r="15" fill="red"/></g>
<g id="post"><rect y="60" width="10" height="40"/></g>
<g id="arrows" stroke="black" stroke-width="4" marker-end="url(#h)">
<path d="M5 70H84"/><path id="a2" d="M20 90H84"/></g>
</svg>"""


@pytest.fixture(autouse=True)
def small_pictures(monkeypatch):
    monkeypatch.setattr(drawing, "_SIDES", (200,))


def test_groups_hold_their_shapes_and_pieces_know_nothing_of_them():
    mesh = read({"svg": "a.svg"}, {"a.svg": DIAGRAM})[0]
    names = mesh.part_names

    def under(name):
        return [names[part] for part in mesh.parts_under(names.index(name))][1:]

    assert under("box") == ["Store", "r", "dot"] and under("a2") == ["shape_1"] and under("post") == ["shape_4"]
    pieces = parts_or_pieces(mesh)
    in_order = [{names[part] for part in mesh.parts[pieces == piece]} for piece in np.unique(pieces)]
    assert in_order == [{"shape_0"}, {"shape_1"}, {"r"}, {"dot"}, {"shape_4", ""}, {"a2"}]
    assert [names[part] for part in matching("*", mesh, NOWHERE)] == ["r", "dot", "shape_4", "shape_0", "a2"]


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        ({"dot": {"visible": False}}, [BLUE, BLUE, BLACK, BLACK, BLACK, BLACK]),
        ({"dot": {"position": [0.5, 0, 0]}, "r": {"visible": False}}, [WHITE, WHITE, BLACK, BLACK, BLACK, BLACK]),
        ({"Store": {"visible": False}, "a2": {"visible": False}}, [WHITE, WHITE, BLACK, BLACK, BLACK, WHITE]),
        ({"arrows": {"visible": False}}, [RED, BLUE, BLACK, WHITE, WHITE, WHITE]),
    ],
    ids=range(4),
)
def test_a_hidden_part_takes_all_of_itself_and_leaves_no_hole(tmp_path, parts, expected):
    (tmp_path / "a.svg").write_text(DIAGRAM)
    logo = {"mesh": str(tmp_path / "a.svg"), "material": {"unlit": True}, "parts": parts}
    pixels = picture(flat({"a": logo}, height=1, size=100, background="white"))[..., :3]
    places = (25, 25), (4, 4), (8, 70), (50, 70), (88, 70), (88, 90)  # dot, box, post, shaft and the two heads
    assert [pixels[y, x].tolist() for x, y in places] == expected


def test_a_hidden_shape_takes_its_shadow(tmp_path):
    (tmp_path / "a.svg").write_text("""<svg viewBox="0 0 100 100"><path d="M0 0h9v9H0zM91 91h9v9h-9z"/>
    <rect id="card" x="20" y="20" width="40" height="40" fill="red" filter="drop-shadow(9px 9px 0 blue)"/></svg>""")
    logo = {"mesh": str(tmp_path / "a.svg"), "material": {"unlit": True}, "parts": {"card": {"visible": False}}}
    pixels = picture(flat({"a": logo}, height=1, size=50, background="white"))[..., :3]
    assert pixels[2, 2].tolist() == BLACK and (pixels[7:43, 7:43] == 255).all()


def test_no_picture_is_painted_twice_for_a_drawing_whose_parts_move(tmp_path, monkeypatch):
    painted, paint = [], painter._painted
    monkeypatch.setattr(painter, "_painted", lambda job, **more: painted.append(str(job)) or paint(job, **more))
    (tmp_path / "a.svg").write_text(DIAGRAM)
    scene_of(objects={"it": {"mesh": {"svg": str(tmp_path / "a.svg")}, "parts": {"dot": {"position": [1, 0, 0]}}}})
    assert painted and len(painted) == len(set(painted))
