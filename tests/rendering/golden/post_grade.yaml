extends: _picture.yaml
post: [{grade: {saturation: 0.4, contrast: 1.3}}]
variants: {without: {post: []}}
