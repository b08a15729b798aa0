extends: _box.yaml
size: 192x128
background: "#506080"
captions: {text: Box, points_at: box, size: 0.16}
objects:
  box: {scale: 0.5}
variants: {without: {captions: []}}
