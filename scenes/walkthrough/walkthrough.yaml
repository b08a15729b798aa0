# A screen recording becomes a walkthrough. Places are the recording's own pixels, and its token is never shown.
extends: ../_flat.yaml
background: {top: "#7c8cff", bottom: "#3a2d8f"}
layers:
  app:
    video: app.mp4  # your recording, or `image:` and a screenshot
    frame: browser
    title: shipyard.example
    shadow: true
    steps:
      - {hide: [1420, 68, 236, 32]}  # a region is [x, y, width, height]
      - {at: 0.6, zoom: [818, 166, 854, 230]}  # `at` is in seconds
      - {at: 1.1, highlight: [818, 166, 412, 230], label: Most builds are cached}
      - {at: 2.2, highlight: [1260, 166, 412, 230], label: So they take a second}
      - {at: 3.3, zoom: out}
      - {at: 4, click: [210, 284]}  # a point is [x, y]
      - {at: 5.5, keys: Ctrl+K, until: 6.8}
      - {at: 6.3, zoom: [454, 255, 820, 250]}
      - {at: 7.8, click: [960, 444]}
      - {at: 8.3, zoom: out}
