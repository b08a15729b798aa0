# A diagram that draws itself, and a request that flows through it.
size: 720p
duration: 6
background: "#0b0d12"
layers:
  title: {text: Most requests never reach the origin, size: 68, weight: 600, at: [50%, 15%], enter: {rise: {by: words}}}
  map:
    svg: ../assets/request.svg  # an export of Graphviz, Mermaid or matplotlib works too
    at: [50%, 58%]
    width: 84%
    start: 0.3
    enter: {draw: {by: parts, duration: 0.7, stagger: 0.25}}
    parts:  # by their ids in the file, which `vfxrender inspect` lists
      hit: {color: {keys: {3.3: "#66708a", 3.8: "#3ecf8e"}}}
      miss: &dimmed {opacity: {keys: {3.3: 1, 3.9: 0.35}}}
      origin: *dimmed
  # Each dot travels along one edge of the drawing.
  sent: {ellipse: [20, 20], color: "#8ab4ff", follow: map/request, start: 2.7, end: 3.4, enter: &pop {grow: {duration: 0.15}}, exit: *pop}
  served: {ellipse: [20, 20], color: "#3ecf8e", follow: map/hit, start: 3.6, end: 4.7, enter: *pop, exit: *pop}
