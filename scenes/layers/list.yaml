# A list that builds up. Each line keeps its room, so nothing shifts as the next arrives.
extends: ../_flat.yaml
background: "#f7f8fb"
layers:
  title: {text: New in this release, size: 104, weight: 700, at: [12%, 24%], anchor: left, enter: rise}
  list:
    at: [12%, 38%]
    anchor: top_left
    align: left
    gap: 40
    start: 0.6
    enter: {rise: {by: layers, stagger: 0.5}}
    column:
      one:
        gap: 32
        row:
          mark: &mark
            ellipse: [68, 68]
            color: "#4f6bff"
            layers: {tick: {line: [[29%, 52%], [44%, 67%], [71%, 36%]], stroke_width: 7}}
          words: {text: Type that lies flat and stays sharp, size: 64}
      two: {gap: 32, row: {mark: *mark, words: {text: Diagrams that draw themselves, size: 64}}}
      three: {gap: 32, row: {mark: *mark, words: {text: Any scene as a layer or a card, size: 64}}}
