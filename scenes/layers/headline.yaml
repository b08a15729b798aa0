# A headline with one word in colour. It rises word by word, and falls into a black hole.
extends: ../_flat.yaml
layers:
  slide:
    gap: 20
    exit: {black_hole: {duration: 1.3}}  # or fade, dust, dissolve, shatter...
    column:  # its lines stand one above another
      title:
        text: ["Deploys are now ", {text: instant, color: "#3ecf8e"}]  # spans, each with its own style
        size: 132  # in points, which are pixels at 1080p
        weight: 700
        enter: {rise: {by: words, stagger: 0.09, duration: 0.7}}
      note: {text: From push to production in under a second., size: 48, color: "#8b93a7", start: 0.7, enter: fade}
