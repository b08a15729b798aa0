"""Reads terminal recordings, acts sessions, and plays both through a terminal emulator."""
