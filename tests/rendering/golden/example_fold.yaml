extends: ../../../scenes/vertex/fold.yaml
size: 256x144
poster: 0.7
variants: {without: {poster: 0}}
