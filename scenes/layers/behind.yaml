# A big word behind a turning product.
extends: ../_flat.yaml
duration: 5
loop: true
background: {top: "#f7f8fb", bottom: "#d9dce4"}
camera: {position: [0, 2.6, 8], target: [0, 0.4, 0], fov: 22}
objects:
  product:
    mesh: ../assets/gearbox.obj
    scale: 2
    rotation: {from: [0, 0, 0], to: [0, 360, 0]}
layers:
  word: {text: TORQUE, size: 420, weight: 850, width: 92%, at: [50%, 44%], color: "#c3c9d8", behind: true,
         allow: [contrast]}
  note: {text: Planetary drive, size: 40, weight: 550, at: [50%, 16%]}
