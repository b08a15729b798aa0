"""Reads SRT, WebVTT, ASS and Whisper JSON files into cues, and finds the words of a cue and their times."""
