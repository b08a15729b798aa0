extends: _base.yaml
size: 192x128
background: "#dde2ee"
