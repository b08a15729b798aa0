# Each transition that is a file of its own.
duration: 1
columns: 2
panes:
  - shots: [&first {background: {image: assets/dashboard.png}}, {background: tomato, transition: {fade: {duration: 0.9}}}]
  - shots: [*first, {background: tomato, transition: {push: {duration: 0.9}}}]
  - shots: [*first, {background: tomato, transition: {wipe: {duration: 0.9}}}]
  - shots: [*first, {background: tomato, transition: {zoom: {duration: 0.9}}}]
