# What the examples with layers share. Each lasts as long as it needs, and becomes a clip and a GIF from one render.
duration: auto
size: 720p
background: "#0b0d12"
output: ["{name}.mp4", {path: "{name}.gif", size: 640x360, fps: 25}]
