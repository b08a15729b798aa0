"""One scene's outputs: which files there are to be, and making them."""
