"""Fonts, and text set in them as outlines or as pixels."""
