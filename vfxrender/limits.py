"""The most that vfxrender takes on. Each limit is checked before the memory or the time is spent."""

PICTURE_SIDE = 8192
FRAMES = 500_000
FPS = 1000
MAGNITUDE = 1e12  # of any number in a scene; squares of larger ones leave the range of a shader's floats

SCENE_BYTES = 2_000_000  # of a scene or an effect file
SCENE_DEPTH = 32
SCENE_VALUES = 200_000  # after aliases are expanded
EXTENDS_DEPTH = 16
VARIANTS = 200
VARIANT_PATHS = 500  # in one variant
SHEET_PICTURES = 144
PROBLEMS = 500  # reported in one run
EXPRESSION_LENGTH = 1000
ANIMATION_COST = 400_000_000  # operations, over all expressions and all frames

OBJECTS = 2000
LIGHTS = 8
EFFECTS_PER_OBJECT = 16
POST_EFFECTS = 16
COPIES = 32
SEGMENTS = 24  # 50 vertices of 13 components: inside the 1,024 that OpenGL guarantees a geometry shader
MATERIAL_MAPS = 11  # textures that one material draws: OpenGL 4.1's 16 a stage, less those of light and shadow
GLASS_MAPS = 9  # likewise, for glass, which also reads what is behind it
LISTED_OBJECTS = 16  # in one parameter of an effect

FILE_BYTES = 2_000_000_000
MEDIA_BYTES = 100_000_000_000  # of a video or a sound, which stays on the disk
PARCEL_BYTES = 2_000_000_000  # of the videos and sounds that go to a cluster with one scene
VIDEO_FRAMES = 1_000_000  # in one file
VIDEOS = 32  # that one scene plays; each has a decoder
SOUNDS = 64  # in one `audio` list
MODEL_TRIANGLES = 10_000_000  # with instanced nodes multiplied out
MODEL_VERTICES = 30_000_000  # likewise
MODEL_NODES = 500_000  # likewise
MODEL_PIXELS = 1_000_000_000  # of all the textures of one model
POLYGON_CORNERS = 50_000  # of one face of a model
TEXT_LENGTH = 10_000  # characters in one mesh
CURVE_LENGTH = 10_000  # points of one curve
CURVE_POINTS = 50_000  # of all the different curves of a scene
SVG_BYTES = 10_000_000
SVG_ELEMENTS = 20_000  # with `use` multiplied out
SVG_DEPTH = 100
OUTLINE_POINTS = 1_000_000  # of one text or drawing, with its curves flattened
OUTLINE_STEPS = 20_000_000  # points handled while its shapes are cut out of one another
OUTLINE_CROSSINGS = 100_000
STORED_TRIANGLES = 30_000_000  # of all the different meshes of a scene
DRAWN_TRIANGLES = 100_000_000  # a frame, with tessellation and copies multiplied out
AUTO_TRIANGLES = 20_000_000  # that `tessellation: auto` adds, over all objects
BLADES = 20_000_000  # a frame, within `far`
IMAGE_SIDE = 16_384
IMAGE_PIXELS = 120_000_000
