"""Simulates bodies and shards once for a whole clip, at a fixed step, so that any frame can be drawn alone."""
