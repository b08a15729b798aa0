# Thirty welcome clips, one for each row of places.csv. Columns set the words, the colour and the pin on the globe.
# vfxrender sheet scenes/table/welcome.yaml -o sheet.png
# vfxrender batch scenes/table --out-dir out --gallery
table: places.csv
vars: {accent: "#3ecf8e", size: 210}  # for the rows that leave these cells empty
size: 720p
duration: 4
poster: 3
background: "#0b0d12"
layers:
  tint: {rect: [100%, 100%], color: {top: $accent, bottom: "#0b0d12"}, opacity: 0.2}
  globe:
    at: [1560, 300]
    width: 440
    height: 440
    enter: {grow: {duration: 0.9}}
    layers:
      sea: {ellipse: [440, 440], color: {top: $accent, bottom: "#0b0d12"}, opacity: 0.35}
      grid:
        opacity: 0.5
        layers:
          rim: &thread {ellipse: [440, 440], color: none, stroke: $accent, stroke_width: 3}
          # The meridians turn until the place faces us.
          meridian1: {<<: *thread, ellipse: [{expr: "1 + 439 * abs(sin(radians(0 - $lon) - 1.2 * exp(-2 * t)))"}, 440]}
          meridian2: {<<: *thread, ellipse: [{expr: "1 + 439 * abs(sin(radians(60 - $lon) - 1.2 * exp(-2 * t)))"}, 440]}
          meridian3: {<<: *thread, ellipse: [{expr: "1 + 439 * abs(sin(radians(120 - $lon) - 1.2 * exp(-2 * t)))"}, 440]}
          north: {rect: [381, 3], at: [220, 110], color: $accent}
          equator: {rect: [440, 3], color: $accent}
          south: {rect: [381, 3], at: [220, 330], color: $accent}
      pin:
        ellipse: [30, 30]
        color: white
        at: [{expr: "220 - 220 * cos(radians($lat)) * sin(1.2 * exp(-2 * t))"}, {expr: "220 - 220 * sin(radians($lat))"}]
        layers:
          ring:
            ellipse: [76, 76]
            color: none
            stroke: white
            stroke_width: 4
            start: 1.2
            enter: {grow: {ease: spring}}
  country: {text: $country, at: [120, 130], anchor: left, size: 52, weight: 600, start: 0.1, enter: fade}
  position: {text: "$lat°, $lon°", at: [120, 196], anchor: left, size: 40, font: mono, color: $accent, start: 0.2, enter: type}
  words:
    at: [120, 960]
    anchor: bottom_left
    width: 1680
    align: left
    gap: 26
    start: 0.3
    enter: {rise: {by: layers, stagger: 0.25, duration: 0.8}}
    column:
      greeting: {text: $greeting, size: 80, weight: 500, color: $accent}
      place: {text: $place, size: $size, weight: 750, width: 1680, max_lines: 2, align: left, line_spacing: 1.1}
