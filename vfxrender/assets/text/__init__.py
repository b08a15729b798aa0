"""Reads fonts, and sets text in them as outlines or as pixels."""
