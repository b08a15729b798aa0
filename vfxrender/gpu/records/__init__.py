"""These typed, immutable records describe one instant. Evaluation makes them, and passes draw them."""
