"""Runs the command line, for `python -m vfxrender`."""

from vfxrender.cli.main import main

if __name__ == "__main__":
    main()
