extends: _base.yaml
ground: {y: 0}
camera: {position: [0, 1.2, 4.5], target: [0, 0.8, 0]}
objects:
  boxes:
    mesh: box
    scale: 0.6
    position: [0, 1.4, 0]
    repeat: {grid: [3, 1, 1], spacing: 1.6}
    stagger: 0.2
    physics: {bounce: 0}
variants: {without: {objects.boxes.physics: false}}
