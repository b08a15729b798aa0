# Confetti bursts from behind three words, slows in the air, and flutters down.
extends: ../_base.yaml
loop: false
duration: 5
poster: 25%
background: {top: "#fff6e9", bottom: "#ffe2d1"}
ground: false
shadows: false
camera: {view: front, margin: 0.22, elevation: 4}
objects:
  words: {mesh: {text: We did it}, material: {color: "#2b2f77"}, split: words, stagger: 0.1, effects: [{pop: {shown: {from: 0, to: 1, end: 1}}}]}
  party: {particles: {preset: confetti, start: 0.3}}
