"""Defines the commands, one to a file. This is the only code that prints or exits."""
