"""Builds the tree of nodes for a document: it follows `use`, places markers, and finds clips, masks and patterns."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from xml.etree.ElementTree import Element

import numpy as np
import skia

from vfxrender import limits
from vfxrender.arrays import Pixels
from vfxrender.assets.skia_pixels import NATIVE
from vfxrender.assets.svg import links
from vfxrender.assets.svg.document import Document
from vfxrender.assets.svg.styles import Style, font_size, length, lengths, link, style_of
from vfxrender.assets.svg.tree import by_id, parse, view_box
from vfxrender.assets.svg.vector import filters, outlines, paints, text
from vfxrender.assets.svg.vector.nodes import Mark, Mask, Node
from vfxrender.assets.svg.vector.outlines import Size
from vfxrender.errors import InputError

Rasterize = Callable[[Element, Style, Size, skia.Rect], Pixels]
"""Has resvg paint a rectangle of an element's own space, given its style and its viewport's size."""

_GROUPS = {"g", "a", "svg", "use"}
_STEPS_OF_BUFFER, _STEPS_OF_DASH = 40, 0.1  # for a mask or a filter, and for one dash, where a node takes 1
_BLOCKY = "pixelated", "crisp-edges", "optimizeSpeed"
_SMOOTH = skia.SamplingOptions(skia.FilterMode.kLinear, skia.MipmapMode.kLinear)


def build(document: Document, rasterize: Rasterize | None = None) -> Node:
    """Gives the root, whose space is that of its `viewBox`. Without `rasterize`, only the geometry can be trusted."""
    box = view_box(document.root)
    return _Builder(document, rasterize, [0]).root((box[2], box[3]) if box else (100, 100))


class _Builder:
    """This holds what is needed all through one document."""

    def __init__(self, document: Document, rasterize: Rasterize | None, count: list[float]) -> None:
        self._document, self._rasterize, self._count = document, rasterize, count
        self._named = by_id(document.root)
        self._parents = {child: parent for parent in document.root.iter() for child in parent}
        self._open: list[Element] = []
        self._images: dict[Element, skia.Image] = {}

    def root(self, page: Size) -> Node:
        root = self._document.root
        style = style_of(root, {})
        return self._finished(self._group(root, style, page), style, page)

    def _node(self, element: Element, outer: Style, page: Size) -> Node | None:
        tag = element.tag
        if element.get("display") == "none" or not (
            tag in _GROUPS or tag in outlines.SHAPES or tag in ("text", "image")
        ):
            return None
        self._charge(1)
        style = style_of(element, outer)
        with self._opened(element) as is_new:
            if not is_new:
                return None
            make = {"svg": self._viewport, "use": self._use, "text": self._text, "image": self._image}.get(tag)
            node = (make or (self._group if tag in _GROUPS else self._shape))(element, style, page)
            return self._finished(node, style, page)

    def _charge(self, steps: float) -> None:
        """Skia paints in this process, where nothing can stop it, so the work is estimated beforehand."""
        self._count[0] += steps
        if self._count[0] > limits.SVG_PAINT_STEPS:
            raise InputError(
                "it has more shapes, markers, masks, filters and dashes than the limit allows; simplify it"
            )

    @contextmanager
    def _opened(self, element: Element) -> Iterator[bool]:
        """Tells whether the element is not inside itself, as a marker or a mask can be."""
        is_new = element not in self._open
        self._open.append(element)
        if len(self._open) > limits.SVG_DEPTH + 1:
            raise InputError(f"its elements nest more than {limits.SVG_DEPTH} deep, which is the limit")
        yield is_new
        self._open.pop()

    def _group(self, element: Element, style: Style, page: Size) -> Node:
        return Node(element, [node for child in element if (node := self._node(child, style, page))])

    def _viewport(self, element: Element, style: Style, page: Size) -> Node:
        port = outlines.rectangle(style, page, page)
        matrix, inner = outlines.viewed(style, port)
        content = self._group(element, style, inner)
        content.element, content.transform = Element("g"), matrix
        clips = [] if style.get("overflow") in ("visible", "auto") else [skia.Path.Rect(port)]
        return Node(element, [content], clips=clips)

    def _use(self, element: Element, style: Style, page: Size) -> Node:
        target = self._named.get(element.get("href", "").strip())
        if target is not None and target.tag in ("symbol", "svg"):
            size = {name: style[name] for name in ("width", "height") if name in style}
            target, children = Element("svg", target.attrib | size), list(target)
            target.extend(children)
        shown = None if target is None else self._node(target, _as_context(style), page)
        return Node(element, [shown] if shown else [])

    def _shape(self, element: Element, style: Style, page: Size) -> Node:
        outline = outlines.outline(element.tag, style, page)
        if (
            style.get("clip-rule" if any(one.tag == "clipPath" for one in self._open[-3:]) else "fill-rule")
            == "evenodd"
        ):
            outline.path.setFillType(skia.PathFillType.kEvenOdd)
        marks = self._marks(outline.path, style, outline.path.computeTightBounds(), page)
        if period := sum(lengths(style.get("stroke-dasharray"))):
            self._charge(_STEPS_OF_DASH * outline.longest / abs(period))
        return Node(element, list(self._markers(outline, style, page)), marks, path=outline.path)

    def _text(self, element: Element, style: Style, page: Size) -> Node:
        spans, whole = list(text.spans(element, style, page, self._document.fonts)), skia.Path()
        for path, _ in spans:
            whole.addPath(path)
        box = whole.computeTightBounds()
        return Node(element, [], [mark for span in spans for mark in self._marks(*span, box, page)], path=whole)

    def _image(self, element: Element, style: Style, page: Size) -> Node:
        if not element.get("href") or style.get("visibility", "visible") != "visible":
            return Node(element)
        if not element.attrib["href"].startswith("data:image/svg"):
            if element not in self._images:
                self._images[element] = _native(links.pixels(links.decoded(element.attrib["href"])))
            view = skia.Rect(self._images[element].bounds())
            content = _bitmap(self._images[element], view, is_blocky=style.get("image-rendering") in _BLOCKY)
        else:
            root = parse(links.decoded(element.attrib["href"]))
            view = skia.Rect.MakeXYWH(*(view_box(root) or (0, 0, 100, 100)))
            inner = _Builder(Document(root, self._document.fonts), None, self._count)
            content = inner.root((view.width(), view.height()))
        if view.isEmpty():
            return Node(element)
        width, height = (outlines.sized(style, name, page) for name in ("width", "height"))
        scale = width / view.width() or height / view.height() or 1
        port = outlines.rectangle(style, page, (view.width() * scale, view.height() * scale))
        content.transform = outlines.fitted(view, port, style).preConcat(content.transform)
        return Node(element, [content], clips=[skia.Path.Rect(port)])

    def _marks(self, path: skia.Path, style: Style, box: skia.Rect, page: Size) -> list[Mark]:
        if style.get("visibility", "visible") != "visible" or path.isEmpty():
            return []
        fill, stroke = (self._paint(name, style, box, page) for name in ("fill", "stroke"))
        found = [fill, stroke if stroke and paints.make_stroke(stroke, style, page) else None]
        found = found[::-1] if "stroke" in style.get("paint-order", "").partition("fill")[0] else found
        return [Mark(path, paint) for paint in found if paint]

    def _paint(self, name: str, style: Style, box: skia.Rect, page: Size) -> skia.Paint | None:
        value, opacity = style.get(name, "black" if name == "fill" else "none"), style.get(f"{name}-opacity")
        value = style.get(f"fill-{value}", "none") if value.startswith("context-") else value
        if (server := self._named.get(link(value))) is None:
            color = paints.color(value.rpartition(")")[2].strip(), style, opacity)
            return skia.Paint(Color4f=color, AntiAlias=True) if color and color.fA else None
        own, holder = paints.with_templates(server, self._named)
        is_pattern = server.tag == "pattern"
        shader = (
            self._pattern(own, holder, box, page) if is_pattern else paints.gradient(server.tag, own, holder, box, page)
        )
        return skia.Paint(Shader=shader, Alphaf=paints.share(opacity), AntiAlias=True) if shader else None

    def _pattern(self, style: Style, holder: Element, box: skia.Rect, page: Size) -> skia.Shader | None:
        tile = outlines.region({"x": "0", "y": "0", "width": "0", "height": "0"} | style, "patternUnits", box, page)
        if tile.isEmpty():
            return None
        port = skia.Rect.MakeWH(tile.width(), tile.height())
        content = self._referred(holder, page)
        content.transform = outlines.viewed(style, port)[0]
        if "viewBox" not in style and style.get("patternContentUnits") == "objectBoundingBox":
            content.transform = skia.Matrix.Scale(box.width(), box.height())
        recorder = skia.PictureRecorder()
        content.paint(recorder.beginRecording(port))
        matrix = outlines.transform(style.get("patternTransform")).preTranslate(tile.left(), tile.top())
        repeat = skia.TileMode.kRepeat
        return recorder.finishRecordingAsPicture().makeShader(repeat, repeat, skia.FilterMode.kLinear, matrix, port)

    def _referred(self, element: Element, page: Size, context: Style | None = None) -> Node:
        """Gives the content of a marker, mask, clip or pattern, which inherits from where it is defined."""
        with self._opened(element) as is_new:
            return self._group(element, self._style(element) | (context or {}), page) if is_new else Node(element)

    def _style(self, element: Element) -> Style:
        return style_of(element, self._style(self._parents[element]) if element in self._parents else {})

    def _markers(self, outline: outlines.Outline, style: Style, page: Size) -> Iterator[Node]:
        markers = [self._named.get(link(style.get(f"marker-{place}"))) for place in ("start", "mid", "end")]
        if all(marker is None for marker in markers) or style.get("visibility", "visible") != "visible":
            return
        corners = outline.corners()
        context = {name: value for name, value in _as_context(style).items() if "context" in name}
        for index, (point, direction) in enumerate(corners):
            marker = markers[0 if not index else 2 if index == len(corners) - 1 else 1]
            if marker is None or marker.tag != "marker":
                continue
            port = skia.Rect.MakeWH(*(length(marker.get(name), default=3) for name in ("markerWidth", "markerHeight")))
            matrix, inner = outlines.viewed(marker.attrib, port)
            content = self._referred(marker, inner, context)
            content.transform = matrix
            orient = marker.get("orient", "0").removesuffix("deg")
            direction += 180 * (orient == "auto-start-reverse" and not index)
            scale = (
                1 if marker.get("markerUnits") == "userSpaceOnUse" else outlines.sized(style, "stroke-width", page, 1)
            )
            tip = matrix.mapXY(length(marker.get("refX"), inner[0]), length(marker.get("refY"), inner[1]))
            placed = skia.Matrix.Translate(point.real, point.imag)
            placed.preRotate(direction if orient.startswith("auto") else length(orient)).preScale(scale, scale)
            clips = [] if marker.get("overflow") in ("visible", "auto") else [skia.Path.Rect(port)]
            vertex = index / max(len(corners) - 1, 1)
            yield Node(Element("g"), [content], [], placed.preTranslate(-tip.x(), -tip.y()), vertex=vertex, clips=clips)

    def _finished(self, node: Node, style: Style, page: Size) -> Node:
        """Adds what any element can have."""
        node.transform = outlines.own_transform(style, node.box, page) if "transform" in style else node.transform
        if node.element.tag == "use":
            node.transform.preTranslate(outlines.sized(style, "x", page), outlines.sized(style, "y", page))
        node.opacity = paints.share(style.get("opacity"))
        node.blend = paints.BLENDS.get(style.get("mix-blend-mode", ""), node.blend)
        node.clips += self._clips(style.get("clip-path"), node.box, page)
        if (mask := self._named.get(link(style.get("mask")))) is not None and mask.tag == "mask":
            content = self._referred(mask, page)
            if mask.get("maskContentUnits") == "objectBoundingBox":
                content.transform = outlines.from_unit_square(node.box)
            clip = skia.Path.Rect(outlines.region(mask.attrib, "maskUnits", node.box, page))
            node.mask = Mask(Node(Element("g"), [content], clips=[clip]), mask.get("mask-type") != "alpha")
        try:
            self._filter(node, style, page)
        except filters.Unsupported:
            self._flatten(node, style, page)
        self._charge(_STEPS_OF_BUFFER * (bool(node.mask) + bool(node.filter)))
        return node

    def _clips(self, value: str | None, box: skia.Rect, page: Size) -> list[skia.Path]:
        clip = self._named.get(link(value))
        if clip is None or clip.tag != "clipPath" or clip in self._open:
            return []
        path = _silhouette(self._referred(clip, page))
        if clip.get("clipPathUnits") == "objectBoundingBox":
            path.transform(outlines.from_unit_square(box))
        path.transform(outlines.transform(clip.get("transform")))
        with self._opened(clip):
            return [path, *self._clips(clip.get("clip-path"), box, page)]

    def _filter(self, node: Node, style: Style, page: Size) -> None:
        value = style.get("filter", "none")
        if (element := self._named.get(link(value))) is not None and element.tag == "filter":
            node.filter_region = outlines.region(element.attrib, "filterUnits", node.box, page)
            if value.count("(") > 1:
                raise filters.Unsupported
            node.filter = filters.of_element(element)
            node.clips += [skia.Path()] * node.filter_region.isEmpty()
        elif not link(value):
            node.filter = filters.of_functions(value, style)
        if node.element.tag == "text" and (
            node.element.find(".//textPath") is not None or style.get("writing-mode", "").startswith(("tb", "vertical"))
        ):
            raise filters.Unsupported

    def _flatten(self, node: Node, style: Style, page: Size) -> None:
        """Puts resvg's picture of the node in the place of its content."""
        area = node.filter_region or node.content_reach
        if node.element.tag == "text":
            guides = (self._named.get(one.get("href", "")) for one in node.element.iter("textPath"))
            for guide in (self._node(one, {}, page) for one in guides if one is not None):
                area.join(guide.transform.mapRect(guide.box).makeOutset(1, 1) if guide else area)
            margin = 2 * font_size(style) + (node.box.width() if "writing-mode" in style else 0)
            area.outset(margin, margin)
        if self._rasterize and not area.isEmpty():
            picture = _bitmap(_native(self._rasterize(node.element, style, page, area)), area, is_blocky=False)
            node.children, node.marks, node.filter = [picture], [], None


