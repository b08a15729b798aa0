"""Words each finding: what is wrong, when, and which keys would mend it."""

from __future__ import annotations

import math

from vfxrender.errors import quoted
from vfxrender.findings.faults import LEAST_CONTRAST, LEAST_PIXELS, Detail, Fault
from vfxrender.gpu.gl.rect import Size

_FAULTS = {
    ("cropped", ""): "{thing} {is} cut by the {words} edge of the picture {when}",
    ("overlap", "texts"): "{thing} and {other} run into each other {when}",
    ("overlap", "covered"): "{other} covers {amount:.0%} of {thing} {when}",
    ("contrast", ""): "{thing} {has} a contrast of {tenths}:1, as {words}, {when}, and {needs} {contrast}:1",
    ("small", "shrunk"): "{thing} {has} shrunk to {amount:.0%} of {its} size {when}",
    ("small", "tiny"): "{thing} {is} {tenths} pixels high at {size} {when}, and {needs} {pixels}",
    ("unseen", "outside"): "{thing} never shows, since it is outside the picture {when}",
    ("unseen", "covered"): "{thing} never shows, since it is hidden by {other} {when}",
    ("unseen", "transparent"): "{thing} never shows, since it is transparent or has no size {when}",
    ("unseen", "late"): "{thing} never shows, since no frame lies between its start and its end",
    ("empty", ""): "nothing but the background shows {when}, which is over half of {thing}",
}
_CURES = {
    ("cropped", ""): {
        "layer": "move its at or its anchor, or give it a width to fit in",
        "object": "move it, lower its scale, give its mesh a max_width, or move the camera back",
        "": "keep its at farther from that edge",
    },
    ("overlap", "texts"): {"": "move one of them, or end one before the other starts"},
    ("overlap", "covered"): {
        "layer": "move one of them, write the text after what covers it, or give the text an earlier end",
        "": "move one of them, or end one before the other starts",
    },
    ("contrast", ""): {
        "object": "change its material's color, the lights or the background",
        "caption": "change its color, or raise its background_opacity",
        "subtitles": "change their color, highlight or background",
        "": "change its color or its opacity, or give it a background",
    },
    ("small", "shrunk"): {
        "layer": "shorten it, lower its size, or give it more width, height or max_lines",
        "object": "shorten its longest word, or raise its max_width",
        "subtitles": "lower their size",
        "": "shorten it, lower its size, or show fewer captions at once",
    },
    ("small", "tiny"): {
        "object": "raise its scale, move the camera closer, or make the output larger",
        "": "raise the text's size, or make the output larger",
    },
    ("unseen", "outside"): {
        "object": "change its position, or the camera",
        "": "change its at, which is in points or percent of its parent",
    },
    ("unseen", "covered"): {"object": "change its position or its scale", "": "move it, or write it later in layers"},
    ("unseen", "transparent"): {"": "raise its opacity or its scale"},
    ("unseen", "late"): {"": "start it earlier, or raise the duration"},
    ("empty", ""): {"": "start things earlier, end them later, or shorten the duration"},
}


def _places(fault: Fault, detail: Detail) -> str:
    """Says where things lie, so that whoever cannot see them knows how far to move one."""
    things = filter(None, (fault.thing, fault.other))
    return "; ".join(
        f"{quoted(thing.name)}: x {left:.0%} to {right:.0%}, y {top:.0%} to {bottom:.0%}"
        for thing, (left, top, right, bottom) in zip(things, detail.places, strict=False)
    )


def describe(fault: Fault, detail: Detail, spans: list[tuple[float, float]], size: Size) -> str:
    """`spans` are the seconds in which it shows, and `size` is the output's."""
    thing, rule = fault.thing, (fault.kind, fault.how)
    when = " and ".join(f"from {start:.2f} s to {end:.2f} s" for start, end in spans[:2])
    when += f" and {len(spans) - 2} more time{'s' * (len(spans) > 3)}" * (len(spans) > 2)
    when += f", at {quoted(' '.join(detail.cue.split()))}" * bool(detail.cue)
    forms = ("are", "have", "need", "their") if thing.noun == "subtitles" else ("is", "has", "needs", "its")
    fields = dict(zip(("is", "has", "needs", "its"), forms, strict=True)) | detail._asdict()
    fields |= {"thing": thing, "other": fault.other or "something in front of it", "when": when}
    fields |= {"tenths": f"{math.floor(10 * detail.amount) / 10:g}", "size": f"{size[0]}x{size[1]}"}
    what = _FAULTS[rule].format(contrast=LEAST_CONTRAST, pixels=LEAST_PIXELS, **fields)
    what += f" ({_places(fault, detail)})" * bool(detail.places)
    noun = "" if fault.other and fault.other.noun in ("caption", "subtitles") else thing.noun
    return f"{what}; {_CURES[rule].get(noun) or _CURES[rule]['']}"
