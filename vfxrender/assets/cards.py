"""Builds cards that show an image or a video: plain, or in a generic browser window, phone or laptop.

The picture is 1 high, centred, and on the front of a slab that is centred in z. The slab's back has the picture's UVs
and faces forward too. So from behind it is the back of a face, as a flat card is, and can show a `back_texture`.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from vfxrender.assets.frames import BUTTONS, THEMES, Framing, title_glyphs
from vfxrender.color import linear_from_srgb
from vfxrender.geometry import primitives
from vfxrender.geometry.material import Image, LivePicture, Material, Texture
from vfxrender.geometry.mesh import Mesh, merge
from vfxrender.geometry.parts import Hierarchy
from vfxrender.geometry.rounded import RoundedRect, made_of, rounded_box, rounded_rect
from vfxrender.transforms import affine, rotation

Picture = Image | LivePicture
Parts = dict[str, Mesh]
FRAMES = ("window", "browser", "phone", "laptop")


def _paint(code: str, roughness: float, metallic: float = 0) -> Material:
    red, green, blue = linear_from_srgb(np.array(list(bytes.fromhex(code))) / 255).tolist()
    return Material((red, green, blue), metallic=metallic, roughness=roughness)


_PAPER = _paint("e4e6ea", 0.6)
_WINDOWS = {"light": _paint("c9cdd5", 0.6), "dark": _paint("3a3e48", 0.6)}
_GLASS = _paint("08080a", 0.3)
_ALUMINIUM = _paint("d2d5db", 0.45, 0.55)
_TRACKPAD = _paint("cbced5", 0.4, 0.55)
_RECESS = _paint("7d8189", 0.6, 0.4)
_GRAPHITE = _paint("6b707b", 0.35, 0.7)
_KEYS = _paint("17181b", 0.6)
_LENS = _paint("1b2233", 0.15)
# The widths of the keys, row by row from the hinge. Each row is 14.5 wide.
_KEYBOARD = (
    (1.5, *[1] * 13),
    (*[1] * 13, 1.5),
    (1.5, *[1] * 13),
    (1.75, *[1] * 11, 1.75),
    (2.25, *[1] * 10, 2.25),
    (1, 1, 1, 1.25, 5, 1.25, 1, 1, 1, 1),
)


def card(picture: Picture, radius: float | None, depth: float | None, framing: Framing) -> Mesh:
    """Builds a card. Without a `radius` for its corners or a `depth` for its slab, it has those that suit its frame."""
    if framing.frame == "none":
        return _plain(picture, radius or 0, depth or 0) if radius or depth else primitives.card(picture)
    if framing.frame in ("window", "browser"):
        return _window(picture, radius, depth, framing)
    return (_phone if framing.frame == "phone" else _laptop)(picture, radius, depth)


def _assembled(parts: Parts) -> Mesh:
    return replace(merge(list(parts.values())), part_names=tuple(parts))


def _plain(picture: Picture, radius: float, depth: float) -> Mesh:
    outline = rounded_rect(picture.aspect, 1, radius)
    parts = {"screen": _showing(picture, outline, depth / 2, backlit=False)}
    body = [outline.rim(depth / 2, -depth / 2, 0, steps=0), outline.face(-depth / 2)]
    return _assembled(parts | {"body": made_of(_PAPER, body)} if depth else parts)


def _window(picture: Picture, radius: float | None, depth: float | None, framing: Framing) -> Mesh:
    width = picture.aspect
    bar = min(0.042 * width, 0.09) if width > 1.5 else min(0.063, 0.11 * width)
    corner = min(0.3 * bar if radius is None else radius, width / 2, 0.5)
    top = min(corner, bar / 2)
    depth = 0.15 * bar if depth is None else depth
    window = RoundedRect(width, 1 + bar, (top, top, corner, corner), (0, bar / 2))
    toolbar = RoundedRect(width, bar, (top, top, 0, 0), (0, 0.5 + bar / 2))
    parts = {
        "screen": _showing(picture, RoundedRect(width, 1, (0, 0, corner, corner)), depth / 2),
        "toolbar": _showing(_toolbar(width / bar, framing), toolbar, depth / 2),
        "body": made_of(_WINDOWS[framing.theme], _shell(window, depth, 0.035 * bar)),
    }
    return _assembled(parts)


def _phone(picture: Picture, radius: float | None, depth: float | None) -> Mesh:
    """A picture that is wider than high lays the phone on its side."""
    short, long = sorted((picture.aspect, 1.0))
    radius, depth = 0.125 * short if radius is None else radius, 0.105 * short if depth is None else depth
    screen = rounded_rect(short, long, radius)
    bezel, edge = screen.grown(0.03 * short), 0.016 * short
    side, top, back = bezel.width / 2 + edge, bezel.height / 2, -depth / 2
    body = _shell(bezel, depth, edge)
    for sign, y, length in ((1, 0.2, 0.11), (-1, 0.26, 0.065), (-1, 0.175, 0.065)) if depth else ():
        button = rounded_box(np.array([0.02 * short, length * long, 0.35 * depth]), 0.008 * short)
        body.append(_moved(button, (sign * side, y * long, 0)))
    # The camera is built facing forward, and turned round to the back.
    wide = 0.15 * short
    lenses = [rounded_rect(wide, wide, wide, (0.17 * short - side, top - y * short), 6) for y in (0.17, 0.35)]
    island, bevel = rounded_rect(1.4 * wide, 2.6 * wide, wide, (0.17 * short - side, top - 0.26 * short)), 0.006 * short
    raised = [island.rim(2 * bevel, -bevel, bevel), island.grown(-bevel).face(2 * bevel)]
    raised += [lens.rim(4 * bevel, 0, bevel) for lens in lenses]
    body += [_moved(one, (0, 0, back), (0, 180, 0)) for one in raised]
    glass = [_moved(lens.grown(-bevel).face(4 * bevel), (0, 0, back), (0, 180, 0)) for lens in lenses]
    parts = {
        "bezel": made_of(_GLASS, [bezel.band(screen, depth / 2)]),
        "body": made_of(_GRAPHITE, body),
        "camera": made_of(_LENS, glass),
    }
    turned = {name: _moved(part, (0, 0, 0), (0, 0, 90 * (picture.aspect > 1))) for name, part in parts.items()}
    return _assembled({"screen": _showing(picture, rounded_rect(picture.aspect, 1, radius), depth / 2), **turned})


def _laptop(picture: Picture, radius: float | None, depth: float | None) -> Mesh:
    """The lid stands upright, and the base lies toward +z. The part `lid` is a joint: a turn of 90 degrees shuts it."""
    scale = min(picture.aspect / 1.6, 1.0)  # of everything but the picture
    radius, depth = 0.014 * scale if radius is None else radius, 0.018 * scale if depth is None else depth
    screen = rounded_rect(picture.aspect, 1, radius)
    margin, chin, edge = 0.026 * scale, 0.04 * scale, 0.005 * scale
    around = screen.grown(margin)
    bezel = RoundedRect(around.width, around.height + chin, (around.radii[0],) * 4, (0, -chin / 2))
    webcam = rounded_rect(0.009 * scale, 0.009 * scale, 1, (0, 0.5 + margin / 2), steps=3)
    lid = {
        "body": made_of(_ALUMINIUM, _shell(bezel, depth, edge)),
        "screen": _showing(picture, screen, depth / 2),
        "bezel": made_of(_GLASS, [bezel.band(screen, depth / 2)]),
        "camera": made_of(_LENS, [webcam.face(depth / 2 + 0.2 * edge)]),
    }
    # The gap of one `edge` under the shut lid leaves room for the keys.
    deck, reach = -(around.height / 2 + chin), depth / 2 + edge
    base = _laptop_base(bezel.grown(edge), scale)
    parts = lid | {name: _moved(part, (0, deck, -reach - edge), (-90, 0, 0)) for name, part in base.items()}
    names = ("lid", *parts)
    nodes = Hierarchy.hinged(len(names), len(lid), np.array([0, deck + reach, 0]))
    return replace(merge(list(parts.values()), range(1, len(names))), part_names=names, hierarchy=nodes)


def _laptop_base(lid: RoundedRect, scale: float) -> Parts:
    """Builds it as it is seen from above, with its top at z = 0, and reaching from the hinge at y = 0 toward -y."""
    outline, thick, bevel = replace(lid, center=(0, -lid.height / 2)), 0.036 * scale, 0.009 * scale
    flat, pitch, sunk = outline.grown(-bevel), 0.094 * scale, 0.003 * scale
    well = rounded_rect(14.7 * pitch, 6.2 * pitch, 0.2 * pitch, (0, -4 * pitch))
    # The top is in two halves, each with one opening: for the keyboard's well, and for the trackpad.
    seam, end = -7.2 * pitch, -lid.height + bevel
    rear = RoundedRect(flat.width, -bevel - seam, (*flat.radii[:2], 0, 0), (0, (seam - bevel) / 2))
    front = RoundedRect(flat.width, seam - end, (0, 0, *flat.radii[2:]), (0, (seam + end) / 2))
    long = min(front.height - 0.07 * scale, 0.45 * scale)
    trackpad = rounded_rect(0.62 * scale, long, 0.018 * scale, (0, seam - 0.025 * scale - long / 2))
    groove = trackpad.grown(0.003 * scale)
    underside = _moved(flat.face(thick), (0, 0, 0), (0, 180, 0))
    hinge = rounded_box(np.array([0.8 * lid.width, 0.032 * scale, 0.02 * scale]), 0.01 * scale)
    keys = [_moved(hinge, (0, -0.024 * scale, -0.006 * scale))]
    outlines = {
        share: rounded_rect((share - 0.12) * pitch, 0.88 * pitch, 0.12 * pitch, steps=2)
        for share in set().union(*_KEYBOARD)
    }
    caps = {share: merge([key.rim(sunk, 0, 0, steps=0), key.face(sunk)]) for share, key in outlines.items()}
    for row, widths in enumerate(_KEYBOARD):
        for right, share in zip(np.cumsum(widths).tolist(), widths, strict=True):
            center = np.array([right - share / 2 - 7.25, -(row + 1.5), 0]) * pitch
            keys.append(replace(caps[share], positions=caps[share].positions + center))
    return {
        "base": made_of(
            _ALUMINIUM, [outline.rim(0, -thick, bevel), rear.band(well, 0), front.band(groove, 0), underside]
        ),
        "recesses": made_of(_RECESS, [well.face(0), groove.band(trackpad, 0)]),
        "keys": made_of(_KEYS, keys),
        "trackpad": made_of(_TRACKPAD, [trackpad.face(0)]),
    }


def _showing(picture: Picture, outline: RoundedRect, z: float, *, backlit: bool = True) -> Mesh:
    material = Material(texture=Texture(picture, ("clamp", "clamp")), lighting="card", backlit=backlit)
    return made_of(material, [outline.face(z)])


def _shell(front: RoundedRect, depth: float, edge: float) -> list[Mesh]:
    """Gives all of a slab but its front. Its rounded side reaches `edge` further out than the front does."""
    bevel, outer = min(edge, depth / 2), front.grown(edge)
    flat = outer.grown(-bevel)
    rest = [outer.rim(depth / 2, -depth / 2, bevel), flat.face(-depth / 2)] if depth else []
    return [flat.band(front, depth / 2), *rest]


def _moved(mesh: Mesh, position: tuple[float, ...], degrees: tuple[float, ...] = (0, 0, 0)) -> Mesh:
    return mesh.transformed(affine(rotation(np.array(degrees, float)), np.array(position, float)))


def _toolbar(aspect: float, framing: Framing) -> Image:
    """Paints a title bar with three buttons. A browser's has two arrows and an address field too."""
    import PIL.Image
    from PIL import ImageDraw

    high = round(min(288, 12_000 / aspect)) or 1  # pixels, before they are halved to smooth the edges
    theme = THEMES[framing.theme]
    canvas = PIL.Image.new("RGB", (round(aspect * high), high), theme.bar)
    draw, stroke = ImageDraw.Draw(canvas), round(0.04 * high)

    def pixels(*numbers: float) -> list[float]:
        return [number * high for number in numbers]

    draw.rectangle(pixels(0, 0.98, aspect, 1), theme.rule)
    for x, color in zip((0.48, 0.88, 1.28), BUTTONS, strict=True):
        draw.ellipse(pixels(x - 0.125, 0.375, x + 0.125, 0.625), color)
    left, right = 1.7, aspect - 1.7
    if framing.frame == "browser":
        left = max(0.28 * aspect, 1.9)
        for tip, tail, color in ((2.05, 2.18, theme.text), (2.83, 2.7, theme.faint)) if left > 3.3 else ():
            draw.line(pixels(tail, 0.37, tip, 0.5, tail, 0.63), color, stroke, "curve")
        right = aspect - (left if left > 3.3 else 0.9)
        draw.rounded_rectangle(pixels(left, 0.2, right, 0.8), 0.18 * high, theme.field)
        draw.ellipse(pixels(left + 0.22, 0.37, left + 0.42, 0.57), None, "#9aa0ac", stroke)
        draw.line(pixels(left + 0.39, 0.54, left + 0.48, 0.63), "#9aa0ac", stroke)
        for y in (0.36, 0.5, 0.64):
            draw.ellipse(pixels(aspect - 0.5, y - 0.035, aspect - 0.43, y + 0.035), theme.text)
        left, right = left + 0.6, right - 0.6
    if framing.title:
        from vfxrender.assets.text.raster import coverage

        glyphs = title_glyphs(framing.title, 0.33 * high, ((left + right) / 2 * high, high / 2), (right - left) * high)
        canvas.paste(theme.text, mask=PIL.Image.fromarray(coverage(glyphs, 0.33 * high, canvas.size)))
    return Image(np.asarray(canvas.reduce(2).convert("RGBA")))
