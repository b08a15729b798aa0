"""Says what each driver needs, and what is quick or slow on it. No other code asks which driver it runs on."""

from __future__ import annotations

import re
import sys
from collections.abc import Set
from typing import NamedTuple

UNLIMITED = 2**31 - 1
_SOFTWARE = re.compile(r"llvmpipe|softpipe|swrast|software|swiftshader|basic render", re.IGNORECASE)
_COMPUTE = {
    "GL_ARB_compute_shader",
    "GL_ARB_shader_storage_buffer_object",
    "GL_ARB_shading_language_420pack",
    "GL_ARB_multi_draw_indirect",
}


class DriverProfile(NamedTuple):
    """These flags and numbers each name one trait of a driver. The defaults suit a GPU with plain OpenGL 4.1."""

    most_emitted_vertices: int = UNLIMITED
    """llvmpipe silently drops what one draw tessellates past 65,536 vertices, and slows down in a geometry stage."""
    most_queued_faces: int = UNLIMITED
    """llvmpipe holds hundreds of bytes for each face that waits to be rasterised."""
    most_roots: int = 3_000_000
    """This many roots of grass are in their buffer at once."""
    frames_in_flight: int = 2
    """This many frames are still being read back while the next is drawn. With none, reading back costs no wait."""
    competes_for_cores: bool = False
    """Drawing uses the same cores as the encoder and the other workers."""
    pixels_are_slow: bool = False
    """Shading a tile costs more than finding out, face by face, whether an object touches it."""
    faces_are_slow: bool = False
    """Drawing a face costs more than finding out in NumPy whether it is needed."""
    flags_faces: bool = False
    """A fragment stage can write to a storage buffer, and reading that back costs no wait; see draw/narrowing.py."""
    dropped_patches_are_slow: bool = False
    """A patch costs time even if the control stage drops it, so those out of view are not sent at all."""
    shades_hidden_fragments: bool = False
    """With multisampling, it shades the fragments that fail the depth test."""
    discard_saves_time: bool = True
    """llvmpipe runs a stage to its end in any case, and Mesa unrolls no loop that comes after a `discard`."""
    prefers_late_depth_test: bool = False
    """Multisampled draws are quicker with pipeline/late_depth_test.glsl."""
    uniforms_are_slow: bool = False
    """A fragment stage reads a flat input more quickly than a uniform; see quick_uniforms.py."""
    reads_tested_depth: bool = False
    """A fragment stage may read the depth buffer that it is tested against, so long as it does not write it."""
    decodes_srgb_slowly: bool = False
    """A shader is quicker to decode the texels of a plain RGBA8 texture itself than to read an sRGB one."""
    waits_for_memory: bool = False
    """A screen pass stands still at each miss of the CPU's cache, unless it has asked for many rows at once."""
    clears_textures_quicker: bool = False
    """It clears a part of a framebuffer by drawing it, so `glClearTexSubImage` is quicker."""
    copies_textures: bool = False
    """`glCopyImageSubData` is there, and is quicker than the copies that moderngl offers."""
    copies_textures_quicker: bool = False
    """That function copies memory, which takes a fraction of the time of any shader."""
    compiles_mipmaps_slowly: bool = False
    """It compiles the shaders of `glGenerateMipmap` again in every process."""
    averages_codes: bool = False
    """`glGenerateMipmap` can be told to average sRGB codes, and is far quicker at it than Pillow."""
    geometry_stage_reads_depth: bool = False
    """It runs a geometry stage to its end before it draws, so that stage may read the target's own depth."""
    computes_strips: bool = False
    """Compute shaders are there, and grow very many strips more quickly than a geometry stage."""


def is_software(renderer: str) -> bool:
    """Tells whether the driver of this `GL_RENDERER` draws without a GPU."""
    return bool(_SOFTWARE.search(renderer))


def can_compute(extensions: Set[str]) -> bool:
    """Tells whether a driver has all that gpu/growth/strips.py calls."""
    return extensions >= _COMPUTE


def profile_of(renderer: str, extensions: Set[str]) -> DriverProfile:
    has_egl = sys.platform == "linux"  # through which `entry_points` finds the functions that moderngl lacks
    can_copy = has_egl and "GL_ARB_copy_image" in extensions
    if not is_software(renderer):
        return DriverProfile(
            copies_textures=can_copy,
            averages_codes=has_egl and "GL_EXT_texture_sRGB_decode" in extensions,
            computes_strips=can_compute(extensions),
        )
    is_llvmpipe = has_egl and renderer.startswith("llvmpipe")
    return DriverProfile(
        most_emitted_vertices=65_000,
        most_queued_faces=250_000,
        most_roots=400_000,
        frames_in_flight=0,
        competes_for_cores=True,
        pixels_are_slow=True,
        faces_are_slow=True,
        flags_faces=is_llvmpipe and "GL_ARB_shader_storage_buffer_object" in extensions,
        dropped_patches_are_slow=True,
        shades_hidden_fragments=True,
        discard_saves_time=False,
        prefers_late_depth_test=is_llvmpipe and "GL_ARB_shader_stencil_export" in extensions,
        clears_textures_quicker=has_egl and "GL_ARB_clear_texture" in extensions,
        copies_textures=is_llvmpipe and can_copy,
        copies_textures_quicker=is_llvmpipe and can_copy,
        uniforms_are_slow=is_llvmpipe,
        reads_tested_depth=is_llvmpipe,
        decodes_srgb_slowly=is_llvmpipe and "GL_ARB_texture_view" in extensions,
        waits_for_memory=is_llvmpipe,
        compiles_mipmaps_slowly=is_llvmpipe,
        geometry_stage_reads_depth=is_llvmpipe,
    )
