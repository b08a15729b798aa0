"""Reads YAML, with its bases, variants and overrides, into a checked scene."""
