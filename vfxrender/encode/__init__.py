"""Encodes frames and sound into files of each output format, and decodes them again for comparison."""
