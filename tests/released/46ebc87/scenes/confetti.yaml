# Confetti bursts from behind three words, slows in the air, and flutters down.
extends: _base.yaml
loop: false
poster: 30%
motion_blur: 0.35
background: {top: "#fff6e9", bottom: "#ffe2d1"}
ground: false
shadows: false
camera: {position: [0, 0.1, 8], target: [0, 0, 0]}
objects:
  words: {mesh: {text: We did it}, material: {color: "#2b2f77"}, split: words, stagger: 0.1, effects: [{pop: {shown: {from: 0, to: 1, end: 1}}}]}
  confetti:
    mesh: {plane: [0.17, 0.1]}
    material: {unlit: true}
    repeat: {scatter: 900, within: 0.3}
    stagger: {total: 0.25}
    each:
      position:
        expr:
          - "7 * sqrt(random(0)) * cos(tau * random(1)) * (1 - exp(-4 * t)) + 0.5 * noise(1.5 * t, i) * t - 0.25 * t"
          - "(2.2 + 4.2 * sqrt(random(0)) * sin(tau * random(1))) * (1 - exp(-4 * t)) - (0.6 + 0.5 * random(2)) * t ** 1.6"
          - "(6 * random(3) - 4.5) * (1 - exp(-4 * t)) - 0.4"
      rotation: {expr: ["(200 + 500 * random(4)) * t", "360 * random(5)", "(600 * random(6) - 300) * t"]}
      scale: {expr: "sat(8 * t)"}
      color: {expr: ["1 - 0.85 * floor(i % 4 / 2)", "0.3 + 0.48 * (i % 2)", "0.45 - 0.4 * (i % 2) + 0.55 * floor(i % 4 / 2)"]}
