"""Other processes and threads: the worker pool that `render --jobs` and `batch` share, and how children end."""
