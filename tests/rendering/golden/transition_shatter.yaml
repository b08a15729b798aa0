extends: _shots.yaml
transition: {shatter: {duration: 0.6, shards: 10}}
variants: {without: {transition: cut}}
