# Bubbles swell all through a box round the view, wobble upward, and pop.
mesh: box
fit: 0.3
material: {unlit: true}
casts_shadow: false
repeat:
  emit: 70
  stream: true
  units: object
  life: 6
  within: [7, 3, 3.5]
  velocity: {expr: [0, "0.3 + 0.25 * random(0)", 0]}
  spread: 15
  gravity: 0
each:
  position: {expr: ["0.1 * sin((0.9 + random(1)) * t + tau * random(2))", -1.3, -0.4]}
  scale:
    expr:
      - "(0.3 + 1.3 * random(3) ** 3) * smoothstep(-0.1, 0.12, age) * (1 + 0.03 * sin(5 * t + i) + 20 * max(age - 0.985, 0))"
      - "(0.3 + 1.3 * random(3) ** 3) * smoothstep(-0.1, 0.12, age) * (1 - 0.03 * sin(5 * t + i) + 20 * max(age - 0.985, 0))"
      - "(0.3 + 1.3 * random(3) ** 3) * smoothstep(-0.1, 0.12, age) * (1 + 20 * max(age - 0.985, 0))"
  opacity: {expr: "smoothstep(0, 0.1, age) * sat((1 - age) / 0.015)"}
  color: white
