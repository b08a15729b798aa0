"""Writes the manual's reference pages, and the batch's list of keys, from the declarations of scenes and effects."""

from pathlib import Path

from vfxrender.batch.discovery import SCENE_KEYS_FILE
from vfxrender.effects.effect import builtin, builtin_names
from vfxrender.reference import effect_index, effect_page, scene_reference
from vfxrender.scene.clips.top_level import KEYS, READ_EARLIER

DOCS = Path(__file__).parent.parent / "docs"


def pages() -> dict[Path, str]:
    effects = {DOCS / "effects" / f"{name}.md": effect_page(builtin(name)) for name in builtin_names()}
    keys = {SCENE_KEYS_FILE: "".join(f"{word}\n" for word in sorted({*KEYS, *READ_EARLIER}))}
    return (
        {DOCS / "scene-reference.md": scene_reference(), DOCS / "effects" / "index.md": effect_index()} | effects | keys
    )


if __name__ == "__main__":
    for path, text in pages().items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="\n")
