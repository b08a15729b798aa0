# Bars that grow, count and overtake. Each is a row, so its number rides its end.
extends: ../_flat.yaml
layers:
  title: {text: Builds a day, size: 88, weight: 700, at: [10%, 20%], anchor: left, enter: rise}
  linux:
    <<: &bar {anchor: left, gap: 28, enter: fade}
    at: {keys: {2.6: [10%, 42%], 3.1: [10%, 58%]}, ease: in_out_cubic}
    row:
      name: &name {text: Linux, size: 48, width: 220, align: left}
      bar: {rect: {keys: {0.3: [0, 104], 2: [760, 104], 4: [880, 104]}}, radius: 18, color: "#4f6bff"}
      count: &count {text: "{value:,.0f}", value: {keys: {0.3: 0, 2: 7600, 4: 8800}}, size: 48, weight: 600}
  mac:
    <<: *bar
    background: "#0b0d12"
    padding: 0
    at: {keys: {2.6: [10%, 58%], 3.1: [10%, 42%]}, ease: in_out_cubic}
    row:
      name: {<<: *name, text: macOS}
      bar: {rect: {keys: {0.3: [0, 104], 2: [640, 104], 4: [1120, 104]}}, radius: 18, color: "#3ecf8e"}
      count: {<<: *count, value: {keys: {0.3: 0, 2: 6400, 4: 11200}}}
  windows:
    <<: *bar
    at: [10%, 74%]
    row:
      name: {<<: *name, text: Windows}
      bar: {rect: {keys: {0.3: [0, 104], 2: [380, 104], 4: [520, 104]}}, radius: 18, color: "#8b93a7"}
      count: {<<: *count, value: {keys: {0.3: 0, 2: 3800, 4: 5200}}}
