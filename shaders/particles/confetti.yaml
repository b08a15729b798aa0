# A burst from behind the subject, which the air stops at once, and which then flutters down.
# In every preset the camera's view is 3 high, with its middle at the origin and the camera toward +z.
mesh: {plane: [1, 0.6]}
fit: 0.085
material: {unlit: true}
casts_shadow: false
repeat:
  emit: 700
  units: object
  over: 0.12
  life: 4.5
  within: [0.4, 0.1, 0.2]
  velocity: {expr: ["9.5 * sqrt(random(0)) * cos(tau * random(1))", "4.2 + 6 * sqrt(random(0)) * sin(tau * random(1))", -0.6]}
  spread: 22
  drag: {expr: "2.4 + 1.4 * random(3)"}
  gravity: [0, -2.5, 0]
each:
  position:
    expr:
      - "0.1 * sat(t) * sin((3 + 3 * random(4)) * t + tau * random(5))"
      - "-0.25"
      - "-0.45 + 0.08 * sat(t) * cos((3 + 3 * random(4)) * t + tau * random(5))"
  rotation: {expr: ["(260 + 420 * random(6)) * t + 360 * random(7)", "360 * random(8)", "(500 * random(9) - 250) * t"]}
  scale: {expr: "(0.7 + 0.5 * random(10)) * sat(12 * t) * sat(8 - 8 * age)"}
  color: {cycle: ["#ff4d6d", "#ffc53d", "#2ec4b6", "#4f6bff", "#ff8a3d", "#b55cff"]}
