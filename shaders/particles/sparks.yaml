# A fountain of streaks, which cool as they fall.
mesh: box
fit: 0.016
material: {unlit: true}
casts_shadow: false
repeat:
  emit: 800
  stream: true
  units: object
  life: 1.3
  within: 0.03
  velocity: {expr: [0, "1.2 + 4.4 * random(0) ** 0.7", 0]}
  spread: {expr: "25 + 85 * random(1)"}
  drag: 1.5
  gravity: [0, -3.4, 0]
  streak: 0.045
each:
  scale: {expr: "(0.5 + 0.7 * random(2)) * sqrt(sat(2.5 - 2.5 * age / (0.45 + 0.55 * random(3))))"}
  color: {cycle: ["#ffa414", "#ffc21f", "#ff8410"]}
