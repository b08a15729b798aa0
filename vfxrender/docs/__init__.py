"""Clips in documentation: a MkDocs plug-in and a Sphinx extension, both on the batch cache."""
