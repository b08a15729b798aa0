"""Has the workers of a Dask cluster draw. No disk is shared: what they need is sent, and their files come back."""
