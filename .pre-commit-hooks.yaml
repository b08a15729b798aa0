- id: vfxrender-check
  name: vfxrender check
  description: Report the mistakes in scene files, without OpenGL.
  entry: vfxrender check --
  language: python
  files: (^|/)scenes/.*\.ya?ml$
  exclude: (^|/)[_.][^/]*$
