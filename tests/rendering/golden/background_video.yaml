extends: _box.yaml
background: {video: ../../../scenes/assets/recording.mp4, trim: [3, 4]}
variants: {without: {background: gray}}
