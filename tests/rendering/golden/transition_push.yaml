extends: _shots.yaml
transition: {push: {duration: 0.6}}
variants: {without: {transition: cut}}
