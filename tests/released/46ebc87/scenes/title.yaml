# A title arrives letter by letter, and its second line word by word.
extends: _base.yaml
loop: false
duration: 3
poster: 100%
background: {top: "#1b1f4b", bottom: "#4b2f8f"}
ground: false
camera: {view: front, elevation: 8, zoom: 0.9, orbit: {from: -12, to: 0, ease: out_cubic}}
objects:
  title:
    mesh: {text: Hello there, depth: 0.16}
    position: [0, 0.75, 0]
    material: {roughness: 0.25}
    split: letters
    stagger: 0.07
    each: {color: {expr: [1, "0.8 - 0.5 * i / n", "0.25 + 0.3 * i / n"]}}
    effects: [pop]
  line:
    mesh: {text: and one word at a time, depth: 0.1}
    scale: 0.4
    material: {color: white}
    split: words
    stagger: 0.12
    effects: [{reveal: {shown: {from: 0, to: 1, start: 1.2, end: 1.6}, color: "#ffc94a"}}]
