"""The reader of glTF 2.0 models. `model.read` is its entry point."""
