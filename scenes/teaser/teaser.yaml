# The launch video: `vfxrender render teaser.yaml` writes teaser-wide.mp4 and teaser-tall.mp4.
# Every shot starts on a beat of the music, which scripts/music.py makes.
size: 1280x720
fps: 30
poster: 96%
audio: {file: music.ogg, fade_out: 0.8}
shots:
  - _shots/logo.yaml
  - {extends: _shots/title.yaml, transition: fade}
  - {extends: _shots/desk.yaml, transition: {dust: {duration: 1}}}
  - {extends: _shots/meadow.yaml, transition: {fold: {duration: 1}}}
  - {extends: _shots/end.yaml, transition: {black_hole: {duration: 1}}}
variants:
  wide: {}
  tall:
    size: 720x1280
    shots.2.layers.windows.at.to: [50%, 27%]
    shots.2.layers.player.at: [50%, 73%]
    shots.2.layers.player.width: 900
