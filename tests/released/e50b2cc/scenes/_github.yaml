# The page colours of GitHub's default light and dark themes. Use it as `extends: vfxrender:github`.
variants:
  light: {background: "#ffffff"}
  dark: {background: "#0d1117"}
