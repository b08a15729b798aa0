/*---
summary: Grow grass that sways in the wind and is pushed aside by other objects.
doc: >-
  It grows on any mesh, along the surface's normal, and deformers move it by its roots. Within `near` the ground keeps
  its material, unless it has no colour at all; toward `far` it takes on the colour of the grass.
space: world
detail: 0
params:
  density: {type: float, default: auto, min: 0, doc: The number of blades per square unit. By default enough to hide the ground at their `height`.}
  height: {type: float, default: auto, min: 0, doc: "The length of an average blade. By default it follows the size of the object, of the view, or of a model that walks through it."}
  width: {type: float, default: auto, min: 0, doc: "A blade's whole width at the root. By default a twentieth of its `height`."}
  segments: {type: int, default: 3, min: 1, max: 24, doc: "The most segments that a blade has. One that is short in the picture has fewer, except with `quality: high`."}
  bend: {type: float, default: 0.5, min: 0, max: 2, doc: How far the blades arch when there is no wind.}
  wind: {type: float, default: 0.5, min: 0, max: 4, doc: The strength of the gusts.}
  wind_direction: {type: direction, default: [1, 0, 0.3], doc: The direction in which the wind blows.}
  root_color: {type: color, default: "#1f4213", doc: The colour at the root.}
  tip_color: {type: color, default: "#9fc04a", doc: The colour at the tip.}
  near: {type: float, default: auto, min: 0, doc: The distance from the camera within which the grass has its full density.}
  far: {type: float, default: auto, min: 0, doc: The distance from the camera at which it has thinned out to nothing.}
  colliders: {type: objects, history: recovery, doc: The objects that press the grass aside. Each one's `collider` key sets its shape.}
  recovery: {type: float, default: 1.5, min: 0, doc: The time in seconds that flattened grass takes to stand up again.}
growth: {density: density, height: height, segments: segments, near: near, far: far}
transition:
  steps: {height: {from: 0.02, to: 0.16, end: 60%, ease: out_sine}, density: 2500, width: 0.008}
  card:
    rotation: {from: [0, 0, 0], to: [-75, 0, 0], end: 65%, ease: in_out_sine}
    position: {from: [0, 0, 0], to: [0, -0.8, 0], start: 10%, ease: in_sine}
  fade_out: 0.1
example:
  loop: true
  background: sky
  lights: day
  camera: {position: [0, 1.3, 5], target: [0, 0.7, 0]}
  objects:
    hero: {mesh: plane, scale: 200, effects: [grass]}
---*/

void derive(inout Params params) {
    if (params.height_auto) params.height = min(0.09 * max(object_sides().y, 0.25 * object.size), 0.085 * camera.focus);
    if (params.height_auto && camera.walker_size > 0.0) params.height = min(params.height, 0.2 * camera.walker_size);
    float height = max(params.height, 1e-6 * object.size);
    if (params.density_auto) params.density = 55.0 / (height * height);
    if (params.width_auto) params.width = 0.05 * height;
    if (params.near_auto) params.near = params.far_auto ? 1.2 * camera.focus + 3.0 * height : params.far / 3.0;
    if (params.far_auto) params.far = 7.0 * params.near;
    params.far = max(params.far, 1.001 * params.near);
}

// Patches of lush and of dry grass, from 0 to 1.
float patchiness(vec3 anchor, Params params) {
    vec3 at = anchor / max(params.height, 1e-20);
    return 0.55 * noise(at * 0.09) + 0.45 * noise(at * 0.55 + 5.0);
}

// Gusts travel downwind. They are sums of waves with whole periods, so that a loop has no seam.
float gust(vec3 position, Params params) {
    vec3 at = position / max(params.height, 1e-20);
    float downwind = dot(at, unit(params.wind_direction)), warp = noise(at * 0.13 + 9.0);
    float slow = sin(0.42 * downwind + 6.0 * warp - TAU * whole_cycles(0.33) * clock.time);
    float quick = sin(1.05 * downwind - 9.0 * warp - TAU * whole_cycles(0.75) * clock.time);
    return square(0.5 + 0.5 * slow) * 0.75 + 0.25 * (0.5 + 0.5 * quick);
}

