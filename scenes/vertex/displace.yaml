# Moving noise kneads a drop of metal.
extends: ../_base.yaml
background: {top: "#f7c6d9", bottom: "#fdeee4"}
objects:
  drop:
    mesh: sphere
    material: {color: "#c9b8ff", metallic: 1, roughness: 0.16}
    effects:
      - displace: {height: 0.26, feature_size: 0.36}
