"""The jobs as someone would do them without vfxrender, anti-aliased four times and written by imageio.

python peers.py pyvista|loop|blades OUTPUT WIDTHxHEIGHT FRAMES FPS
"""

import os
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import imageio.v2 as imageio
import numpy as np

Size = tuple[int, int]
SHADERS = Path(__file__).parent / "shaders"
NIGHT_BLUE, SKY_BLUE = (0.118, 0.141, 0.188), (0.56, 0.73, 0.91)


def orbit(count: int) -> np.ndarray:
    turns = np.linspace(0, 2 * np.pi, count, endpoint=False)
    return np.c_[4 * np.sin(turns), np.full(count, 0.9), 4 * np.cos(turns)]


def pyvista(size: Size, count: int) -> Iterator[np.ndarray]:
    os.environ["VTK_DEFAULT_OPENGL_WINDOW"] = "vtkEGLRenderWindow"
    from pyvista import Plotter

    window = Plotter(off_screen=True, window_size=size)
    window.background_color = NIGHT_BLUE
    window.import_gltf("model.glb")
    window.enable_anti_aliasing("msaa", multi_samples=4)
    window.show(auto_close=False)
    camera = window.camera
    camera.focal_point, camera.up, camera.view_angle, camera.clipping_range = (0, 0, 0), (0, 1, 0), 30, (1, 10)
    for camera.position in orbit(count):
        window.render()
        yield window.image


def _open(name: str) -> tuple[Any, Any]:
    """A context, and the program whose stages are the sections of one file."""
    import moderngl

    ctx = moderngl.create_context(410, standalone=True, backend="egl")
    shared, *sections = (SHADERS / f"{name}.glsl").read_text().split("\n// -- ")
    stages = {part.split()[0]: f"#version 410 core\n{shared}\n// {part}" for part in sections}
    return ctx, ctx.program(**stages)


def _pictures(ctx: Any, size: Size, count: int, color: tuple, draw: Callable[[int], None]) -> Iterator[np.ndarray]:
    many, one = ctx.simple_framebuffer(size, samples=4), ctx.simple_framebuffer(size)
    ctx.enable(ctx.DEPTH_TEST)
    for number in range(count):
        many.use()
        many.clear(*color)
        draw(number)
        ctx.copy_framebuffer(one, many)
        yield np.flipud(np.frombuffer(one.read(components=3), np.uint8).reshape(*size[::-1], 3))


def loop(size: Size, count: int) -> Iterator[np.ndarray]:
    """A bare moderngl loop with one diffuse light."""
    import trimesh

    ctx, program = _open("model")
    model = next(iter(trimesh.load("model.glb").geometry.values()))
    paint = model.visual.material.baseColorTexture.convert("RGB")
    ctx.texture(paint.size, 3, np.flipud(paint).tobytes()).use()
    columns = ((model.vertices, "3f", "place"), (model.vertex_normals, "3f", "normal"), (model.visual.uv, "2f", "uv"))
    content = [(ctx.buffer(values.astype("f4").tobytes()), *rest) for values, *rest in columns]
    array = ctx.vertex_array(program, content, index_buffer=ctx.buffer(model.faces.astype("i4").tobytes()))
    program["aspect"], eyes = size[0] / size[1], orbit(count)

    def draw(number: int) -> None:
        program["eye"] = tuple(eyes[number])
        array.render()

    return _pictures(ctx, size, count, NIGHT_BLUE, draw)


def blades(size: Size, count: int) -> Iterator[np.ndarray]:
    """102,400 unlit blades from the tessellation and geometry stages, with no culling."""
    ctx, program = _open("blades")
    array = ctx.vertex_array(program, [])
    program["aspect"], ctx.patch_vertices = size[0] / size[1], 1

    def draw(number: int) -> None:
        program["seconds"] = number / 30
        for half in range(2):  # each draw stays below the 65,536 vertices that llvmpipe tessellates
            array.render(ctx.PATCHES, 50, 50 * half)

    return _pictures(ctx, size, count, SKY_BLUE, draw)


if __name__ == "__main__":
    peer, output, size, count, fps = sys.argv[1:]
    options: dict[str, Any] = {"duration": 1000 / int(fps), "loop": 0}
    if output.endswith(".mp4"):
        x264 = ["-preset", "veryfast" if peer == "blades" else "medium", "-crf", "18"]
        options = {"fps": int(fps), "output_params": x264, "quality": None, "macro_block_size": 1}
    width, height = map(int, size.split("x"))
    with imageio.get_writer(output, **options) as clip:
        for picture in {"pyvista": pyvista, "loop": loop, "blades": blades}[peer]((width, height), int(count)):
            clip.append_data(picture)
