# The picture effects that no example uses.
duration: 1
background: {image: assets/dashboard.png}
columns: 4
panes:
  - post: [{blur: {radius: 0.2}}]
  - post: [{chromatic_aberration: {amount: 0.2}}]
  - post: [{grade: {saturation: 0}}]
  - post: [{grain: {size: 0.3, strength: 1}}]
  - {post: [{outline: {width: 0.05}}], objects: {box: {mesh: box}}}
  - post: [{pixelate: {size: 0.3}}]
  - post: [{vignette: {strength: 1}}]
