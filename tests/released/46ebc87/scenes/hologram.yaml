# A hologram turns above its projector, and the signal breaks up now and then.
extends: _base.yaml
background: {top: "#02050c", bottom: "#0a1a30"}
bloom: true
ground: false
shadows: false
camera: {elevation: 12, zoom: 1.08}
objects:
  hero:
    mesh: knot
    position: [0, 0.75, 0]
    rotation: [0, {from: 0, to: 360}, 0]
    effects: [hologram]
  projector: {mesh: cylinder, scale: [1.2, 0.07, 1.2], material: {color: "#1a2536", metallic: 1, roughness: 0.35}}
  lamps:
    mesh: box
    position: [0, 0.04, 0]
    material: {color: "#14b4ff", emissive: "#14b4ff", emissive_strength: 3}
    repeat: {ring: 48, radius: 0.5}
    stagger: {total: 3.9}
    each: {rotation: [0, {expr: "360 * i / n"}, 0], scale: [0.025, {expr: "0.01 + 0.1 * sin(2 * tau * phase) ** 8"}, 0.06]}
post:
  - glitch: {bursts: 0.5, strength: 0.45}
