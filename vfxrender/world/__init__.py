"""Says what there is at one instant. It knows nothing of how that is drawn."""