def _as_context(style: Style) -> Style:
    """Hands on the paints that `context-fill` and `context-stroke` stand for, under names that are inherited."""
    return style | {"fill-context-fill": style.get("fill", "black"), "fill-context-stroke": style.get("stroke", "none")}


def _silhouette(node: Node) -> skia.Path:
    """Gives the area of the shapes in a node, in its parent's space."""
    paths = [skia.Path(node.path)] if node.path is not None else [_silhouette(child) for child in node.children]
    while len(paths) > 1:
        paths = [*paths[2:], _combined(paths[0], paths[1], skia.kUnion_PathOp)]
    path = paths[0] if paths else skia.Path()
    for clip in node.clips:
        path = _combined(path, clip, skia.kIntersect_PathOp)
    path.transform(node.transform)
    return path


def _combined(one: skia.Path, other: skia.Path, operation: skia.PathOp) -> skia.Path:
    try:
        return skia.Op(one, other, operation)
    except RuntimeError:  # Skia gives up on some degenerate outlines
        return one


def _native(pixels: Pixels) -> skia.Image:
    """Premultiplies the pixels, so that the colour of transparent ones does not bleed when they are scaled."""
    straight = skia.Image.fromarray(np.ascontiguousarray(pixels), skia.kRGBA_8888_ColorType)
    return straight.convert(NATIVE, skia.kPremul_AlphaType)


def _bitmap(image: skia.Image, area: skia.Rect, is_blocky: bool) -> Node:
    matrix = outlines.from_unit_square(area).preScale(1 / image.width(), 1 / image.height())
    clamp, path = skia.TileMode.kClamp, skia.Path.Rect(area)
    shader = image.makeShader(clamp, clamp, skia.SamplingOptions() if is_blocky else _SMOOTH, matrix)
    return Node(Element("image"), [], [Mark(path, skia.Paint(Shader=shader, AntiAlias=True))], path=path)
