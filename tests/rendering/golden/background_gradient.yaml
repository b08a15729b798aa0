extends: _box.yaml
background: {top: "#ff7a59", bottom: "#1c2a63"}
variants: {without: {background: gray}}
