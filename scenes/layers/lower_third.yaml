# A lower third over a video. Its plate wipes in, and its lines follow.
extends: ../_flat.yaml
duration: 5
layers:
  footage: {video: ../assets/meadow.mp4, width: 100%, height: 100%, fit: cover}
  name:
    at: [6%, 88%]
    anchor: bottom_left
    start: 0.5
    end: 4.6
    enter: {wipe: {duration: 0.6}}
    exit: wipe
    background: "#f7f8fb"
    radius: 20
    shadow: true
    padding: [36, 28]
    gap: 28
    row:
      accent: {rect: [8, 112], radius: 4, color: "#f2711c"}
      lines:
        gap: 2
        align: left
        column:
          title: {text: Red fox, size: 58, weight: 650, start: 0.15, enter: rise}
          detail: {text: Out in the meadow at sunset, size: 36, color: "#5b6478", start: 0.3, enter: rise}
