extends: ../../../scenes/table/welcome.yaml
size: 256x144
variants: {without: {poster: 0}}
