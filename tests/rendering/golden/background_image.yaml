extends: _box.yaml
background: {image: _tiles.png}
variants: {without: {background: gray}}
