"""The live preview is a server, the worker that draws for it, and the page in `web/`.

The page holds what the user has changed and the frames that are ready. Each request names the whole state that it is
about, so the server remembers nothing but the files that it watches.
"""
