extends: ../../../scenes/terminal/folding.yaml
size: 256x144
poster: 4.2
variants: {without: {objects.laptop.mesh.start: 5}}
