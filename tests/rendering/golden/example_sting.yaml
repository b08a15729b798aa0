extends: ../../../scenes/physics/sting.yaml
size: 192x112
poster: 3.4
variants: {without: {poster: 3.3}}
