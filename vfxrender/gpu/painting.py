"""One pass over a shot: its shadows and occlusion, then its objects, on a transparent picture."""

from __future__ import annotations

from vfxrender.effects.assembly import Defines
from vfxrender.gpu.bloom import Bloom
from vfxrender.gpu.ground import GroundShade
from vfxrender.gpu.ordering import back_to_front
from vfxrender.gpu.program import Uniforms
from vfxrender.gpu.quality import Quality
from vfxrender.gpu.shading import Shading
from vfxrender.gpu.shadows import Shadows
from vfxrender.gpu.shape import BODY
from vfxrender.gpu.shot import Shot
from vfxrender.gpu.staging import Stage
from vfxrender.gpu.targets import NOTHING, SRGB8_ALPHA8, Window, texture_of


class Painter:
    """Makes only the passes that its scene uses."""

    def __init__(self, stage: Stage, quality: Quality) -> None:
        self.stage, self.drawer, self.scene = stage, stage.drawer, stage.scene
        scene, size, device = stage.scene, stage.size, stage.stock.device
        self.ctx = device.ctx
        lit = any(look.lit for looks in stage.stock.looks.values() for look in looks.values())
        self.lights = dict(stage.lighting.defines)
        self.shadows = self.ground = self.shading = None
        shaded = scene.shadows and bool(stage.stock.shapes)
        if shaded and stage.lighting.types and (lit or scene.ground):
            self.shadows = Shadows(stage.survey, stage.lighting, self.drawer, quality, size, stage.span)
        shadowed = self.lights | (self.shadows.defines if self.shadows else {})
        if shaded and scene.ground:
            reach = self.shadows.reach if self.shadows else 0
            self.ground = GroundShade(stage, shadowed, reach)
        taps: Defines = {"SEARCH_TAPS": quality.search_taps, "FILTER_TAPS": quality.filter_taps}
        if shaded and lit:
            self.shading = Shading(stage, shadowed | taps, quality)
        self.bloom = Bloom(device, size, quality.samples) if scene.bloom else None

        shared = shadowed | {"BLOOM": bool(scene.bloom), "CLIPS": bool(scene.ground and scene.ground.color)}
        self.growth_defines = shared | {"FILTER_TAPS": 3}
        self.defines = shared | taps | {"SHADE_PICTURE": bool(self.shading), "FLOOR": bool(self.ground)}
        # Eight bits of sRGB keep every written colour exactly, and still blend in linear light.
        colors = [self.ctx.texture(size, 4, samples=quality.samples, internal_format=SRGB8_ALPHA8)]
        colors += [self.ctx.texture(size, 4, samples=quality.samples, dtype="f2")] if scene.bloom else []
        self.target = self.ctx.framebuffer(colors, self.ctx.depth_renderbuffer(size, samples=quality.samples))

    def ground_window(self, shot: Shot) -> Window:
        return self.ground.window(shot) if self.ground else NOTHING

    def paint(self, shot: Shot, ground_window: Window, own: Uniforms) -> Uniforms:
        """`own` has what differs between the passes of one frame. Gives the pictures, for the compositor."""
        self.ctx.depth_func = "<="
        uniforms = shot.uniforms | own
        if self.shadows:
            uniforms |= self.shadows.draw(shot)
        found: Uniforms = {"objects": texture_of(self.target)}
        if self.ground:
            found |= self.ground.draw(shot, ground_window, uniforms)
        if not shot.window.empty:
            if self.shading:
                uniforms |= self.shading.draw(shot, uniforms)
            self.drawer.clear(self.target, shot.window)
            self._objects(shot, uniforms)
        if self.bloom and (bloom := self.scene.bloom):
            strength, radius = shot.frame.number(bloom.strength), shot.frame.number(bloom.radius)
            found["bloom"] = self.bloom.draw(texture_of(self.target, 1), shot.window, strength, radius)
        return found

    def _objects(self, shot: Shot, uniforms: Uniforms) -> None:
        drawer, view = self.drawer, shot.view
        forms = [form for form in shot.forms if form.seen_from(view)]
        # What grows comes before its ground, so that a GPU shades few hidden pixels.
        grounds = {crop.body.shape for crop in shot.crops}
        bodies = [form for form in forms if form.role == BODY]
        for form in (body for body in bodies if body.shape not in grounds):
            drawer.solid(form, self.defines, uniforms)
        for layer, body, plan in shot.crops:
            with drawer.counting():
                layer.draw(body, plan, view, 1.0, self.growth_defines, uniforms)
        for form in (body for body in bodies if body.shape in grounds):
            drawer.solid(form, self.defines, uniforms)

        clear = [form for form in forms if form.role != BODY or drawer.translucent_batches(form)]
        for form, side in back_to_front(clear, view):
            if form.role == BODY:
                drawer.blended(form, side, self.defines, uniforms)
            elif form.role.kind == "copies":
                drawer.copy(form, self.defines, uniforms)
            else:
                drawer.prop(form, self.defines, uniforms)
