"""Has resvg paint pictures of a drawing."""

from __future__ import annotations

import io
import marshal
import math
import signal
import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np
import PIL.Image

from vfxrender import limits
from vfxrender.arrays import Floats, Pixels
from vfxrender.assets.svg.document import Document
from vfxrender.assets.svg.fonts import FAMILY
from vfxrender.assets.svg.styles import length
from vfxrender.assets.svg.tree import NAMESPACE, view_box
from vfxrender.errors import InputError
from vfxrender.geometry.mesh import Box
from vfxrender.workers.subprocesses import Subprocesses
from vfxrender.workers.threads import side_by_side

_GENERIC = ("font", "serif", "sans_serif", "cursive", "fantasy", "monospace")
_CRISP = "* {shape-rendering: crispEdges !important; text-rendering: optimizeSpeed !important}"
_SMOOTH = "* {shape-rendering: geometricPrecision !important; text-rendering: geometricPrecision !important}"
_MOVES = ("transform", "transform-origin")
_LONGEST = 8000  # pixels; resvg paints a longer picture in tiles
_PROBE = 256  # the side of a picture that only finds where the drawing is
_REACHES = (
    2,
    16,
    128,
    1024,
    8192,
    65536,
)  # from the origin, of the places where a drawing without a page is looked for


class Viewport(NamedTuple):
    """A viewport is a rectangle of the page, as a grid of square pixels."""

    corner: Floats  # the top left one
    pixel: float  # the side of one, on the page
    size: tuple[int, int]

    @classmethod
    def over(cls, box: Box, side: float) -> Viewport:
        """Covers the box with about as many pixels as a square of that side has."""
        pixel = max(math.sqrt(box.extent.prod()) / side, box.size / _LONGEST)
        width, height = np.ceil(box.extent / pixel - 1e-6).clip(1).astype(int).tolist()
        return cls(box.low, pixel, (width, height))


class PaintRequest(NamedTuple):
    """A request describes one picture to paint."""

    root: Element
    viewport: Viewport
    antialiased: bool


class Painter:
    """Paints any part of a drawing's page at any size, by nesting the drawing in a frame that looks at that part."""

    def __init__(self, document: Document, scratch: Path) -> None:
        """`scratch` is a folder for as long as the painter is in use."""
        root = self._root = document.root
        self._page = page_of(root)
        if root.find(".//feMorphology") is not None:
            from vfxrender.assets.svg.spreads import quicken

            quicken(document)
        self._options: dict[str, Any] = {f"{name}_family": FAMILY for name in _GENERIC}
        self._options |= {"skip_system_fonts": True, "dpi": 96}
        if any(
            element.tag == "text" or element.get("href", "").startswith("data:image/svg") for element in root.iter()
        ):
            self._options["font_files"] = document.fonts.files(scratch)

    def bounds(self) -> Box | None:
        """Finds a close box round all that is visible, if anything is."""
        page = self._page
        boxes = [page] if page else [Box(np.full(2, -reach, float), np.full(2, reach, float)) for reach in _REACHES]
        for _ in range(3):
            viewports = [Viewport.over(box, _PROBE) for box in boxes]
            pictures = self.paint(
                [PaintRequest(self._root, viewport, True) for viewport in viewports], limits.SVG_PROBE_SECONDS
            )
            corners: list[Floats] = []
            for viewport, pixels in zip(viewports, pictures, strict=True):
                # A coarser picture counts only where it sees farther than the finer ones before it.
                reach = _seen(viewport, pixels)
                if reach and not (corners and _holds(Box.around(np.array(corners)).padded(3 * viewport.pixel), reach)):
                    corners += reach
            if not corners:
                return None
            inner = Box.around(np.array(corners))
            inner = Box(inner.low.clip(*page), inner.high.clip(*page)) if page else inner
            if len(boxes) == 1 and (inner.extent > boxes[0].extent / 8).all():
                break
            boxes = [inner]
        return inner if inner.extent.min() > 0 else None

    def paint(self, requests: Sequence[PaintRequest], seconds: int = limits.SVG_SECONDS) -> list[Pixels]:
        """Gives each picture as (height, width, 4) bytes of sRGB with straight alpha. Each may take `seconds`."""
        return list(self.paint_each(requests, seconds))

    def paint_each(self, requests: Iterable[PaintRequest], seconds: int = limits.SVG_SECONDS) -> Iterator[Pixels]:
        """Yields the same pictures, and paints the next few meanwhile."""
        jobs = (
            self._options | {"svg_string": self._framed(root, viewport), "style_sheet": _SMOOTH if smooth else _CRISP}
            for root, viewport, smooth in requests
        )
        programs = Subprocesses()
        painted = partial(_painted, programs=programs, seconds=seconds)
        return side_by_side(painted, jobs, stop=programs.stop)

    def _framed(self, root: Element, viewport: Viewport) -> str:
        (width, height), page = viewport.size, self._page
        view = (*viewport.corner.tolist(), width * viewport.pixel, height * viewport.pixel)
        frame = Element("svg", xmlns=NAMESPACE, width=str(width), height=str(height), viewBox=" ".join(map(str, view)))
        # A background counts only on the outermost element.
        if color := root.get("background-color"):
            frame.set("style", f"background-color:{color}")
        wide, high = page.high.tolist() if page else (100, 100)
        placed = {"x": "0", "y": "0", "width": str(wide), "height": str(high), "overflow": "visible"}
        frame.append(inner := Element("svg", root.attrib | placed))
        if "transform" in root.attrib:  # which acts inside the view box of an outermost element, but outside any other
            moved: dict[str, str] = {name: inner.attrib.pop(name) for name in root.attrib if name in _MOVES}
            inner = SubElement(inner, "g", moved)
        inner.extend(root)
        return tostring(frame, "unicode")


