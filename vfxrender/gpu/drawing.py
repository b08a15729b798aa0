"""Draw calls for an object, a copy or a prop."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property

import moderngl

from vfxrender.effects.assembly import Defines
from vfxrender.geometry.material import Material
from vfxrender.gpu.form import Form
from vfxrender.gpu.looks import SOLID, Look
from vfxrender.gpu.patches import patch_draws, patch_uniforms
from vfxrender.gpu.program import Program, Uniforms
from vfxrender.gpu.shape import BODY
from vfxrender.gpu.stock import Stock
from vfxrender.gpu.targets import Window, begin
from vfxrender.gpu.view import View

_CLIP_DISTANCES = (0x3000, 0x3001)
_FRAMEBUFFER_SRGB = 0x8DB9
_FAINT = 0.002
_PIXELS_TO_A_FACE = 8


def aside(view: View, stipple: bool = False) -> Uniforms:
    """For a pass that does not look through the camera."""
    return view.pass_uniforms() | {"through_camera": False, "jitter": (0, 0), "stipple": stipple, "floor_y": -1e30}


class Drawer:
    def __init__(self, stock: Stock) -> None:
        self.stock, self.ctx = stock, stock.device.ctx
        self._depth_only: moderngl.Framebuffer | None = None
        self.counted: int | None = None
        """While this is a number, the triangles of the colour pass are added to it, each once."""

    def clear(self, target: moderngl.Framebuffer, window: Window) -> None:
        self._switch(_FRAMEBUFFER_SRGB, False)  # llvmpipe would encode the zero of every sample
        begin(target, window, clear=True)

    def depth(self, forms: Iterable[Form], view: View, uniforms: Uniforms, *, bare: bool = False) -> None:
        """The objects' own surfaces. With `bare` their opacity is ignored."""
        self.ctx.enable_only(moderngl.DEPTH_TEST)
        for form in forms:
            if form.role == BODY and form.seen_from(view):
                for look, first, count in self._batches(form):
                    if bare or look.varies or look.opacity(form.frame) > _FAINT:
                        defines = look.defines if look.defines["SEE_THROUGH"] and not bare else {}
                        program = form.shape.program(BODY, "depth.frag", defines)
                        self._draw(form, program, uniforms | look.uniforms(form.frame), first, count)

    def casts_steadily(self, form: Form) -> bool:
        """Whether its depth stays the same for as long as its `deformed` does."""
        shape, rule = form.shape, form.shape.item.tessellation
        tracks = (rule.level, rule.smooth)
        changing = shape.moves_with_camera or rule.by_distance or any(track and track.curve for track in tracks)
        return not changing and not any(look.defines["SEE_THROUGH"] for look in self.stock.looks[shape].values())

    def solid(self, form: Form, defines: Defines, uniforms: Uniforms) -> None:
        uniforms = uniforms | {"opacity_range": (SOLID, 9)}
        bulky, backs = self._is_bulky(form), []
        for look, first, count in self._batches(form):
            if look.varies or look.opacity(form.frame) >= SOLID:
                program = self._lit(form, look, defines, form.shape.projects)
                draw = (program, uniforms | look.uniforms(form.frame), first, count)
                waits = bulky and not (look.culls or look.varies)
                if waits:
                    backs.append(draw)
                self.ctx.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE * (look.culls or waits))
                self._face(form, "back")
                with self.counting():
                    self._draw(form, *draw)
        self.ctx.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
        self._face(form, "front")
        for draw in backs:
            if self._would_show(form, *draw[1:]):
                self._draw(form, *draw)

    def _is_bulky(self, form: Form) -> bool:
        """Whether its back faces are probably hidden, and finding that out is quicker than drawing them.

        With multisampling, llvmpipe shades even what fails the depth test.
        """
        box, target = form.mesh.box, self.ctx.fbo
        cheap = len(form.deformed.probed.faces) * _PIXELS_TO_A_FACE < target.width * target.height
        thick = float(box.extent.min()) > 0.02 * box.size
        return self.stock.device.is_cpu and cheap and thick and not form.shape.shatters

    def _would_show(self, form: Form, uniforms: Uniforms, first: int, count: int) -> bool:
        """Whether a pixel's worth of these faces is in front of what has been drawn."""
        target = self.ctx.fbo
        # Not a colour mask: with one, Mesa 22 wrote this shader's undefined colour all the same.
        if self._depth_only is None or self._depth_only.depth_attachment is not target.depth_attachment:
            self._depth_only = self.ctx.framebuffer(depth_attachment=target.depth_attachment)
            self._depth_only.depth_mask = False
        self._depth_only.use()
        self.ctx.polygon_offset = 1 / 64, 2.0  # or rounding would let a few samples through along every outline
        with self._samples:
            self._draw(form, form.shape.program(BODY, "depth.frag", {}), uniforms, first, count)
        self.ctx.polygon_offset = 0.0, 0.0
        target.use()
        return self._samples.samples >= max(target.samples, 1)

    def translucent_batches(self, form: Form) -> list[tuple[Look, int, int]]:
        batches = self._batches(form)
        return [batch for batch in batches if batch[0].varies or _FAINT < batch[0].opacity(form.frame) < SOLID]

    def blended(self, form: Form, side: str, defines: Defines, uniforms: Uniforms) -> None:
        """The faces of a translucent object that show their `side`: its front or its back."""
        self._blend(moderngl.CULL_FACE)
        self._face(form, "front" if side == "back" else "back")
        uniforms = uniforms | {"opacity_range": (_FAINT, SOLID)}
        for look, first, count in self.translucent_batches(form):
            if side == "front" or not look.culls:
                program = self._lit(form, look, defines, form.shape.projects or look.faded)
                with self.counting(side == "front" and not look.varies):
                    self._draw(form, program, uniforms | look.uniforms(form.frame), first, count)

    def copy(self, form: Form, defines: Defines, uniforms: Uniforms) -> None:
        """Only its nearest layer shows, and that is set back a little, so that it never tints the object itself."""
        self.ctx.polygon_offset = 1.0, 8.0
        uniforms = uniforms | {"opacity_range": (_FAINT, 2)}
        for colors in (False, True):
            self._blend()
            self.ctx.fbo.depth_mask = not colors
            if not colors:
                self.ctx.blend_func = moderngl.ZERO, moderngl.ONE
            for look, first, count in self._batches(form):
                program = form.shape.program(form.role, "surface.frag", defines | look.defines | {"SEE_THROUGH": 1})
                with self.counting(colors):
                    self._draw(form, program, uniforms | look.uniforms(form.frame), first, count)
        self.ctx.polygon_offset = 0.0, 0.0

    def prop(self, form: Form, defines: Defines, uniforms: Uniforms) -> None:
        self._blend()
        program = form.shape.program(form.role, "surface.frag", defines)
        with self.counting():
            self.prepare(program, uniforms | form.uniforms)
            self.stock.buffers.array(form.mesh, program).render(moderngl.TRIANGLES)

    def _lit(self, form: Form, look: Look, defines: Defines, own_shadows: bool) -> Program:
        """With `own_shadows`, for a surface that the picture of shadows and occlusion does not show."""
        return form.shape.program(
            BODY, "surface.frag", defines | look.defines | ({"SHADE_PICTURE": 0} if own_shadows else {})
        )

    def _blend(self, also: int = 0) -> None:
        self.ctx.enable_only(moderngl.DEPTH_TEST | moderngl.BLEND | also)
        self.ctx.blend_func = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA
        self.ctx.fbo.depth_mask = False

    def _face(self, form: Form, culled: str) -> None:
        self.ctx.cull_face = culled if form.uniforms["handedness"] > 0 else {"front": "back", "back": "front"}[culled]

    def _batches(self, form: Form) -> Iterator[tuple[Look, int, int]]:
        looks: dict[Material, Look] = self.stock.looks[form.shape]
        return ((looks[material], first, count) for material, first, count in form.mesh.batches)

    @contextmanager
    def counting(self, wanted: bool = True) -> Iterator[None]:
        if self.counted is None or not wanted:
            yield
            return
        with self._query:
            yield
        self.counted += self._query.primitives

    @cached_property
    def _query(self) -> moderngl.Query:
        return self.ctx.query(primitives=True)

    @cached_property
    def _samples(self) -> moderngl.Query:
        return self.ctx.query(samples=True)

    def prepare(self, program: Program, uniforms: Uniforms) -> None:
        program.set(uniforms)
        for distance in _CLIP_DISTANCES:
            self._switch(distance, program.clips)
        self._switch(_FRAMEBUFFER_SRGB, program.blends)

    def _switch(self, capability: int, on: bool) -> None:
        (self.ctx.enable_direct if on else self.ctx.disable_direct)(capability)

    def _draw(self, form: Form, program: Program, uniforms: Uniforms, first: int, count: int) -> None:
        surface, array = form.shape.surface, self.stock.buffers.array(form.mesh, program)
        if surface.stage == "surface":
            self.prepare(program, uniforms | form.uniforms)
            array.render(moderngl.TRIANGLES, 3 * count, 3 * first)
            return
        uniforms = patch_uniforms(form, uniforms)
        self.prepare(program, uniforms)
        corners, draws = patch_draws(form, uniforms, range(first, first + count), self.stock.device.is_cpu)
        self.ctx.patch_vertices = corners
        for patches in draws:
            array.render(moderngl.PATCHES, corners * len(patches), corners * patches.start)
