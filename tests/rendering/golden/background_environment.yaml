extends: _ball.yaml
background: environment
environment: _field.hdr
camera: {position: [0, 0.3, 3]}
variants: {without: {background: gray}}
