extends: ../../../scenes/physics/hill.yaml
size: 192x112
poster: 0.6
variants: {without: {poster: 0}}
