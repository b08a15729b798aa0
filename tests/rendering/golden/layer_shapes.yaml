extends: _layers.yaml
layers:
  card: {rect: [700, 500], at: [30%, 35%], radius: 120, color: {top: tomato, bottom: navy}, shadow: {opacity: 1}}
  way: {line: [[15%, 85%], [60%, 80%], [85%, 15%]], smooth: true, arrow: end, dash: 120, stroke_width: 50}
variants: {without: {layers.way.smooth: false}}
