"""Declares, reads and lays out the pieces that `repeat` and `split` make of an object."""
