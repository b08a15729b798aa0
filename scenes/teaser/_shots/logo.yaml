# The logo draws itself, catches the light, and shatters on the first drum. Then time slows.
duration: 4
time: {keys: {0: 0, 2.06: 2.06, 3.2: 2.3, 4: 2.9}}
background: "#0b0d12"
lights: product
ground: {reflection: 0.25, roughness: 0.2}
camera: {aspect: "1:1", position: [0, 0.15, 3.3], target: [0, -0.05, 0], fov: 28, orbit: {from: -24, to: 18}}
objects:
  logo:
    mesh: {svg: ../../assets/logo.svg, depth: 0.14, bevel: 0.012}
    material: {roughness: 0.3, clearcoat: 1}
    effects:
      - draw: {shown: {from: 0.08, to: 1, end: 1.3}}
      - glint: {progress: {from: 0, to: 1, start: 1.2, end: 1.95}}
    shatter: {at: 2, shards: 120, force: 1.5}
