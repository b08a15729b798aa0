extends: _layers.yaml
layers:
  a: {image: _tiles.png, frame: browser, title: example.com, theme: dark, width: 90%, height: 90%, fit: cover}
variants: {without: {layers.a.theme: light}}
