extends: _layers.yaml
layers:
  a:
    terminal: [{output: "\e[1;32m✔ ok\e[0m \e[4mgo\n\e[0m╭─┬─╮\e[44m▁▃▅▇\n\e[0m╰─┴─╯\e[7m ab \e[0m"}]
    columns: 10
    rows: 4
    speed: 100
poster: 100%
variants: {without: {layers.a.speed: 0}}
