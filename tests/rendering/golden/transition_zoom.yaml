extends: _shots.yaml
transition: {zoom: {duration: 0.6}}
variants: {without: {transition: cut}}
