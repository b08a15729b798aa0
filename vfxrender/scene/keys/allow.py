"""Declares `allow`, with which a layer, a caption or an object silences findings of `check --picture`."""

from __future__ import annotations

from vfxrender.values.kinds import Choice, ListOf

FINDING_KINDS = ("cropped", "overlap", "contrast", "small", "unseen", "empty")
ALLOW = ListOf(Choice(*FINDING_KINDS), len(FINDING_KINDS))
ALLOW_DOC = "The kinds of [finding](checking.md) that `check --picture` does not report for it."
