"""The typed, immutable records that describe one instant. Evaluation makes them, and passes draw them."""
