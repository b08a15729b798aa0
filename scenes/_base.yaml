# What the examples share. Each is a loop, and becomes a clip and a small GIF.
duration: 4
fps: 25
size: 960x540
loop: true
output: ["{name}.mp4", {path: "{name}.gif", size: 480x270}]
