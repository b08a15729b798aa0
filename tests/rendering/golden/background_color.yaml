extends: _box.yaml
background: "#20a070"
variants: {without: {background: gray}}
