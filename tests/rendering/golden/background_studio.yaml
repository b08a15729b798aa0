extends: _box.yaml
background: studio
variants: {without: {background: gray}}
