"""Checks what can only be judged once a whole scene has been read."""
