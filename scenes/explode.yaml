# A golden ampersand shatters, and gathers itself again.
extends: _base.yaml
poster: 17%
background: {top: "#0c1f24", bottom: "#1f4d52"}
camera: {zoom: 1.2}
objects:
  sign:
    mesh: {text: "&", depth: 0.25}
    material: {color: "#ffcf7d", metallic: 1, roughness: 0.32}
    effects: [explode]
