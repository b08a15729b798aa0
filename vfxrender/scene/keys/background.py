"""Reads a scene's `background`, in each of its forms."""

from __future__ import annotations

from pathlib import PurePath
from typing import TYPE_CHECKING

from vfxrender.assets import images, video
from vfxrender.effects.effect import glsl_text
from vfxrender.errors import Where, nearest
from vfxrender.frozen import frozen
from vfxrender.geometry.material import Image, LivePicture
from vfxrender.scene.keys.live_pictures import LIVE_PICTURES
from vfxrender.values.animated import Color, is_animation
from vfxrender.values.forms import Forms
from vfxrender.values.inputs import ImageFile
from vfxrender.values.kinds import Choice, InputPath, Kind, Schema
from vfxrender.values.nodes import Mapping, Node, Scalar, canonical
from vfxrender.values.reading import Reading
from vfxrender.values.records import REQUIRED, Record, key
from vfxrender.values.tracks import Track

if TYPE_CHECKING:
    from vfxrender.effects.shadertoy import ImageShader


class ShaderFile(Kind["ImageShader"]):
    """Reads the file that a path names, which holds an image shader as Shadertoy writes them."""

    wanted = "the path of a GLSL file"

    def read(self, node: Node, name: str, reading: Reading) -> ImageShader:
        from vfxrender.effects.shadertoy import read_image_shader

        path = InputPath().read(node, name, reading)
        where = Where(str(path), 1, 1, str(path.parent))
        return reading.loader.once(
            ("shader", path), lambda: read_image_shader(glsl_text(path, reading.loader.files), where)
        )


@frozen
class Gradient:
    """This background is a vertical gradient. A plain colour is one whose ends are the same track."""

    top: Track = key(Color(), REQUIRED, "The colour at the top of the picture.")
    bottom: Track = key(Color(), REQUIRED, "The colour at the bottom of the picture.")


@frozen
class ImageBackground:
    """This background is an image that covers the picture. `{video: FILE}` becomes one too."""

    image: Image | LivePicture = key(
        ImageFile(), REQUIRED, "The image file. It keeps its colours, and is centred and cropped to fill the picture."
    )


@frozen
class ShaderBackground:
    """This background is a picture that a shader computes."""

    shader: ImageShader = key(ShaderFile(), REQUIRED, "A Shadertoy image shader, which defines `mainImage`.")


AnyBackground = str | Gradient | ImageBackground | ShaderBackground
FORMS = Forms(
    {
        "gradient": Record(Gradient, "a gradient"),
        "image": Record(ImageBackground, "an image background"),
        **LIVE_PICTURES.declared,
        "shader": Record(ShaderBackground, "a shader background"),
    }
)
"""`background` takes these mappings. Each but the gradient is known by the key of its name."""
_FOR_BARE_FILES = {
    **dict.fromkeys(images.SUFFIXES, "{image: FILE}"),
    **dict.fromkeys(video.SUFFIXES, "{video: FILE}"),
    ".cast": "{terminal: FILE}",
    **dict.fromkeys((".glsl", ".frag", ".fs"), "{shader: FILE}"),
    **dict.fromkeys((".hdr", ".exr"), "background: environment, and environment: FILE"),
}


def is_plain(background: AnyBackground) -> bool:
    """Tells whether it is one colour all over, or transparent."""
    return background.top is background.bottom if isinstance(background, Gradient) else background == "transparent"


class Background(Kind[AnyBackground]):
    """Reads a background, which is a name, a colour or one of the `FORMS`."""

    named = Choice("studio", "sky", "environment", "transparent")
    wanted = f"a colour, {{top, bottom}}, {', '.join(f'{{{form}}}' for form in list(FORMS)[1:])}, {named.wanted}"

    def read(self, node: Node, name: str, reading: Reading) -> AnyBackground:
        if isinstance(node, Scalar) and canonical(node.text) in self.named.options:
            return canonical(node.text)
        if isinstance(node, Scalar) and (advice := _FOR_BARE_FILES.get(PurePath(node.text).suffix.lower())):
            raise self.refusal(node, name, f"; write {advice}")
        if isinstance(node, Mapping) and not is_animation(node):
            words = [canonical(word.text) for word, _ in node.entries[:20]]
            meant = (nearest(word, [*FORMS, "top", "bottom"]) for word in words)
            form = next((word for word in meant if word and word in FORMS), "gradient")
            read = FORMS[next((word for word in words if word in FORMS), form)].read(node, name, reading)
            return read if isinstance(read, AnyBackground) else ImageBackground(read.picture(reading))
        color = Color(self.named.options).read(node, name, reading)
        return Gradient(color, color)

    def schema(self) -> Schema:
        return {"anyOf": [self.named.schema(), Color().schema(), *(form.schema() for form in FORMS.values())]}
