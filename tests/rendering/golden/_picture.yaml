# A flat picture with edges and colours, for what is drawn over a picture or made from one.
extends: _base.yaml
background: {image: _tiles.png}
