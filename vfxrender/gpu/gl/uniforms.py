"""Defines typed groups of uniforms. They stay typed until a draw flattens them into GLSL names."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import Any, ClassVar

from vfxrender.caching import Value


class UniformBlock(Value):
    """This is the base of frozen dataclasses whose fields are uniforms.

    A field's GLSL name is `prefix` and then its own. A field that is itself a block is a GLSL struct, and one that is
    None is left out. A value must not be changed afterwards, because a program is not sent the same object twice.
    """

    prefix: ClassVar[str] = ""

    @cached_property
    def uniforms(self) -> dict[str, Any]:
        """Gives the values by GLSL name. Only `Program.bind` reads this."""
        return dict(self.flattened(self.prefix))

    def flattened(self, prefix: str) -> Iterator[tuple[str, Any]]:
        for name, value in self.field_values().items():
            if isinstance(value, UniformBlock):
                yield from value.flattened(f"{prefix}{name}.")
            elif value is not None:
                yield prefix + name, value
