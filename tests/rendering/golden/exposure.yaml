extends: _ball.yaml
exposure: 1.5
variants: {without: {exposure: 0}}
