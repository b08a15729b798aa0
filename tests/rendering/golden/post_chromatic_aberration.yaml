extends: _picture.yaml
post: [{chromatic_aberration: {amount: 0.1}}]
variants: {without: {post: []}}
