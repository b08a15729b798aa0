# A laptop opens on an editor and a terminal, and the camera moves in to read it.
duration: 5
background: {top: "#eef0fc", bottom: "#b3bdea"}
camera:
  aspect: "1:1"
  fov: 24
  target: {from: [0, -0.2, 0.2], to: [0, -0.06, 0], end: 2.2, ease: in_out_sine}
  offset: {from: [0, 1.1, 5], to: [0, 0.3, 3.2], end: 2.2, ease: in_out_sine}
  orbit: {from: -30, to: 10, ease: out_sine}
objects:
  laptop:
    mesh: {scene: desk.yaml, frame: laptop}
    parts:
      lid: {rotation: {from: [80, 0, 0], to: [-8, 0, 0], start: 0.5, end: 1.3, ease: in_out_cubic}}
