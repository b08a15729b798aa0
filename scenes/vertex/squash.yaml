# A word is pressed, and springs back.
extends: ../_base.yaml
duration: 3
background: {top: "#ffb938", bottom: "#ffdf8a"}
camera: {orbit: -10, zoom: 1.12}
objects:
  word:
    mesh: {text: BOING, depth: 0.45}
    material: {color: "#e5245e", roughness: 0.2}
    effects:
      - squash:
          bulge: 0.3
          progress:
            keys:
              - {at: 10%, value: 0}
              - {at: 42%, value: 0.8, ease: in_out_cubic}
              - {at: 52%, value: 0.8}
              - {at: 92%, value: 0, ease: out_bounce}
