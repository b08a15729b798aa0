"""Defines the tree of what a drawing shows, and paints it."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple
from xml.etree.ElementTree import Element

import skia


class Mark(NamedTuple):
    """A mark is one fill or one stroke. An image is the fill of a rectangle."""

    path: skia.Path
    paint: skia.Paint

    @property
    def is_stroke(self) -> bool:
        return bool(self.paint.getStyle() == skia.Paint.kStroke_Style)

    @property
    def bounds(self) -> skia.Rect:
        is_pointed = self.paint.getStrokeJoin() == skia.Paint.kMiter_Join
        reach = self.is_stroke * self.paint.getStrokeWidth() / 2 * max(self.paint.getStrokeMiter() * is_pointed, 1.5)
        return self.path.computeTightBounds().makeOutset(reach, reach)


class Mask(NamedTuple):
    """A mask is what a `mask` element shows, and whether its brightness counts or only its alpha."""

    node: Node
    by_luminance: bool


@dataclass(eq=False)
class Node:
    """A node is one element where it is shown. All but `transform` is in its own space."""

    element: Element
    children: list[Node] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)  # they lie under the children
    transform: skia.Matrix = field(default_factory=skia.Matrix)
    path: skia.Path | None = None  # of a shape; its children are its markers
    vertex: float | None = None  # of a marker: 0 at its shape's first vertex, and 1 at the last
    opacity: float = 1.0
    blend: skia.BlendMode = skia.BlendMode.kSrcOver
    clips: list[skia.Path] = field(default_factory=list)
    mask: Mask | None = None
    filter: skia.ImageFilter | None = None
    filter_region: skia.Rect | None = None
    parent: Node | None = field(default=None, repr=False)  # in a `Figure`

    @property
    def is_group(self) -> bool:
        return self.element.tag in ("g", "a", "svg")

    @property
    def is_text(self) -> bool:
        """Tells whether it is text, also as HTML or as matplotlib's outlines of letters."""
        element = self.element
        return element.tag == "text" or element.get("role") == "text" or element.get("id", "").startswith("text_")

    @property
    def is_label(self) -> bool:
        """Tells whether it is text, or the plate and text on one of Mermaid's edges."""
        return self.is_text or "edgeLabel" in self.element.get("class", "").split()

    def walk(self) -> Iterator[Node]:
        yield self
        for child in self.children:
            yield from child.walk()

    def parts(self) -> Iterator[Node]:
        """Gives the nodes under it that stand in the file where they show, unlike those of a `use` or a marker."""
        for child in self.children if self.is_group else ():
            yield child
            yield from child.parts()

    def lineage(self) -> Iterator[Node]:
        """Gives the node and then those that hold it."""
        node: Node | None = self
        while node:
            yield node
            node = node.parent

    @cached_property
    def to_page(self) -> skia.Matrix:
        return skia.Matrix.Concat(self.parent.to_page, self.transform) if self.parent else self.transform

    @cached_property
    def page_box(self) -> skia.Rect:
        return self.to_page.mapRect(self.box)

    @cached_property
    def box(self) -> skia.Rect:
        """Gives SVG's bounding box, which is that of the geometry alone."""
        if self.path is not None:
            return self.path.computeTightBounds()
        return union([child.transform.mapRect(child.box) for child in self.children])

    @property
    def content_reach(self) -> skia.Rect:
        """Gives a rectangle that holds what it paints before its own filter and clips."""
        inner = [child.transform.mapRect(child.reach) for child in self.children]
        return union([*(mark.bounds for mark in self.marks), *inner])

    @cached_property
    def reach(self) -> skia.Rect:
        """Gives a rectangle that holds all that it paints."""
        reach = self.content_reach
        if self.filter:
            reach = skia.Rect(*self.filter_region) if self.filter_region else self.filter.computeFastBounds(reach)
        return reach if all(reach.intersect(clip.getBounds()) for clip in self.clips) else skia.Rect.MakeEmpty()

    @cached_property
    def page_reach(self) -> skia.Rect:
        """Gives the same on the page. The filter of a group round it may spread it over all of that group."""
        reach = self.transform.mapRect(self.reach)
        for outer in list(self.lineage())[1:]:
            reach = outer.transform.mapRect(outer.reach if outer.filter else reach)
        return reach

    @cached_property
    def has_strokes(self) -> bool:
        return any(mark.is_stroke for mark in self.marks) or any(child.has_strokes for child in self.children)

    @contextmanager
    def surrounded(self, canvas: skia.Canvas) -> Iterator[None]:
        """Goes from the page to its parent's space, through all that the groups round it do but their opacity."""
        with ExitStack() as groups:
            for outer in reversed(list(self.lineage())[1:]):
                groups.enter_context(outer.entered(canvas, fades=False))
            yield

    def paint(self, canvas: skia.Canvas) -> None:
        with self.entered(canvas):
            for mark in self.marks:
                canvas.drawPath(*mark)
            for child in self.children:
                child.paint(canvas)

    @contextmanager
    def entered(self, canvas: skia.Canvas, *, fades: bool = True) -> Iterator[None]:
        """What is painted meanwhile is in the node's space, and goes through its filter, clips, mask and opacity."""
        depth = canvas.save()
        canvas.concat(self.transform)
        for clip in self.clips:
            canvas.clipPath(clip, True)
        is_isolated, opacity = self.element.get("isolation") == "isolate", self.opacity if fades else 1
        if self.mask or opacity < 1 or self.blend != skia.BlendMode.kSrcOver or is_isolated:
            alpha = math.ceil(255 * opacity - 0.5)  # a tie goes down, so that half of black on white is 128
            open_layer(canvas, self.reach, skia.Paint(Alpha=alpha, BlendMode=self.blend))
        inner = canvas.save()
        if self.filter:
            if self.filter_region:
                canvas.clipRect(self.filter_region)
            canvas.saveLayer(None, skia.Paint(ImageFilter=self.filter))
        yield
        canvas.restoreToCount(inner)
        if self.mask:
            luminance = {"ColorFilter": skia.LumaColorFilter.Make()} if self.mask.by_luminance else {}
            canvas.saveLayer(None, skia.Paint(BlendMode=skia.BlendMode.kDstIn, **luminance))
            self.mask.node.paint(canvas)
        canvas.restoreToCount(depth)


def open_layer(canvas: skia.Canvas, reach: skia.Rect, paint: skia.Paint) -> None:
    """Begins a group that is blended as one. Its size is what makes it slow."""
    canvas.saveLayer(reach.makeOutset(*[max(reach.width(), reach.height()) / 50] * 2), paint)


def union(boxes: list[skia.Rect]) -> skia.Rect:
    """Unlike Skia's own, this counts a box that is only a line."""
    boxes = [box for box in boxes if box.width() > 0 or box.height() > 0]
    if not boxes:
        return skia.Rect.MakeEmpty()
    left, top, right, bottom = zip(*boxes, strict=True)
    return skia.Rect(min(left), min(top), max(right), max(bottom))
