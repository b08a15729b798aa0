"""The reader of SVG drawings."""
