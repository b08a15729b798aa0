extends: _shots.yaml
transition: {fold: {duration: 0.6}}
variants: {without: {transition: cut}}
