size: 48x32
output: "{name}.png"
extends: vfxrender:github
shots: [{objects: {box: {mesh: box, effects: [pop]}}}, {post: [vignette]}]
