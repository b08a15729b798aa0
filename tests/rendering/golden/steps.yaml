extends: _layers.yaml
layers:
  a:
    image: _tiles.png
    width: 100%
    height: 100%
    fit: cover
    steps: [{zoom: [0, 0, 24, 24], highlight: [4, 4, 8, 6], label: Here, keys: Ctrl+K, duration: 0}, {hide: [16, 4, 6, 4]}]
variants: {without: {layers.a.steps: []}}
