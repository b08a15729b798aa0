"""Makes random long clips in which things happen briefly, for tests/rendering/test_reuse.py.

To cover a new key, add an entry to `OBJECT_KEYS`, `STAGE_KEYS`, `LAYER_KEYS`, `LAYER_CONTENTS` or `CLIP_KEYS`.
Each takes an `Events` and gives keys.
"""

import random
from pathlib import Path

DURATION, FPS = 40, 10


class Events:
    """Makes values that rest but for a few frames. They all happen close to one random frame, `near`."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.near = self.random.randrange(20, DURATION * FPS - 20)

    def pick(self, *choices):
        return self.random.choice(choices)

    def some(self, table, most):
        """Gives the keys of up to `most` entries."""
        names = self.random.sample(sorted(table), self.random.randint(0, most))
        return {key: value for name in names for key, value in table[name](self).items()}

    def span(self):
        """Gives the times at which an event of one to three frames starts and ends, both between two frames."""
        first = self.near + self.random.randint(0, 3)
        return (first - 0.5) / FPS, (first + self.random.randint(1, 3) - 0.5) / FPS

    def pulse(self, rest, peak):
        start, end = self.span()
        return {"keys": {0: rest, start: peak, end: rest}, "ease": "step"}

    def move(self, before, after):
        start, end = self.span()
        return {"from": before, "to": after, "start": start, "end": end}

    def brief(self, rest, other):
        return self.pick(self.pulse, self.move)(rest, other)

    def point(self, reach=1.0):
        return [round(self.random.uniform(-reach, reach), 2) for _ in range(3)]

    def frames(self):
        """Gives a run through the events, and then jumps away from them and back."""
        return [*range(self.near - 1, self.near + 7), 0, self.near + 2, DURATION * FPS - 1, self.near + 1]


def _effect(name, parameter, rest, other):
    return lambda e: {"effects": [{name: {parameter: e.brief(rest, other)}}]}


OBJECT_KEYS = {
    "position": lambda e: {"position": e.brief(e.point(), e.point(2))},
    "rotation": lambda e: {"rotation": e.brief([0, 0, 0], e.point(90))},
    "scale": lambda e: {"scale": e.brief(0.8, e.pick(0.2, 1.6, -1))},
    "visible": lambda e: {e.pick("visible", "enabled"): e.pulse(*e.pick((True, False), (False, True)))},
    "color": lambda e: {"material": {"color": e.brief("red", "blue")}},
    "opacity": lambda e: {"material": {"opacity": e.brief(1, e.pick(0, 0.4))}},
    "wireframe": lambda e: {"material": {"wireframe": True, "opacity": e.brief(0, 1)}},
    "glow": lambda e: {"material": {"emissive": "orange", "emissive_strength": e.brief(0, 5)}},
    "glass": lambda e: {"material": {"preset": "glass", "ior": e.brief(1.1, 1.8)}},
    "tessellation": lambda e: {"tessellation": {"level": e.pulse(1, 4), "smooth": 1}},
    "pieces": lambda e: {"repeat": {"ring": 4, "radius": e.brief(1, 4)}, "each": {"scale": e.brief(0.4, 0.7)}},
    "stagger": lambda e: {
        "repeat": {"grid": [3, 1, 1]},
        "stagger": 0.1,
        "each": {"position": e.move([0] * 3, e.point())},
    },
    "physics": lambda e: {"physics": {"start": e.span()[0], "velocity": e.point(3)}},
    "far_away": lambda e: {"position": e.brief(e.point(), e.point(6)), "casts_shadow": e.pick(True, False)},
    "wave": lambda e: {"effects": ["wave"], "tessellation": {"level": 6, "min_level": 2}},
    "hologram": lambda e: {"effects": ["hologram"]},
    "twist": _effect("twist", "angle", 0, 120),
    "dissolve": _effect("dissolve", "progress", 0, 0.6),
    "dust": _effect("dust", "progress", 0, 0.5),
    "draw": _effect("draw", "shown", 1, 0.4),
    "glint": _effect("glint", "progress", 0, 0.5),
    "explode": _effect("explode", "progress", 0, 0.5),
    "door": _effect("door", "progress", 0, 0.5),
    "afterimage": lambda e: {"effects": [{"afterimage": {"delay": 0.1}}], "position": e.move(e.point(), e.point(2))},
    "grass": lambda e: {"effects": [{"grass": {"density": e.brief(20, 60), "height": e.brief(0.2, 0.5)}}]},
}

EMITTERS = {
    "burst": lambda e: {
        "burst": {"mesh": "box", "scale": 0.3, "position": e.move(e.point(), e.point(2))}
        | {"repeat": {"emit": 9, "start": e.span()[0], "over": 0.2, "life": 0.3, "velocity": [0, 5, 0], "spread": 60}}
    },
    "preset": lambda e: {"air": {"particles": {"preset": e.pick("sparks", "bubbles"), "start": e.span()[0]}}},
}

BREAKABLES = {
    "shatter": lambda e: {"pane": {"mesh": "box", "shatter": {"at": e.span()[0], "shards": 8, "inside": "white"}}},
}

STAGE_KEYS = {
    "time": lambda e: {"time": e.move(e.span()[0], e.span()[1])},
    "motion_blur": lambda e: {"motion_blur": e.pulse(0, 1)},
    "exposure": lambda e: {"exposure": e.brief(0, 1)},
    "bloom": lambda e: {"bloom": {"strength": e.brief(0, 2)}},
    "fog": lambda e: {"fog": {"density": e.brief(0, 0.5)}},
    "background": lambda e: {"background": e.pick(e.brief("white", "teal"), "sky", "transparent")},
    "floor": lambda e: {"ground": {"y": e.brief(-1.5, -1)}},
    "solid_floor": lambda e: {"ground": {"color": e.brief("gray", "tan")}},
    "reflection": lambda e: {"ground": {"reflection": e.brief(0, 0.8), "roughness": e.pick(0, e.brief(0, 0.5))}},
    "orbit": lambda e: {"camera": {"orbit": e.brief(0, 50), "projection": e.pick("perspective", "orthographic")}},
    "zoom": lambda e: {"camera": {"zoom": e.brief(e.pick(0.5, 1), 3)}},
    "camera": lambda e: {"camera": {"position": e.brief([0, 2, 7], [1, 0.5, 2]), "target": [0, 0, 0]}},
    "aperture": lambda e: {"camera": {"aperture": e.brief(0, 0.05), "focus": e.brief(3, 6)}},
    "sun": lambda e: {"lights": [{"direction": e.brief([-1, -2, -1], [2, -1, 0]), "softness": e.brief(2, 20)}]},
    "lamp": lambda e: {"lights": [{"type": e.pick("point", "spot"), "position": e.brief([1, 3, 2], [-2, 2, 0])}]},
}


def _caption(e):
    start, end = e.span()
    shown = e.pick({"start": start, "end": end, "fade": 0}, {"at": e.brief(["30%", "30%"], ["60%", "70%"])}, {})
    return {"captions": [{"text": "N {value}", "value": e.brief(1, 8), "size": 0.15} | shown]}


def _subtitles(e):
    file = Path(__file__).parent / "rendering" / "golden" / "_cues.srt"
    look = e.pick({}, {"background": "navy"}, {"at": e.brief(["30%", "30%"], ["60%", "70%"])}, {"max_words": 1})
    return {"subtitles": {"file": str(file), "start": e.span()[0] - 0.5, "size": 200, "highlight": "gold"} | look}


LAYER_KEYS = {
    "at": lambda e: {"at": e.brief(["40%", "50%"], [e.pick(-200, 900.3), "70%"])},
    "scale": lambda e: {"scale": e.brief(1, e.pick(0, 1.7))},
    "rotation": lambda e: {"rotation": e.brief(0, 30)},
    "opacity": lambda e: {"opacity": e.brief(1, e.pick(0, 0.5))},
    "blur": lambda e: {"blur": e.brief(0, 40)},
    "shadow": lambda e: {"shadow": {"opacity": e.brief(0.2, 1)}},
    "radius": lambda e: {"radius": e.brief(0, 90)},
    "enter": lambda e: {"enter": {e.pick("rise", "blur", "wipe", "grow", "dissolve"): {"duration": e.span()[1]}}},
    "end": lambda e: {"layers": {"brief": {"text": "I"} | dict(zip(("start", "end"), e.span(), strict=True))}},
    "children": lambda e: {"layers": {"dot": {"ellipse": [200, 200], "at": e.brief([0, 0], [300, 100])}}},
}


def _steps(e):
    """The code changes and scrolls while the view zooms, under every kind of mark."""
    start, end = e.span()
    change = {"at": start, "code": {"text": "a\nb = f(1)\nc\nd = 2"}, "duration": end - start}
    marks = {"at": start, "highlight": {"lines": 4}, "label": "A", "keys": "K", "click": {"find": "b"}, "until": end}
    zoom = {"at": start, "zoom": {"find": "d"}, "duration": 0.2}
    return {"code": {"text": "b = 1"}, "rows": 2, "steps": [change, marks, zoom, {"hide": {"find": "1"}, "until": end}]}


LAYER_CONTENTS = {
    "steps": _steps,
    "terminal": lambda e: {
        "terminal": [{"output": "\x1b[44m╭─▄ a"}, {"pause": e.span()[0] - 0.2}, {"output": "b\n╰─ c\nd"}],
        "columns": 8,
        "rows": 3,
    },
    "text": lambda e: {"text": "N {value}", "value": e.brief(1, 8), "size": 300},
    "rect": lambda e: {"rect": e.brief([800, 400], [300, 900]), "color": e.brief("red", "#0000ff80")},
    "line": lambda e: {"line": [[100, 100], ["90%", "80%"]], "drawn": e.brief(1, 0.3), "stroke_width": 40},
    "row": lambda e: {"row": {"a": {"rect": e.brief([200, 200], [500, 300])}, "b": {"text": "B", "size": 300}}},
    "scene": lambda e: {"scene": {"layers": {"a": {"rect": [600, 600], "opacity": e.brief(1, 0.2)}}}},
}


def _layers(e):
    contents = e.random.sample(sorted(LAYER_CONTENTS), 2)
    return {"layers": {name: LAYER_CONTENTS[name](e) | e.some(LAYER_KEYS, 3) for name in contents}}


CLIP_KEYS = {
    "layers": _layers,
    "captions": _caption,
    "subtitles": _subtitles,
    "post": lambda e: {"post": [e.pick({"vignette": {"strength": e.brief(0, 1)}}, {"outline": {"width": 0.02}})]},
}


def _object(e):
    keys = {"mesh": e.pick("box", "cone", "cylinder", "plane"), "position": e.point()} | e.some(OBJECT_KEYS, 3)
    grows_on_pieces = "repeat" in keys and any("grass" in effect for effect in keys.get("effects", ()))
    return keys | {"effects": []} if grows_on_pieces else keys


def stage(e):
    objects = {name: _object(e) for name in "abc"[: e.pick(1, 2, 2, 3)]}
    objects |= e.some(EMITTERS | BREAKABLES, 1)
    return {"objects": objects} | e.some(STAGE_KEYS, 3) | e.some(CLIP_KEYS, 1)


def flat(e):
    behind = {"objects": {"a": {"mesh": "box"}}} if e.pick(True, False) else {}
    layers = _layers(e)["layers"]
    next(iter(layers.values()))["behind"] = True
    return {"layers": layers, "motion_blur": e.pick(0, e.pulse(0, 1))} | behind | e.some({"captions": _caption}, 1)


def shots(e):
    """The second shot begins among the first one's events."""
    transition = e.pick("fade", "push", "wipe", "zoom", "dissolve", None)
    overlap = 0.4 if transition else 0
    cut = (e.near + 6) / FPS - overlap
    second = {"duration": DURATION - cut, "objects": {"a": {"mesh": "cone"}}}
    second |= {"transition": {transition: {"duration": overlap}}} if transition else {}
    return {"shots": [stage(e) | {"duration": cut + overlap}, second]} | e.some(CLIP_KEYS, 2)


def panes(e):
    return {"panes": [stage(e) | {"duration": DURATION} for _ in range(2)], "gap": e.pick(0, 6)} | e.some(CLIP_KEYS, 2)


def random_clip(seed, size="160x96"):
    """Gives a scene's keys, and the frames that are worth drawing."""
    e = Events(seed)
    kind = (stage, stage, shots, flat, stage, panes)[seed % 6]
    whole = {"size": size, "fps": FPS, "quality": e.pick("draft", "standard", "standard")}
    return whole | ({"duration": DURATION} if kind in (stage, flat) else {}) | kind(e), e.frames()
