"""Parses YAML with its positions, and defines the kinds of value that scenes and effect headers are made of."""
