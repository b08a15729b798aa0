# Two shots, part of the way through their transition.
size: 96x64
fps: 10
poster: 0.6
shots:
  - {duration: 1, background: {image: _tiles.png}}
  - {duration: 1, background: {top: "#102050", bottom: "#20c0b0"}}
