"""Located YAML, and the kinds of value that scenes and effect headers are made of."""
