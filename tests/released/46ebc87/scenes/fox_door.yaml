# A fox gallops in, and leaves through a portal in mid-stride. It starts and ends empty, so it repeats without `loop`.
extends: _base.yaml
duration: 3
loop: false
poster: 58%
lights: night
exposure: 1.1
bloom: 0.6
camera: {position: [-1.25, 0.95, 3.5], target: [0.15, 0.58, 0]}
objects:
  fox:
    mesh: assets/fox.glb
    animation: {clip: Run, speed: 0.7}
    position: {expr: ["-2.75 + 1.68 * t", 0, 0]}   # at the pace of its paws
    heading: path
    effects:
      - door:
          direction: [1, 0, 0]
          top: 1.1
          bottom: -0.4
          center: [0, 0.62, 0]
          radius: 0.72
          progress: {keys: {16%: 0, 34%: 0.05, 54%: 0.1, 78%: 0.55, 85%: 0.95, 98%: 1}}
