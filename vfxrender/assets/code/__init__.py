"""Colours code, sets it on a grid, and finds what two versions of it share."""
