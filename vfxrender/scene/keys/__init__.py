"""Declares the keys of a scene, each once for the parser, the schema and the reference."""
