"""Puts clips in documentation, through a MkDocs plug-in and a Sphinx extension that both use the batch cache."""
