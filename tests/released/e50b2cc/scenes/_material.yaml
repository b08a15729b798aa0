# The page colours of Material for MkDocs, in its `default` and `slate` schemes. Use it as `extends: vfxrender:material`.
variants:
  light: {background: "#ffffff"}
  dark: {background: "#1e2129"}
