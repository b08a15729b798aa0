extends: _picture.yaml
post: [{blur: {radius: 0.1}}]
variants: {without: {post: []}}
