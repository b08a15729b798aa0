extends: _box.yaml
post: [{outline: {width: 0.04}}]
variants: {without: {post: []}}
