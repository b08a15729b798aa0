# A fox runs through a windy meadow at sunset, and the camera runs with it.
duration: 4.5
background: sky
lights: sunset
ground: false
fog: {start: 8, end: 110}
camera:
  aspect: "1:1"
  target: aim
  offset: [0, 0.3, 3.7]
  orbit: {from: 65, to: 32, ease: in_out_sine}
objects:
  runner:
    position: {from: [-6, 0, 0], to: [6, 0, 0]}
    heading: path
    rest_on: hills
  fox: {mesh: ../../assets/fox.glb, parent: runner, scale: 1.25, animation: {clip: Run, speed: 0.9}}
  aim: {parent: runner, position: [0, 0.95, 0]}
  hills:
    mesh: plane
    scale: 220
    tessellation: {level: 32, min_level: 6, near: 12, far: 60}
    effects:
      - displace: {height: 2.4, feature_size: 16, speed: 0}
      - grass: {density: 380, height: 0.27, wind: 0.75, colliders: [fox], near: 5, far: 40}
layers:
  claim: {text: No GPU needed., size: 110, weight: 750, color: "#1b1f4b", at: [50%, 15%], start: 1, enter: {rise: {by: words}}}
