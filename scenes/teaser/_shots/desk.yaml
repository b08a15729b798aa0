# What the laptop shows: a scene is typed, rendered and played. Its times are the shot's.
size: 1280x800
background: {top: "#4a55d6", bottom: "#241b66"}
layers:
  editor:
    code: {text: "objects:\n  hero:\n    mesh: knot\n    effects: [black_hole]"}
    title: scene.yaml
    columns: 26
    rows: 5
    at: [44, 44]
    anchor: top_left
    height: 612
    enter: {type: {duration: 1.9}}
  player:
    scene: {size: 420x400, duration: 2.1, background: studio, objects: {hero: {mesh: knot, effects: [black_hole]}}}
    radius: 24
    at: [1684, 44]
    anchor: top_right
    height: 612
    start: 2.9
    enter: {grow: {duration: 0.3}}
  shell:
    terminal:
      - pause: 3.6
      - type: vfxrender render scene.yaml
      - output: "\e[32m━━━━━━━━━━━━━━\e[90m━━━━━━━━━━━━━━━━━━━━━━━━━━━━ 30/90\r"
      - output: "\e[32m━━━━━━━━━━━━━━━━━━━━━━━━━━━━\e[90m━━━━━━━━━━━━━━ 60/90\r"
      - output: "\e[K\e[90mwrote \e[32mscene.mp4\e[90m: 1280x720, 90 frames\r"
    speed: 2.4
    columns: 52
    rows: 2
    at: [50%, 1036]
    anchor: bottom
    width: 1640
