# Flakes appear all through a box round the view, and drift down through it.
mesh: box
fit: 0.034
material: {unlit: true}
casts_shadow: false
repeat:
  emit: 2200
  stream: true
  units: object
  life: 4
  within: [10, 6.4, 8]
  velocity: {expr: [0.1, "-0.36 - 0.3 * random(0)", 0]}
  spread: 12
  gravity: 0
each:
  position: {expr: ["0.07 * sin((1.2 + 1.4 * random(1)) * t + tau * random(2))", 1, 0]}
  scale: {expr: "0.55 + 1.1 * random(3) ** 3"}
  opacity: {expr: "smoothstep(0, 0.15, age) * smoothstep(0, 0.2, 1 - age)"}
  color: white
