"""This is the one place where the version is written."""

__version__ = "0.3.0"
