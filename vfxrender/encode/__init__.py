"""From frames to files. The only package that runs ffmpeg."""
