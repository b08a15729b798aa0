# The end card. It starts empty, because a black hole closes in front of it.
duration: 4
background: {top: "#1b2140", bottom: "#0b0d12"}
layers:
  card:
    gap: 44
    start: 0.95
    enter: {rise: {by: layers, stagger: 0.15, duration: 0.7}}
    column:
      logo: {svg: ../../assets/logo.svg, height: 240}
      name: {text: vfxrender, size: 170, weight: 750}
      line: {text: This video took one command., size: 60, color: "#aab2c8"}
