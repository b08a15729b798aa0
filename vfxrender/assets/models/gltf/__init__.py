"""Reads glTF 2.0 models. `model.read` is the entry point."""
