"""A `Pose` is the shape of a model at one instant, before its effects."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import numpy as np

from vfxrender.arrays import Floats, Mask
from vfxrender.caching import Cache, Immutable
from vfxrender.geometry import seams
from vfxrender.geometry.mesh import Mesh, face_normals
from vfxrender.geometry.normals import used_vertices
from vfxrender.geometry.rig import Rig


class PosedModel:
    """This is what all the poses of one object share. Its `mesh` is the model's own; others are derived from that."""

    def __init__(self, mesh: Mesh, rig: Rig, rest_palette: Floats, *, with_gradients: bool) -> None:
        """`with_gradients` is for effects that move vertices by their rest positions or their UVs."""
        self.mesh, self.rig, self.rest_palette, self.with_gradients = mesh, rig, rest_palette, with_gradients
        self.rest_mirrored = np.linalg.det(rest_palette[:, :3, :3]) < 0
        self._variants = Cache[Mesh](8)

    @cached_property
    def weld(self) -> Callable[[Floats], Floats]:
        return seams.welder(self.mesh)

    @cached_property
    def centroid(self) -> tuple[Floats, Floats]:
        """Gives each vertex's share of the surface, and the mean position that those give at rest."""
        mesh = self.mesh
        areas = np.linalg.norm(face_normals(mesh.positions, mesh.faces), axis=1) + 1e-300
        shares = np.bincount(mesh.faces.ravel(), np.repeat(areas, 3)) / (3 * areas.sum())
        return shares, shares @ mesh.positions

    def faces_of(self, mesh: Mesh, bones: Mask) -> Mask:
        """Tells which faces of a derived mesh mostly follow these bones."""
        return derived(mesh, self.rig.shares(bones)[:, None])[mesh.faces, 0].mean(axis=1) >= 0.5

    def variant(self, mesh: Mesh, hidden: Mask, mirrored: Mask) -> Mesh:
        """Gives a derived mesh without the faces of hidden bones, and with those of mirrored bones wound back."""
        return self._variants.get(self._variant, mesh, hidden, mirrored) if hidden.any() or mirrored.any() else mesh

    def _variant(self, mesh: Mesh, hidden: Mask, mirrored: Mask) -> Mesh:
        faces = np.where(self.faces_of(mesh, mirrored)[:, None], mesh.faces[:, ::-1], mesh.faces)
        return only_faces(replace(mesh, faces=faces), ~self.faces_of(mesh, hidden))


def only_faces(mesh: Mesh, kept: Mask) -> Mesh:
    """Gives the mesh with only some of its faces. A mesh cannot be empty, so it stays whole if none is kept."""
    if kept.all() or not kept.any():
        return mesh
    vertices, faces = used_vertices(mesh.faces[kept])
    return mesh.remade(faces, np.flatnonzero(kept), lambda values: values[vertices])


def derived(mesh: Mesh, values: Floats) -> Floats:
    """Takes a row for each of the model's vertices to a row for each vertex of a mesh that was made from it."""
    assert mesh.derivation is not None
    for step in mesh.derivation:
        values = step(values)
    return values


class Pose(Immutable):
    """A pose says where a model's parts are. Its vertices are skinned only when a mesh is asked for."""

    def __init__(self, model: PosedModel, state: Floats, parts: Floats, palette: Floats, hidden: Mask) -> None:
        self.model, self.state = model, state
        self.object_from_part, self.palette, self.hidden = parts, palette, hidden
        """A matrix for each part, one for each bone, and whether each bone is hidden."""
        self._meshes: dict[Mesh, Mesh] = {}

    @cached_property
    def is_hidden(self) -> bool:
        """Tells whether no face is left to draw."""
        return bool(self.hidden.any() and self.model.faces_of(self.model.mesh, self.hidden).all())

    @cached_property
    def vertices(self) -> dict[str, Floats]:
        """Gives the model's own vertices, by attribute of `Mesh`, and hidden ones too."""
        model = self.model
        posed = model.rig.posed(self.state, self.palette)
        if model.mesh.tangents is not None:
            signs = np.where(model.rig.shares(self._mirrored) >= 0.5, -1, 1) if self._mirrored.any() else 1
            posed["tangents"] = np.c_[posed["tangents"], model.mesh.tangents[:, 3] * signs]
        if model.with_gradients:
            gradients = model.rest_palette[:, :3, :3] @ np.linalg.pinv(self.palette[:, :3, :3], 1e-6)
            posed["rest_gradients"] = model.rig.blended(gradients.T.reshape(9, -1).astype("f4")).T
        return posed

    @cached_property
    def travel(self) -> Floats:
        """Gives how far the model as a whole has moved from rest: the mean over its surface."""
        weights, rest_center = self.model.centroid
        return weights @ self.vertices["positions"] - rest_center

    def hides(self, part: int) -> bool:
        """Tells whether a part has bones and all of them are hidden."""
        bones, end = self.model.rig.bones, self.model.mesh.parts_under(part).stop
        own = ((part <= bones.parts) & (bones.parts < end)) | ((part <= bones.owners) & (bones.owners < end))
        return bool(own.any() and self.hidden[own].all())

    def of(self, mesh: Mesh, *, whole: bool = False) -> Mesh:
        """Poses the model's mesh, or any that is derived from it. A `whole` one keeps its hidden faces."""
        mesh = mesh if whole else self.model.variant(mesh, self.hidden, self._mirrored)
        if mesh not in self._meshes:
            self._meshes[mesh] = self._posed(mesh)
        return self._meshes[mesh]

    @cached_property
    def _mirrored(self) -> Mask:
        """Tells which bones have been turned inside out since they were at rest."""
        return (np.linalg.det(self.palette[:, :3, :3]) < 0) != self.model.rest_mirrored

    def _posed(self, mesh: Mesh) -> Mesh:
        arrays = dict(self.vertices)
        if mesh.welds is not None:
            arrays["welds"] = self.model.weld(arrays["normals"])
        if mesh.derivation:
            # Posing first and refining after keeps the model's own shape. Moves keep any bulge that refining added.
            arrays["positions"] = arrays["positions"] - self.model.mesh.positions
            columns = np.cumsum([values.shape[1] for values in arrays.values()])[:-1]
            refined = derived(mesh, np.concatenate(list(arrays.values()), axis=1))
            arrays = dict(zip(arrays, np.split(refined, columns, axis=1), strict=True))
            arrays["positions"] = arrays["positions"] + mesh.positions
        return replace(mesh, unposed=mesh, derivation=None, **arrays)  # type: ignore[arg-type]
