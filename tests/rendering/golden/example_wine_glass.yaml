extends: ../../../scenes/physics/wine_glass.yaml
size: 192x112
poster: 0.95  # just after the hit, before collisions magnify the last bits, in which systems differ
variants: {without: {poster: 0}}
