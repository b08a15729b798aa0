extends: _picture.yaml
post: [{pixelate: {size: 0.2}}]
variants: {without: {post: []}}
