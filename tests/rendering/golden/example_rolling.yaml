extends: ../../../scenes/tessellation/rolling.yaml
size: 256x144
poster: 2
variants: {without: {poster: 0}}
