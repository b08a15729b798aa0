extends: _layers.yaml
layers:
  a: {text: Gone, size: 500, background: navy, exit: {black_hole: {duration: 1}}}
variants: {without: {layers.a.exit: fade}}
