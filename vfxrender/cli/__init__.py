"""The commands, one to a file. The only code that prints or exits."""
