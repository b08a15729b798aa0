"""Defines what a checked, frozen scene is: its keys, and the kinds of clip that they make."""
