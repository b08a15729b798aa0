"""Makes Skia paths and paints of a drawing, which can then be painted at any size, whole or part by part."""
