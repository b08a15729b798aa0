"""Turns a scene's layers at one instant into a tree of flat marks."""
