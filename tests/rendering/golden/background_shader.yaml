extends: _box.yaml
background: {shader: _rings.frag}
variants: {without: {background: gray}}
