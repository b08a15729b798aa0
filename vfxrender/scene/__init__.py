"""Reads YAML into a checked, frozen scene, and evaluates a scene's keys at any one time."""
