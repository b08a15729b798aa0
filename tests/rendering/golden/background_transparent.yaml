extends: _box.yaml
background: transparent
variants: {without: {background: gray}}
