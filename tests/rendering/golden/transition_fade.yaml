extends: _shots.yaml
transition: {fade: {duration: 0.6}}
variants: {without: {transition: cut}}
