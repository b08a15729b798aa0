# A release video for a command-line tool: a headline, a terminal, a change of code, a walkthrough and a last card.
extends: ../_flat.yaml
background: {top: "#7c8cff", bottom: "#3a2d8f"}
transition: {push: {duration: 0.6}}  # between all the shots, unless one has its own
shots:  # each is a scene with its own clock, and lasts as long as it needs
  - layers:
      name: {text: Shipyard 2.0, size: 180, weight: 700, at: [50%, 44%], enter: {rise: {by: words}}}
      claim: {text: Deploys now take a second., size: 64, at: [50%, 61%], start: 0.4, enter: rise}
  - layers:
      shell:
        terminal:  # it is acted, and nothing is run
          - type: ship deploy
          - output: "\e[32m✓\e[0m Built 12 pages, 11 from the cache"
          - pause: 0.4
          - output: "\e[32m✓\e[0m Live at \e[36mshipyard.example\e[0m in 1.2 s"
        width: 80%
        shadow: true
        steps: [{at: 2.8, highlight: {find: in 1.2 s}, label: It used to take 40}]
  - layers:
      config:
        code: before.js
        title: ship.config.js
        width: 80%
        shadow: true
        steps:
          - {at: 1.4, code: after.js, duration: 1}  # what stays glides to its new place
          - {at: 2.7, highlight: {lines: 4}, label: One new line}
  - ../walkthrough/walkthrough.yaml  # a shot may be a file
  - layers:
      install: {text: ship upgrade, font: mono, size: 96, background: "#14161b", start: 0.4, enter: {type: {duration: 1}}}
