extends: ../../../scenes/physics/wall.yaml
size: 192x112
poster: 0.7
variants: {without: {poster: 0}}
