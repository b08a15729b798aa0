# A session that is only acted, so nothing needs to be installed or recorded.
extends: ../_flat.yaml
layers:
  title: {text: ["Deploys are now ", {text: instant, color: "#3ecf8e"}], size: 96, weight: 700, at: [50%, 18%], enter: {rise: {by: words}}}
  demo:
    at: [50%, 61%]
    width: 66%
    start: 0.4
    enter: rise
    terminal:  # to play a recording, write `terminal: demo.cast` in place of this list
      - type: ship deploy --prod
      - output: "\e[2m⠹ Building\e[0m\r"  # \e begins an ANSI code, and after \r the next output takes this line
      - pause: 0.5
      - output: "\e[32m✔\e[0m Built 214 modules \e[2min 0.4 s\e[0m"
      - output: "\e[32m✔\e[0m Uploaded 1.2 MB to 3 regions"
      - output: "\n\e[1;30;42m LIVE \e[0m \e[4;34mhttps://app.example.com\e[0m"
