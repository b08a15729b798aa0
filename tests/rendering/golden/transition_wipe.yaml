extends: _shots.yaml
transition: {wipe: {duration: 0.6}}
variants: {without: {transition: cut}}
