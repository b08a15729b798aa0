extends: _base.yaml
background: black
poster: 60%
objects:
  party: {particles: confetti, fit: 0.2}
  air: {particles: {preset: bubbles, count: 20}, fit: 0.8}
variants: {without: {objects.air.visible: false}}
