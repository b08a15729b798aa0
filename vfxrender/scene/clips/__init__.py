"""Defines the kinds of scene: a stage, a sequence of shots and a grid of panes."""
