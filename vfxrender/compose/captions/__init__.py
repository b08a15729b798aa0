"""Turns a scene's captions and labels into flat marks, which are painted as layers are."""