def _painted(arguments: dict[str, Any], programs: Subprocesses, seconds: int) -> Pixels:
    program = Path(__file__).with_name("resvg_process.py")
    command = [sys.executable, "-P", str(program), str(limits.SVG_MEMORY), str(seconds)]
    done = programs.run(command, marshal.dumps(arguments))
    if sys.platform != "win32" and done.returncode == -signal.SIGXCPU:
        raise InputError(f"painting it takes more than {seconds} seconds, which is the limit")
    if b"memory allocation" in done.stderr or b"MemoryError" in done.stderr:
        raise InputError(f"painting it takes more than {limits.SVG_MEMORY:,} bytes of memory, which is the limit")
    if done.returncode:
        lines = done.stderr.decode(errors="replace").splitlines() or [f"status {done.returncode}"]
        raise InputError(f"resvg cannot paint it ({lines[-1].split(': ', 1)[-1][:120]})")
    return np.asarray(PIL.Image.open(io.BytesIO(done.stdout)).convert("RGBA"))


def _seen(viewport: Viewport, pixels: Pixels) -> Box | None:
    columns, rows = (np.flatnonzero(pixels[..., 3].any(axis=axis)) for axis in (0, 1))
    if not len(rows):
        return None
    low, high = np.array([[columns[0] - 1, rows[0] - 1], [columns[-1] + 2, rows[-1] + 2]]) * viewport.pixel
    return Box(viewport.corner + low, viewport.corner + high)


def _holds(outer: Box, inner: Box) -> bool:
    return bool((outer.low <= inner.low).all() and (inner.high <= outer.high).all())


def page_of(root: Element) -> Box | None:
    """Gives the rectangle that a viewer shows, in CSS pixels. A drawing that states no size is not cropped."""
    width, height = (length(root.get(name), 0) for name in ("width", "height"))
    if not (width > 0 and height > 0):
        if not (box := view_box(root)):
            return None
        width, height = box[2:]
    if not 1 / limits.MAGNITUDE <= min(width, height) <= max(width, height) <= limits.MAGNITUDE:
        raise InputError(f"its size is not between {1 / limits.MAGNITUDE:g} and {limits.MAGNITUDE:g}")
    return Box(np.zeros(2), np.array([width, height]))
