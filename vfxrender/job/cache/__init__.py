"""Keeps finished segments on the disk, so that what has not changed is not drawn again."""
