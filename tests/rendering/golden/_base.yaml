# What the golden scenes share. Sides are multiples of 8, since blocks of that size are compared. Scenes that use the same
# kinds of light and material share compiled shaders, which are most of the test's time.
size: 96x64
duration: 1
fps: 10
