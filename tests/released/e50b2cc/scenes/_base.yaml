# What the examples share. Each is a loop, and becomes a clip and a GIF from one render.
duration: 4
fps: 25
size: 640x360
loop: true
output: ["{name}.mp4", "{name}.gif"]
