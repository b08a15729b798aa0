extends: _layers.yaml
layers:
  a: {text: ["Flat, ", {text: sharp, color: "#e0442e", weight: 800}, " type"], size: 330}
variants: {without: {layers.a.font: roboto}}
