"""Lists the forms that a mapping can take, without importing those that a scene does not use."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from vfxrender.values.records import Record

Form = Record[Any] | tuple[str, str]
"""A form is a record, or the `module:Class` of its keys with its title."""


class Forms(Mapping[str, Record[Any]]):
    """Gives the record of each form by its word. A form's module is imported when its record is first asked for."""

    def __init__(self, forms: dict[str, Form]) -> None:
        self.declared = forms

    def __getitem__(self, word: str) -> Record[Any]:
        if isinstance(form := self.declared[word], tuple):
            from pkgutil import resolve_name

            form = self.declared[word] = Record(resolve_name(form[0]), form[1])
        return form

    def __contains__(self, word: object) -> bool:
        return word in self.declared

    def __iter__(self) -> Iterator[str]:
        return iter(self.declared)

    def __len__(self) -> int:
        return len(self.declared)
