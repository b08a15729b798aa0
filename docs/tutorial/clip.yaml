size: 640x360
shots:
  - logo.yaml
  - extends: title.yaml
    transition: {explode: {duration: 0.8}}
