"""`ClipFacts` is what passes may know about the whole clip when they set themselves up."""

from __future__ import annotations

from vfxrender.analysis.clip import ClipAnalysis
from vfxrender.analysis.detail import details_for_bounds, details_for_picture
from vfxrender.analysis.origin import near_origin
from vfxrender.analysis.physics.baking import bake
from vfxrender.analysis.refinement import check_refinement
from vfxrender.gpu.draw.meshes import MeshDrawer
from vfxrender.gpu.evaluate.huge_meshes import grade_huge_meshes
from vfxrender.gpu.evaluate.lighting import LightingUniforms
from vfxrender.gpu.gl.device import Device
from vfxrender.gpu.gl.rect import Size
from vfxrender.gpu.queries.feedback import TransformFeedback
from vfxrender.gpu.queries.heights import HeightQuery
from vfxrender.gpu.queries.shaper import DeviceShaper
from vfxrender.gpu.resources.ibl import prefiltered
from vfxrender.gpu.resources.scene import SceneResources
from vfxrender.scene.clips.stage import Stage
from vfxrender.values.timeline import Timeline
from vfxrender.world.lights import Light


class ClipFacts(ClipAnalysis):
    """This is the analysis of a clip, with the meshes, materials and defines that it leads to on a device."""

    def __init__(self, resources: SceneResources, drawer: MeshDrawer, timeline: Timeline, size: Size) -> None:
        scene, panorama, sun = resources.scene, None, None
        if scene.environment:
            panorama = prefiltered(resources.device.ctx, scene.environment.file, isinstance(scene.lights, str))
            sun = Light("sun", panorama.sun_toward, panorama.sun_color, panorama.sun_spread)
        queries = TransformFeedback(resources.device, resources.buffers), HeightQuery(drawer)
        # The bounds come first: they decide the camera, which decides how fine the meshes need to be.
        coarse = _coarse_shaper(resources, *queries)
        super().__init__(scene, size[0] / size[1], coarse, sun)
        details = details_for_picture(self, size[1])
        check_refinement(scene, details)
        grade_huge_meshes(resources, self, details)
        self.shaper = DeviceShaper(resources, details, timeline, *queries)
        """This gives the objects the shapes in which they are drawn."""
        self.renderables = list(self.shaper.renderables.values())
        breaks = self.bounds.placer.simulation.breaks
        self.renderables += [self.shaper.shards(name, broken.item)[0] for name, broken in breaks.items()]
        self.materials = [material for one in self.renderables for material in one.materials.values()]
        self.lighting = LightingUniforms(scene, self.setting.lights, panorama)
        self.light_defines = self.lighting.defines
        """This is what a shader needs in order to include lib/lighting.glsl."""
        self.has_direct_lights = bool(self.setting.lights.types)


def bake_on(device: Device, scene: Stage) -> None:
    """Runs a stage's simulation now, and not when its first frame is drawn."""
    with device.current():
        resources = SceneResources(near_origin(scene), device)
        heights = HeightQuery(MeshDrawer(device, resources.buffers))
        bake(resources.scene, _coarse_shaper(resources, TransformFeedback(device, resources.buffers), heights))
        resources.textures.close()


def _coarse_shaper(resources: SceneResources, feedback: TransformFeedback, heights: HeightQuery) -> DeviceShaper:
    details, timeline = details_for_bounds(resources.scene), resources.scene.timeline().continuous
    return DeviceShaper(resources, details, timeline, feedback, heights, bounds_only=True)
