# A recorded session in a window. The view closes in on its result.
extends: ../_flat.yaml
background: {top: "#5b6cff", bottom: "#2a1f6b"}
layers:
  demo:
    terminal: ../assets/demo.cast
    title: ~/app
    height: 84%
    shadow: true
    enter: rise
    steps:
      - {at: 7.4, zoom: {lines: [10, 16]}}
      - {at: 9.2, zoom: out}
