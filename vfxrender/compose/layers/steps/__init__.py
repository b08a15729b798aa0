"""Shows the `steps` of a screen: its zoom, and the marks that guide the eye over it."""
