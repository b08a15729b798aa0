extends: _picture.yaml
size: 192x128
subtitles: {file: _cues.srt, size: 200, highlight: gold}
variants: {without: {subtitles.highlight: white}}
