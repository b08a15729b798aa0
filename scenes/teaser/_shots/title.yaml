# Two lines of type, which rise word by word.
duration: 4
background: {top: "#5b76ff", bottom: "#3a2fc4"}
layers:
  words:
    gap: 0
    scale: {from: 0.96, to: 1.02}
    column:
      first: {text: YAML in., size: 190, weight: 750, start: 0.45, enter: {rise: {by: words, stagger: 0.25}}}
      second: {text: Video out., size: 190, weight: 750, color: "#ffd27a", start: 1, enter: {rise: {by: words, stagger: 0.25}}}
