"""Keeps meshes on the device. An attribute is worked out and uploaded when a program first asks for it."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, partial
from weakref import WeakKeyDictionary

import moderngl
import numpy as np

from vfxrender.arrays import Floats, Ints
from vfxrender.caching import Immutable
from vfxrender.frozen import frozen
from vfxrender.geometry import seams
from vfxrender.geometry.mesh import Mesh
from vfxrender.gpu.gl.program import Program

_ATTRIBUTES: dict[str, Callable[[Mesh], Floats | None]] = {
    "position": lambda mesh: mesh.positions,
    "normal": lambda mesh: mesh.normals,
    "uv": seams.uvs_of,
    "weld": lambda mesh: mesh.welds,
    "uv2": lambda mesh: mesh.uvs2,
    "tangent": lambda mesh: mesh.tangents,
    "color": lambda mesh: mesh.colors,
    "part": lambda mesh: mesh.part_centers,
    "shape_number": lambda mesh: mesh.shapes,
    "hook_inputs": lambda mesh: mesh.hook_inputs,
    "shared_uv": seams.shared_uvs,
    "du": lambda mesh: seams.uv_gradients(mesh)[0],
    "dv": lambda mesh: seams.uv_gradients(mesh)[1],
    "rest": lambda mesh: mesh.positions,
    "rest_gradients": lambda mesh: mesh.rest_gradients,
}
_POSED = ("position", "normal", "tangent", "weld", "rest_gradients")  # all poses of a mesh share the other buffers
_MORPHED = {"color": "colors", "uv2": "uvs2"} | dict.fromkeys(("uv", "shared_uv", "du", "dv", "edge_uvs"), "uvs")
_TUBE_END = ("point", "velocity", "side", "mitre")
_INSTANCE = "instance_number"


@frozen
class FaceList(Immutable):
    """These are triangles over the vertices of one mesh, to be drawn in place of its own."""

    faces: Ints


def _owner(mesh: Mesh, attribute: str) -> Mesh:
    """Gives the mesh whose buffer an attribute comes from: the unposed one, unless the pose has changed it."""
    unposed, array = mesh.unposed or mesh, _MORPHED.get(attribute)
    is_morphed = array is not None and getattr(mesh, array) is not getattr(unposed, array)
    return mesh if attribute in _POSED or is_morphed else unposed


class Buffers:
    """Holds the vertex buffers and vertex arrays of meshes. Those of a mesh are freed with it."""

    def __init__(self, ctx: moderngl.Context) -> None:
        self.ctx = ctx
        self._made: WeakKeyDictionary[Mesh | FaceList, dict[object, object]] = WeakKeyDictionary()

    @cached_property
    def _instances(self) -> moderngl.Buffer:
        return self.ctx.buffer(reserve=4, dynamic=True)

    def set_instances(self, numbers: Ints) -> None:
        """Says which copies the instances of the next draw of pieces are."""
        self._instances.orphan(4 * len(numbers))
        self._instances.write(np.ascontiguousarray(numbers, "f4"))

    def _once(self, mesh: Mesh | FaceList, name: object, make: Callable[[], object]) -> object:
        made = self._made.setdefault(mesh, {})
        if name not in made:
            made[name] = make()
        return made[name]

    def array(
        self, mesh: Mesh, program: Program, *, indexed: bool = True, faces: FaceList | None = None
    ) -> moderngl.VertexArray:
        """Gives the vertex array of `faces` or else of the mesh's own, or with `indexed` false of the vertices."""
        array = self._once(faces or mesh, (program, indexed), lambda: self._array(mesh, program, indexed, faces))
        assert isinstance(array, moderngl.VertexArray)
        return array

    def _array(self, mesh: Mesh, program: Program, indexed: bool, faces: FaceList | None) -> moderngl.VertexArray:
        instanced = [(self._instances, "1f/i", _INSTANCE)] if _INSTANCE in program.attributes else []
        if mesh.spline is not None and "point" in program.attributes:
            layout = " ".join("4f" if name in program.attributes else "16x" for name in _TUBE_END)
            names = [name for name in _TUBE_END if name in program.attributes]
            ends = self.ctx.buffer(mesh.spline.astype("f4"))
            return self.ctx.vertex_array(program.native, [(ends, layout, *names), *instanced])
        # What belongs to an edge of a face needs every face to have corners of its own.
        apart = "edge_uvs" in program.attributes
        owners = {name: _owner(mesh, name) for name in program.attributes if name != _INSTANCE}
        content = [
            self._once(owner, (name, apart), partial(self._attribute, owner, name, apart))
            for name, owner in owners.items()
        ]
        content += instanced
        if apart or not indexed:
            return self.ctx.vertex_array(program.native, content)
        source = faces or mesh.unposed or mesh
        indices = self._once(source, "faces", lambda: self.ctx.buffer(np.ascontiguousarray(source.faces, "u4")))
        return self.ctx.vertex_array(program.native, content, index_buffer=indices)

    def _attribute(self, mesh: Mesh, name: str, apart: bool) -> tuple[moderngl.Buffer, str, str]:
        values = seams.edge_uvs(mesh) if name == "edge_uvs" else _ATTRIBUTES[name](mesh)
        assert values is not None
        if apart and name != "edge_uvs":
            values = values[mesh.faces.ravel()]
        return self.ctx.buffer(np.ascontiguousarray(values, "f4")), f"{values.shape[1]}f", name
