"""Says what a scene's tree means, apart from how it is laid out, so that two trees can be compared or hashed."""

from __future__ import annotations

from collections.abc import Callable

from vfxrender.values.nodes import Mapping, Node, Scalar, Sequence, canonical

_ORDERED = ("objects", "keys", "parts", "layers", "row", "column")  # the order of their entries changes the picture


def meaning(
    node: Node | None, file_of: Callable[[Scalar], object] = lambda _: None, *, as_read: bool = False
) -> object:
    """Gives plain data. `file_of` gives what stands for a value that names a file, or None for any other value.

    `as_read` also ignores what a valid scene is free to vary: a key's spelling, and the brackets round a list of one.
    """

    def of(node: Node | None, is_ordered: bool = False) -> object:
        if isinstance(node, Mapping):
            spelled = canonical if as_read and not is_ordered else str
            pairs = [(spelled(name.text), of(value, canonical(name.text) in _ORDERED)) for name, value in node.entries]
            return {"ordered": pairs} if is_ordered else {"mapping": dict(pairs)}
        if isinstance(node, Sequence):
            return of(node.items[0]) if as_read and len(node.items) == 1 else [of(item) for item in node.items]
        if node is None or node.empty:
            return None
        return node.text if (file := file_of(node)) is None else {"file": file}

    return of(node)
