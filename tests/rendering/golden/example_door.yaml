extends: ../../../scenes/exits/door.yaml
size: 256x144
poster: 1
variants: {without: {poster: 0}}
