# A heavy ball goes through a wall of boxes. Time slows for the blow.
extends: ../_base.yaml
loop: false
duration: 5
time: {keys: {0: 0, 0.7: 0.7, 2.5: 1.05, 5: 3.55}}
ground: {y: 0}
camera: {position: [-6.8, 2.3, -6], target: [0, 1.05, -1], fov: 33, orbit: {from: 14, to: -6}}
objects:
  wall:
    mesh: {box: [0.5, 0.3, 0.3], radius: 0.015}
    position: [0, 1.35, 0]
    repeat: {grid: [8, 9, 1], spacing: [0.505, 0.3, 0]}
    each:
      position: [{expr: "0.19 * (floor(i / 8) % 2 - 0.5)"}, 0, 0]
      color: {cycle: ["#4f6bff", "#7d92ff", "#4560f0"]}
    physics: {bounce: 0.1}
  ball: {mesh: sphere, scale: 1.2, position: [0.1, 0.8, 8.5], material: gold, physics: {velocity: [0, 3.9, -12], mass: 1.5}}
