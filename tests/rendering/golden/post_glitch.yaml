extends: _picture.yaml
post: [{glitch: {strength: 1}}]
variants: {without: {post: []}}
