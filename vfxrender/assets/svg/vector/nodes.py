"""Defines the tree of what a drawing shows, and paints it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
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

    def walk(self) -> Iterator[Node]:
        yield self
        for child in self.children:
            yield from child.walk()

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

    def paint(self, canvas: skia.Canvas) -> None:
        with self.entered(canvas):
            for mark in self.marks:
                canvas.drawPath(*mark)
            for child in self.children:
                child.paint(canvas)

    @contextmanager
    def entered(self, canvas: skia.Canvas) -> Iterator[None]:
        """What is painted meanwhile is in the node's space, and goes through its filter, clips, mask and opacity."""
        depth = canvas.save()
        canvas.concat(self.transform)
        for clip in self.clips:
            canvas.clipPath(clip, True)
        is_isolated = self.element.get("isolation") == "isolate"
        if self.mask or self.opacity < 1 or self.blend != skia.BlendMode.kSrcOver or is_isolated:
            open_layer(canvas, self.reach, skia.Paint(Alphaf=self.opacity, BlendMode=self.blend))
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