vec3 tip_shade(float patches, Params params) { return params.tip_color * mix(vec3(0.36, 0.55, 0.5), vec3(1.5, 1.2, 1.15), patches); }

// 0 at `near` and 1 at `far`.
float beyond(vec3 position, Params params) { return (distance(position, camera.position) - params.near) / (params.far - params.near); }

// The colour of the grass from too far away to see its blades.
vec3 meadow(float patches, float away, Params params) {
    return mix(params.root_color, tip_shade(patches, params), mix(0.2, 0.62, smoothstep(0.1, 0.7, away)));
}

void shade(inout Surface surface, Params params) {
    if (params.density <= 0.0) return;
    if (object.plain) {
        surface.color = 0.7 * params.root_color;
        surface.roughness = 1.0;
    }
    float away = beyond(surface.position, params), share = smoothstep(0.0, 0.5, away);
    // Where the camera's pixels are wider than the patches, they blend.
    float patches = mix(patchiness(anchored(surface.rest), params), 0.5, sat(pixel_size(surface.position) / params.height));
    surface.color = mix(surface.color, meadow(patches, away, params), share);
    surface.roughness = mix(surface.roughness, 1.0, share);
    surface.metallic *= 1.0 - share;
    surface.translucency = 0.45 * share;
}

// xyz is the way that the blade is pushed along the ground, and w how hard: at 1 it lies flat.
// `gap` is how far its root is from the nearest collider now.
vec4 pushed(Root root, float height, out float gap, Params params) {
    vec4 push = vec4(0);
    gap = 1e30;
    for (int index = 0; index < params.colliders.count; index++) {
        vec4 trail = sphere_near(params.colliders, index, root.position), newer = sphere_of(params.colliders, index, 0);
        int samples = distance(root.position, trail.xyz) < 1.25 * trail.w + 1.4 * height ? params.colliders.samples : 0;
        gap = min(gap, distance(root.position, newer.xyz) - newer.w);
        for (int number = 0; number < samples; number++) {
            // The nearest that the collider came to this root on one stretch of its path.
            vec4 older = sphere_of(params.colliders, index, number);
            vec3 stretch = older.xyz - newer.xyz;
            float share = sat(dot(root.position - newer.xyz, stretch) / max(dot(stretch, stretch), 1e-30));
            vec4 ball = mix(newer, older, share);
            float age = mix(age_of(params.colliders, max(number - 1, 0)), age_of(params.colliders, number), share);
            newer = older;

            float above = dot(ball.xyz - root.position, root.normal);
            vec3 away = root.position - ball.xyz + root.normal * above;
            // The ball's radius at the widest place that a blade can reach.
            float waist = sqrt(max(square(ball.w) - square(max(max(above - height, -above), 0.0)), 0.0));
            float press = ramp(1.25 * waist + 0.9 * min(height, waist) + 1e-20, 0.55 * waist, length(away));
            press *= age > 0.0 ? ramp(params.recovery, 0.15 * params.recovery, age) : 1.0;
            push = vec4(push.xyz + unit(away - 0.5 * waist * unit(stretch)) * press * press * (age > 0.0 ? 1.0 : 4.0), max(push.w, press));
        }
    }
    return vec4(unit(push.xyz), push.w);
}

// The next joint, one `step_` from `from`, turned aside so that it stays out of the first `count` colliders.
vec3 clear_of_colliders(vec3 from, vec3 step_, float margin, int count, Params params) {
    for (int index = 0; index < count; index++) {
        vec4 ball = sphere_of(params.colliders, index, 0);
        vec3 to_ball = ball.xyz - from, inward = unit(to_ball), way = unit(step_);
        float span = length(step_), away = length(to_ball), radius = ball.w + margin;
        // The cosine of the narrowest angle to the ball's centre that keeps the whole step outside it.
        float tangent = sqrt(max(away * away - radius * radius, 0.0));
        float limit = (span < tangent ? (span * span + tangent * tangent) / (2.0 * span) : tangent) / max(away, 1e-20);
        float closing = dot(way, inward);
        if (closing > limit) step_ = span * (inward * limit + unit(way - inward * closing) * sqrt(1.0 - limit * limit));
    }
    return from + step_;
}

