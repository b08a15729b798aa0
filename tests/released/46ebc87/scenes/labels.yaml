# The gearbox comes apart, and labels follow its parts. They find their own places.
extends: exploded_view.yaml
duration: 6
camera: {zoom: 0.9}
objects:
  gearbox:
    rotation: {keys: {0%: [0, -75, 0], 50%: [0, -20, 0], 100%: [0, -75, 0]}, ease: in_out_sine}
captions:
  - &label {text: Lock nut, points_at: gearbox/nut, start: 14%, end: 84%, size: 0.042}
  - {<<: *label, text: Cover, points_at: gearbox/cover, start: 16%}
  - {<<: *label, text: Carrier, points_at: gearbox/carrier, start: 18%}
  - {<<: *label, text: Sun gear, points_at: gearbox/sun, start: 20%}
  - {<<: *label, text: Planet gear, points_at: gearbox/planet0, start: 22%}
  - {<<: *label, text: Bearing, points_at: gearbox/bearing, start: 24%}
  - {<<: *label, text: Housing, points_at: gearbox/base, start: 26%}
