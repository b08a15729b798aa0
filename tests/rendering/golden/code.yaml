extends: _layers.yaml
layers:
  a: {code: {text: "def f(x):\n\treturn 'a' * 2"}, language: python, columns: 18, line_numbers: true}
variants: {without: {layers.a.theme: monokai}}
