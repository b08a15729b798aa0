"""Draws a scene small, and finds the faults that a person would see at once. `search.findings_in` is the way in."""
