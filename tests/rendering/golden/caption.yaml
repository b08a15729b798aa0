extends: _picture.yaml
size: 192x128
captions: {text: Hello there, size: 0.2}
variants: {without: {captions.text: Hello}}
