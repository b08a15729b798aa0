"""Small colour fonts, made for the tests. In each, the rocket is a red square over a blue one."""

import io

from assets.readers import png
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import newTable
from fontTools.ttLib.tables.sbixGlyph import Glyph
from fontTools.ttLib.tables.sbixStrike import Strike

ROCKET = "\N{ROCKET}"


def _rectangle(*sides):
    pen = TTGlyphPen(None)
    if sides:
        left, bottom, right, top = sides
        pen.moveTo((left, bottom))
        for point in ((left, top), (right, top), (right, bottom)):
            pen.lineTo(point)
        pen.closePath()
    return pen.glyph()


def color_font(kind):
    """`kind` is "layers" (COLR 0), "paint" (COLR 1) or "bitmap" (sbix). Like real ones, it has a useless "1"."""
    glyphs = {name: _rectangle() for name in (".notdef", "rocket", "one")}
    glyphs |= {"top": _rectangle(0, 400, 800, 800), "bottom": _rectangle(0, 0, 800, 400)}
    builder, file = FontBuilder(1000), io.BytesIO()
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap({ord(ROCKET): "rocket", ord("1"): "one"})
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics(dict.fromkeys(glyphs, (1000, 0)))
    builder.setupHorizontalHeader()
    builder.setupPost()
    if kind == "bitmap":
        strike, table = Strike(ppem=20, resolution=72), newTable("sbix")
        data = png([[(255, 0, 0, 255)] * 16] * 8 + [[(0, 0, 255, 255)] * 16] * 8)
        strike.glyphs = {name: Glyph(glyphName=name, graphicType="png ", imageData=data) for name in ("rocket", "one")}
        table.strikes, builder.font["sbix"] = {20: strike}, table
    else:
        builder.setupCPAL([[(1, 0, 0, 1), (0, 0, 1, 1)]])
        layers = [("top", 0), ("bottom", 1)]
        if kind == "paint":  # the formats of COLR version 1 are 1 for layers, 10 for a glyph and 2 for a solid colour
            layers = (1, [(10, {"Format": 2, "PaletteIndex": index, "Alpha": 1}, name) for name, index in layers])
        builder.setupCOLR(dict.fromkeys(("rocket", "one"), layers))
    builder.save(file)
    return file.getvalue()
