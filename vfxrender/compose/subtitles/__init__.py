"""Turns a scene's subtitles into flat marks, which are painted as layers are."""
