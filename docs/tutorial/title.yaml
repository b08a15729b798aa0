size: 640x360
background: {top: "#0b0d1a", bottom: "#2a2f5e"}
layers:
  title:
    text: ["Hello ", {text: world, color: "#ffb02e"}]
    size: 200
    weight: bold
    start: 0.4
    enter: {rise: {by: words, stagger: 0.2}}
  note: {text: Version 1.0 is out, at: [50%, 68%], start: 1.2, enter: fade}
