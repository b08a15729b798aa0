extends: ../../../scenes/physics/wine_glass.yaml
size: 192x112
poster: 1.2
variants: {without: {poster: 0}}
