# A jelly is pressed, and springs back.
extends: _base.yaml
duration: 3
background: {top: "#ffb938", bottom: "#ffdf8a"}
objects:
  jelly:
    mesh: sphere
    material: {color: "#e5245e", roughness: 0.2}
    effects:
      - squash:
          bulge: 0.75
          progress:
            keys:
              - {at: 10%, value: 0}
              - {at: 42%, value: 0.72, ease: in_out_cubic}
              - {at: 52%, value: 0.72}
              - {at: 92%, value: 0, ease: out_bounce}
