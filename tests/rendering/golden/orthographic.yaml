extends: _box.yaml
camera: {projection: orthographic, height: 2}
variants: {without: {camera.height: 2.4}}
