extends: ../../../scenes/product/exploded_view.yaml
size: 256x144
poster: 1.6
variants: {without: {poster: 0}}
