# A clip for each day of a launch week. Each row of the table is one clip, and $name is its cell in that column.
extends: ../_flat.yaml
table: launch_week.csv  # its column `id` names the clips
poster: 100%  # the moment that a contact sheet shows of each row
layers:
  tint: {rect: [100%, 100%], color: {top: $accent, bottom: "#0b0d12"}, opacity: 0.22}
  number: {text: $day, at: [1800, 290], anchor: right, size: 460, weight: 800, color: $accent, enter: {draw: {duration: 1.2}}}
  series: {text: Launch week, at: [120, 150], anchor: left, size: 52, font: mono, enter: type}
  words:  # a column keeps its lines apart, and a long text shrinks to fit its width
    at: [120, 950]
    anchor: bottom_left
    align: left
    start: 0.3
    enter: {rise: {by: layers, stagger: 0.25, duration: 0.8}}
    column:
      feature: {text: $feature, size: 168, weight: 750, width: 1680, max_lines: 1, align: left}
      claim: {text: $claim, size: 64, color: $accent, width: 1680, max_lines: 2, align: left}
