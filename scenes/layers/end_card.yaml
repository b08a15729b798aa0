# An end card. Points and percentages suit both shapes, so its variants differ only in size.
extends: ../_flat.yaml
background: {top: "#1b2140", bottom: "#0b0d12"}
output: "{name}.mp4"
variants: {wide: {size: 1280x720}, tall: {size: 720x1280}}
layers:
  card:
    gap: 44
    enter: {rise: {by: layers, stagger: 0.18, duration: 0.7}}
    column:
      logo: {svg: ../assets/logo.svg, height: 220}
      name: {text: vfxrender, size: 148, weight: 750}
      line: {text: A few lines of YAML give a finished clip., size: 52, color: "#aab2c8"}
      command: {text: vfxrender render scene.yaml, font: mono, size: 44, background: "#ffffff1a", padding: [40, 22]}
