"""Runs other processes and threads: the one pool of workers, ffmpeg, and the means by which children end."""
