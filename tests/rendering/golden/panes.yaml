size: 96x64
gap: 6
background: white
panes: [_box.yaml, _picture.yaml]
variants: {without: {gap: 0}}
