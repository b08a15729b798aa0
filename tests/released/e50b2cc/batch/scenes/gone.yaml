size: 32x32
duration: 0.2
output: "{name}.png"
objects: {box: {mesh: box}}
