extends: _picture.yaml
post: [vignette]
variants: {without: {post: []}}
