"""Puts frames together from those of other sources: shots, transitions, panes and layers."""
