# A golden ring shatters, and gathers itself again.
extends: ../_base.yaml
poster: 17%
background: {top: "#0c1f24", bottom: "#1f4d52"}
camera: {zoom: 1.12}
objects:
  ring:
    mesh: torus
    rotation: [70, 0, 18]
    material: {color: "#ffcf7d", back_color: "#ff5a3c", metallic: 0.7, roughness: 0.35}
    effects: [explode]
