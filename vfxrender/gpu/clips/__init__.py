"""Draws clips that are made of other scenes: shots with their transitions, and panes."""