struct Blade {
    vec3 up;
    vec3 side;
    vec3 root_color;
    vec3 tip_color;
    vec3 far_color;
    float blended;  // how much it has taken on the look of the distant meadow
    float pressed;
};

// `along` runs from 0 at the root to 1 at the tip.
Surface surface_of(Blade blade, float along, vec3 position, vec3 heading) {
    vec3 face = unit(cross(blade.side, heading));
    face = dot(face, toward_camera(position)) < 0.0 ? -face : face;
    vec3 color = mix(mix(blade.root_color, blade.tip_color, along * (0.4 + 0.6 * along)), blade.far_color, blade.blended);
    Surface surface = plain_surface(position, unit(0.8 * (1.0 - blade.blended) * face + blade.up), color);
    surface.occlusion = mix(0.12, 1.0, sat(along * (0.4 + 0.7 * along) + blade.blended));
    surface.roughness = 0.55 + 0.45 * max(blade.blended, 0.6 * blade.pressed);
    surface.translucency = mix(0.85 * along, 0.45, blade.blended);
    return surface;
}

void grow(Root root, Params params) {
    vec4 own = root.random, more = fract(own * 61.0);
    float patches = patchiness(root.anchor, params);
    vec4 clump = random(ivec3(floor(root.anchor / max(params.height, 1e-20) * 2.2 + 1.2 * more.xyz)));
    float height = params.height * root.scale * (0.5 + 0.45 * own.x + 0.25 * clump.x + 0.3 * (1.0 - patches));
    // Toward `far` the last blades sink into the ground and take on its look, so the field has no edge.
    float away = beyond(root.position, params), blended = smoothstep(0.15, 0.8, away), sunk = ramp(1.05, 0.35, away);
    height *= sunk;
    float half_width = 0.5 * params.width * root.widen * root.scale * sqrt(sunk) * (0.8 + 0.4 * own.y);

    float facing = TAU * (clump.y + 0.8 * own.z);
    vec3 up = root.normal, ahead = root.tangent * cos(facing) + cross(up, root.tangent) * sin(facing), side = cross(up, ahead);
    vec3 downwind = unit(params.wind_direction);
    downwind -= up * dot(downwind, up);
    float blown = gust(root.position, params);
    float flutter = sin(TAU * (whole_cycles(1.4 + floor(3.0 * more.w) * 0.4) * clock.time + own.w));
    float gap;
    vec4 push = pushed(root, params.height, gap, params);
    int in_reach = gap < height + half_width ? params.colliders.count : 0;
    // The turn from root to tip, in radians, as a vector along the ground.
    vec3 arch = ahead * params.bend * (0.5 + 2.4 * more.x * more.x + 0.7 * clump.z);
    arch += params.wind * (downwind * (0.35 + 2.3 * blown) + ahead * flutter * (0.15 + 0.3 * blown));
    arch *= (1.0 - push.w) / sqrt(1.0 + dot(arch, arch) / 7.0);
    vec3 laid = unit(push.xyz + 0.35 * ahead * (1.0 - 0.6 * push.w)) * push.w * (1.36 + 0.14 * more.y);

    vec3 top = tip_shade(patches, params) * (0.6 + 0.5 * own.w + 0.3 * clump.w);
    // A blade that a gust bends over shows its paler side to the sky, which is how wind is seen from afar.
    top *= 1.0 + min(params.wind, 1.0) * (0.9 * blown - 0.3) * (1.0 - push.w);
    Blade blade = Blade(up, side, params.root_color, top, meadow(patches, away, params), blended, push.w);
    vec3 position = root.position, heading = up;
    // The test comes last because llvmpipe runs a loop's body once more after a test at its top has failed.
    int i = 0;
    do {
        float along = float(i) / float(params.segments);
        vec3 flat_side = i == 0 ? side : unit(side - 0.9 * heading * dot(side, heading));
        rib(surface_of(blade, along, position, heading), flat_side * half_width * (1.0 - 0.85 * along * along), 0.14);

        vec3 turn = laid + arch * (along + 0.5 / float(params.segments));
        float angle = length(turn);
        heading = up * cos(angle) + unit(turn) * sin(angle);
        position = clear_of_colliders(position, heading * height / float(params.segments), half_width, in_reach, params);
    } while (++i < params.segments);
    tip(surface_of(blade, 1.0, position, heading));
}
