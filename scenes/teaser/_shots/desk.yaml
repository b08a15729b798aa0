# A scene is typed and changed, a command renders it, and the windows make room for the clip.
duration: 7
background: {top: "#1b2140", bottom: "#0b0d12"}
layers:
  windows:
    at: {from: [50%, 50%], to: [29%, 50%], start: 3.5, end: 4.1, ease: in_out_cubic}
    gap: 28
    column:
      editor:
        code: {text: "objects:\n  hero:\n    mesh: knot"}
        title: scene.yaml
        width: 900
        columns: 27
        rows: 5
        enter: {type: {duration: 1.6}}
        steps:
          - {at: 1.8, code: {text: "objects:\n  hero:\n    material: gold\n    mesh: knot\n    effects: [twist]"}}
      shell:
        terminal:
          - pause: 4.6
          - type: vfxrender render scene.yaml
          - output: "\e[32m━━━━━━━\e[90m━━━━━━━━━━━━━━━━ 30/90\r"
          - output: "\e[32m━━━━━━━━━━━━━━━\e[90m━━━━━━━━ 60/90\r"
          - output: "\e[K\e[90mwrote \e[32mscene.mp4\r"
        speed: 2
        width: 900
        columns: 31
        rows: 2
  player:
    scene: {background: studio, objects: {hero: {material: gold, mesh: knot, effects: [twist]}}}
    at: [74.4%, 50%]
    width: 780
    height: 856
    radius: 24
    start: 3.95
    enter: {grow: {ease: spring}}
