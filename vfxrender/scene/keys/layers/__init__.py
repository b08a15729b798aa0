"""Declares the keys of layers, which lie flat on the picture. Each kind of content has a file of its own."""
