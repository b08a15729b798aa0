"""From YAML to a checked, frozen scene, and from a scene to its values at one time."""
