site_name: vfxrender
site_description: Shader effects from a YAML scene to MP4 or GIF, with or without a GPU.

theme:
  name: material
  font: false
  icon:
    logo: material/cube-outline
  features: [navigation.instant, navigation.sections, navigation.footer, content.code.copy]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: deep purple
      toggle: {icon: material/weather-night, name: Switch to dark}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: deep purple
      toggle: {icon: material/weather-sunny, name: Switch to light}

plugins:
  - search
  - vfxrender:
      base: docs/_base.yaml

hooks: [scripts/llms_txt.py]

exclude_docs: |
  _base.yaml
  /gallery/

markdown_extensions:
  - admonition
  - pymdownx.highlight
  - pymdownx.superfences
  - pymdownx.tabbed: {alternate_style: true}
  - toc: {permalink: true}

nav:
  - Start: index.md
  - install.md
  - tutorial.md
  - Guides:
      - guides/readme-gif.md
      - guides/terminal.md
      - guides/walkthrough.md
      - guides/diagram.md
      - guides/sting.md
      - guides/turntable.md
      - guides/release.md
      - teaser.md
      - guides/table.md
      - guides/ci.md
  - Reference:
      - The language:
          - scenes.md
          - tables.md
          - scene-reference.md
          - limits.md
      - Flat things:
          - layers.md
          - text.md
          - terminals.md
          - code.md
          - diagrams.md
          - steps.md
      - Solid things:
          - files.md
          - models.md
          - materials.md
          - screens.md
          - tessellation.md
      - Many things:
          - pieces.md
          - particles.md
          - physics.md
      - The picture:
          - look.md
          - product-shot.md
          - picture-effects.md
      - Effects:
          - effects/index.md
          - On objects:
              - effects/afterimage.md
              - effects/bend.md
              - effects/black_hole.md
              - effects/displace.md
              - effects/dissolve.md
              - effects/door.md
              - effects/draw.md
              - effects/drop.md
              - effects/dust.md
              - effects/explode.md
              - effects/fold.md
              - effects/glint.md
              - effects/grass.md
              - effects/hologram.md
              - effects/melt.md
              - effects/pop.md
              - effects/reveal.md
              - effects/spherify.md
              - effects/squash.md
              - effects/twist.md
              - effects/wave.md
          - On the picture:
              - effects/blur.md
              - effects/chromatic_aberration.md
              - effects/glitch.md
              - effects/grade.md
              - effects/grain.md
              - effects/outline.md
              - effects/pixelate.md
              - effects/vignette.md
          - writing-effects.md
      - Whole videos:
          - shots.md
          - sound.md
          - subtitles.md
      - Commands:
          - commands.md
          - output.md
          - preview.md
          - checking.md
      - Many clips:
          - batch.md
          - cache.md
          - clusters.md
          - plugins.md
      - performance.md
  - Working on vfxrender:
      - architecture.md
      - testing.md
      - records.md
