"""Lists the pictures that move, which can stand on a card, as a texture or as the background."""

from __future__ import annotations

from vfxrender.frozen import frozen_keywords_with_eq
from vfxrender.geometry.material import Image, LivePicture
from vfxrender.scene.keys.insets import INSET, SCENE_DOC
from vfxrender.values.forms import Forms
from vfxrender.values.inputs import ImageFile
from vfxrender.values.kinds import Kind, Schema
from vfxrender.values.nodes import Mapping, Node
from vfxrender.values.reading import Reading
from vfxrender.values.records import REQUIRED, Record, key
from vfxrender.values.videos import VIDEO, as_mapping


@frozen_keywords_with_eq
class SceneKeys:
    """This scene has the shape of its own `size`, or else of the clip's."""

    scene: LivePicture = key(INSET, REQUIRED, SCENE_DOC)

    def picture(self, reading: Reading) -> LivePicture:
        return self.scene


LIVE_PICTURES = Forms(
    {
        "video": VIDEO,
        "scene": Record(SceneKeys, "a scene as a picture"),
        "terminal": ("vfxrender.scene.keys.monospace_pictures:TerminalPicture", "a terminal as a picture"),
        "code": ("vfxrender.scene.keys.monospace_pictures:CodePicture", "code as a picture"),
    }
)
"""Each is known by the key of its name, and what it reads has a method `picture`."""


class AnyPicture(Kind[Image | LivePicture]):
    """Reads a texture, which may be a still image or a live picture."""

    wanted = f"the path of an image or a video, or a mapping with {' or '.join(LIVE_PICTURES)}"

    def read(self, node: Node, name: str, reading: Reading) -> Image | LivePicture:
        if isinstance(node := as_mapping(node) or node, Mapping):
            form = next((LIVE_PICTURES[word] for word in LIVE_PICTURES if node.get(word)), VIDEO)
            return form.read(node, name, reading).picture(reading)
        self.text(node, name)
        return ImageFile().read(node, name, reading)

    def schema(self) -> Schema:
        return {"anyOf": [ImageFile().schema(), *(form.schema() for form in LIVE_PICTURES.values())]}
