// What an effect's hooks can see. The manual's "Writing effects" describes it.
#include "lib/math.glsl"
#include "lib/color.glsl"
#include "lib/noise.glsl"
#include "lib/camera.glsl"
#include "lib/surface.glsl"
#include "lib/clock.glsl"

struct Bounds {
    vec3 low;
    vec3 high;
    vec3 center;
    float size;  // the longest side
};

struct Object {
    Bounds rest;  // of the mesh, in object space, before any effect
    float size;   // its longest side in world units
    bool plain;   // neither the model nor the scene gives it a colour
    bool plain_back;  // it is plain, or a lit card, and the scene says nothing of its back
    bool curve;   // it is a curve, so its `uv.y` runs from 0 to 1 along it
    mat4 world_from_object;
    mat4 object_from_world;
};

struct Piece {
    int index;    // from 0
    int count;
    vec3 center;  // at rest, in the space of the whole object
};

#ifdef PIECES
Object object;  // the piece's own: see pipeline/piece.glsl
Piece piece;
#else
uniform Object object;
const Piece piece = Piece(0, 1, vec3(0));
#endif

// The sides of the undeformed object in world units, from the shortest to the longest.
vec3 object_sides() {
    mat3 m = mat3(object.world_from_object);
    vec3 all_ = (object.rest.high - object.rest.low) * vec3(length(m[0]), length(m[1]), length(m[2]));
    float least = -largest(-all_), most = largest(all_);
    return vec3(least, all_.x + all_.y + all_.z - least - most, most);
}

Bounds bounds;  // this frame's, after the effects before this one, in this effect's space
vec2 measured;  // the least and the greatest that this effect's `measure` returns

struct Point {
    vec3 position;
    vec3 normal;
    vec2 uv;
    vec3 rest;   // its position in object space before any effect
    vec3 part;   // the rest centre of the part of the model that it belongs to
    float clip;  // the surface is cut away where this is negative
    vec4 data;   // for the effect's own shading hook
    bool root;   // it is the root of something that grows, not a vertex of the surface
};

struct Triangle {
    Point a;
    Point b;
    Point c;
    vec3 center;
    vec3 normal;
    vec4 random;
};

struct Cuts {
    float value;  // at this point
    float first;  // the mesh is cut where the value is first, first + spacing, ...
    float spacing;
    int count;
};

struct Root {
    vec3 position;  // in world space, like the normal and the tangent
    vec3 normal;
    vec3 tangent;
    vec3 anchor;  // see `anchored`
    vec2 uv;
    vec4 random;
    float scale;  // falls from 1 to 0 as it thins out with distance
    float widen;  // rises from 1 to make up for thinned neighbours
};

struct Grain {
    vec3 position;  // in world space, like the normal and the size
    vec3 normal;
    vec3 rest;
    vec2 uv;
    vec4 random;
    float size;     // its width; at 0 it is not drawn
    vec4 paint;     // a colour, and how far it replaces that of the surface
    float glow;     // the light that it gives off, as a multiple of its colour
};

struct Outline {
    vec3 position;    // in object space, like the lengths
    float along;      // the distance from the start of its outline
    float perimeter;  // the length of that outline
    float order;      // from 0 for the leftmost outline to at most 1
    float width;      // at 0 it is not drawn
    vec4 paint;       // these two are as for a grain
    float glow;
};

struct Objects {
    int count;
    int samples;     // 0 is now; the others go back in time
    int row;
    float first_age;  // of sample 1
    float spacing;
};
uniform sampler2D listed_spheres;

// Centre and radius in world space.
vec4 sphere_of(Objects objects, int index, int number) {
    return texelFetch(listed_spheres, ivec2(number + 3, objects.row + index), 0);
}

// One sphere around all of an object's samples.
vec4 sphere_around(Objects objects, int index) { return sphere_of(objects, index, -1); }

// A capsule holds all of an object's samples more tightly. This is the one of its spheres that is nearest to `position`.
vec4 sphere_near(Objects objects, int index, vec3 position) {
    vec4 end = sphere_of(objects, index, -2), axis = sphere_of(objects, index, -3);
    return vec4(end.xyz + axis.xyz * sat(dot(position - end.xyz, axis.xyz) * axis.w), end.w);
}

float age_of(Objects objects, int number) {
    return number == 0 ? 0.0 : objects.first_age + float(number - 1) * objects.spacing;
}

// The thinnest axis of the undeformed mesh other than `direction` (on a tie y, then z), squared up to `direction`.
vec3 front_of(vec3 direction) {
    vec3 thickness = (object.rest.high - object.rest.low) / object.rest.size + vec3(2e-4, 0, 1e-4);
    thickness += 9.0 * step(0.999, abs(direction));
    vec3 axis = step(thickness, vec3(-largest(-thickness)));
    return unit(axis - direction * dot(axis, direction));
}

bool is_sheet() { return -largest(object.rest.low - object.rest.high) < 0.01 * object.rest.size; }

// y, unless the undeformed mesh is low for its length; then its longest axis.
vec3 long_axis() {
    vec3 extent = (object.rest.high - object.rest.low) * vec3(1.001, 1.8, 1);
    return step(largest(extent), extent);
}

// A rest position in world units: it sticks to the surface however that moves.
vec3 anchored(vec3 rest) {
    mat3 m = mat3(object.world_from_object);
    return rest * vec3(length(m[0]), length(m[1]), length(m[2]));
}

// How much `value` changes from one pixel to the next, for soft edges. It is 0 outside the shading of pixels.
float pixel_width(float value) {
#ifdef FRAGMENT
    return length(vec2(dFdx(value), dFdy(value)));
#else
    return 0.0;
#endif
}
