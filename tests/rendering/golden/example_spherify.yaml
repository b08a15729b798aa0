extends: ../../../scenes/vertex/spherify.yaml
size: 256x144
poster: 1.4
variants: {without: {poster: 0}}
