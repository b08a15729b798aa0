extends: _picture.yaml
post: [{grain: {size: 0.15, strength: 1}}]
variants: {without: {post: []}}
