"""Writes the manual's reference pages from the declarations of scenes and effects."""

from pathlib import Path

from vfxrender.effects.effect import builtin, builtin_names
from vfxrender.reference import effect_index, effect_page, scene_reference

DOCS = Path(__file__).parent.parent / "docs"


def pages() -> dict[Path, str]:
    effects = {DOCS / "effects" / f"{name}.md": effect_page(builtin(name)) for name in builtin_names()}
    return {DOCS / "scene-reference.md": scene_reference(), DOCS / "effects" / "index.md": effect_index()} | effects


if __name__ == "__main__":
    for path, text in pages().items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="\n")
