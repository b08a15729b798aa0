# Stands in for a screen recording of a web app. Rendering this file writes app.mp4, which the walkthrough plays.
size: 1728x1080
duration: 9
background: "#f4f6fb"
output: {path: app.mp4, crf: 27}
layers:
  side: {rect: [320, 1080], anchor: top_left, at: [0, 0], color: "#1b2140"}
  brand: {text: Shipyard, size: 40, weight: 700, color: white, anchor: left, at: [48, 84]}
  chosen: {rect: [272, 68], radius: 14, color: "#4f6bff", at: [160, {from: 200, to: 284, start: 4.05, end: 4.25}]}
  menu: {text: "Overview\nDeploys\nDomains\nSettings", size: 30, line_spacing: 2.8, color: "#e4e8fa", anchor: top_left, at: [48, 158]}
  token: {text: "Token  sy_4f9c21d07be3", font: mono, size: 26, color: "#6a7391", background: white, anchor: right, at: [1672, 84]}
  overview:
    end: 4.05
    layers:
      title: &title {text: Overview, size: 56, weight: 700, color: "#1b2140", anchor: left, at: [376, 84]}
      deploys: &card
        {rect: [412, 230], radius: 20, color: white, stroke: "#dde2f0", stroke_width: 2, anchor: top_left, at: [376, 166], layers: {
          name: &name {text: Deploys, size: 30, color: "#6a7391", anchor: left, at: [32, 52]},
          figure: &figure {text: "1,284", size: 96, weight: 600, color: "#4f6bff", anchor: left, at: [32, 148]}}}
      cached: {<<: *card, at: [818, 166], layers: {name: {<<: *name, text: Cached}, figure: {<<: *figure, text: 96%, color: "#12b886"}}}
      build: {<<: *card, at: [1260, 166], layers: {name: {<<: *name, text: Build time}, figure: {<<: *figure, text: 1.2 s, color: "#1b2140"}}}
      chart:
        <<: *card
        rect: [1296, 598]
        at: [376, 426]
        layers:
          name: {<<: *name, text: Deploys a day}
          curve:
            line: [[48, 520], [200, 470], [350, 490], [500, 380], [650, 410], [800, 300], [950, 320], [1100, 190], [1248, 130]]
            smooth: true
            color: "#4f6bff"
            stroke_width: 8
  deploys:
    start: 4.05
    layers:
      title: {<<: *title, text: Deploys}
      table:
        <<: *card
        rect: [1296, 858]
        layers:
          names: &column
            text: "Add dark mode\nFix the pricing table\nCache the fonts\nUpdate the docs\nShrink the images\nTranslate the footer\nAdd a changelog"
            size: 34
            line_spacing: 3.4
            color: "#1b2140"
            anchor: left
            at: [48, 50%]
          times: {<<: *column, text: "1.2 s\n0.9 s\n1.4 s\n0.8 s\n1.1 s\n1.0 s\n0.9 s", color: "#6a7391", at: [820, 50%]}
          states: {<<: *column, text: "Live\nReady\nReady\nReady\nReady\nReady\nReady", color: "#12b886", weight: 600, at: [1100, 50%]}
  done: {text: Rolled back, size: 40, weight: 600, color: white, background: "#12b886", at: [50%, 535], start: 8.2, enter: grow}
  search:
    start: 5.9
    end: 8.2
    exit: {fade: {duration: 0.2}}
    enter: {fade: {duration: 0.2}}
    layers:
      shade: {rect: [100%, 100%], color: "#1b2140", opacity: 0.3}
      palette:
        rect: [820, 250]
        at: [50%, 380]
        radius: 24
        color: white
        shadow: true
        layers:
          typed: {text: roll back, size: 40, color: "#1b2140", anchor: left, at: [44, 66], start: 0.3, enter: {type: {duration: 0.6}}}
          match: {rect: [780, 92], radius: 14, color: "#e8ecff", at: [50%, 184], start: 0.9, layers: {
            name: {<<: *name, text: Roll back to the last deploy, size: 34, color: "#3049d6", at: [24, 50%]}}}
