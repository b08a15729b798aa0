extends: _box.yaml
background: sky
camera: {position: [1.6, 0.4, 4]}
variants: {without: {background: gray}}
