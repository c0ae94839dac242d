// Shadow maps (Williams 1978). A sun's are cascaded: nested boxes, each finer than the one before. A
// lamp has a cube of six, or one if it is a spot.
//
// A surface is lifted along its normal by about a texel, so that it does not shade itself. Air has no
// normal, so it counts as lit only if all four texels around it agree, and no light seeps through a
// wall however thin it is. It takes many samples, so it has maps of its own, in which each texel is the
// nearest of such four.

layout(binding = SHADOW_UNIT) uniform sampler2DArrayShadow sun_maps;
layout(binding = LAMP_SHADOW_UNIT) uniform sampler2DArrayShadow lamp_maps;
layout(binding = SUN_AIR_IMAGE, r32f) uniform readonly image2DArray sun_air_maps;
layout(binding = LAMP_AIR_IMAGE, r32f) uniform readonly image2DArray lamp_air_maps;

// `place` is from 0 to 1 across the map, then its layer and the depth.
#define LIT_AIR(maps, place) float(place.w >= imageLoad(maps, ivec3(saturate(place.xy) * imageSize(maps).x - 0.5, place.z)).r)

struct SunShadow {
    mat3 axes; // depth grows sunwards
    float first_layer, lift;
    vec3 offsets[SHADOW_LEVELS];
    vec2 scales[SHADOW_LEVELS]; // across and in depth
};

// It has maps for light shafts even if it casts no shadows.
SunShadow first_sun_shadow() {
    return SunShadow(mat3(shadow_right, shadow_down, sun_direction), 0.0, shadow_lift,
                     vec3[](shadow_offset0, shadow_offset1, shadow_offset2, shadow_offset3,
                            shadow_offset4, shadow_offset5),
                     vec2[](shadow_scales0, shadow_scales1, shadow_scales2, shadow_scales3,
                            shadow_scales4, shadow_scales5));
}

SunShadow sun_shadow(LightData sun) {
    int slot = clamp(sun.shadow, 0, SUN_SHADOW_SLOTS - 1);
    SunShadow shadow;
    shadow.axes =
        mat3(lighting.sun_shadows[slot].right, lighting.sun_shadows[slot].down, sun.direction);
    shadow.first_layer = lighting.sun_shadows[slot].first_layer;
    shadow.lift = lighting.sun_shadows[slot].lift;
    for (int i = 0; i < SHADOW_LEVELS; i++) {
        ShadowLevel level = lighting.sun_shadows[slot].levels[i];
        shadow.offsets[i] = level.offset;
        shadow.scales[i] = vec2(level.scale, level.depth_scale);
    }
    return shadow;
}

struct Cascade {
    vec3 place;  // from −0.5 to 0.5 in its box
    vec2 scales; // across and in depth
    float layer;
};

// `place` is along the sun's axes.
Cascade cascade_at(SunShadow shadow, vec3 place, int level) {
    return Cascade((place + shadow.offsets[level]) * shadow.scales[level].xxy, shadow.scales[level],
                   float(level));
}

bool holds(vec3 place, vec3 reach) {
    ivec3 bits = floatBitsToInt(abs(place) + reach);
    return max(bits.x, max(bits.y, bits.z)) < floatBitsToInt(0.49);
}

// The finest that holds all within `reach` of a point along each of the sun's axes, and the next
// `finer` one, which may hold a part.
Cascade cascade_around(SunShadow shadow, vec3 point, vec3 reach, out Cascade finer) {
    vec3 place = point * shadow.axes;
    Cascade best = cascade_at(shadow, place, 0);
    finer = cascade_at(shadow, place, 1);
    for (int i = 1; i < SHADOW_LEVELS; i++) {
        Cascade own = cascade_at(shadow, place, i);
        if (holds(own.place, reach * own.scales.xxy)) {
            best = own;
            finer = cascade_at(shadow, place, min(i + 1, SHADOW_LEVELS - 1));
        }
    }
    best.layer += shadow.first_layer, finer.layer += shadow.first_layer;
    return best;
}

vec4 in_sun_map(vec3 place, float layer) {
    return vec4(place.xy + 0.5, layer, max(place.z + 0.5, 0.0));
}

bool is_in_cascade(vec3 place) {
    return abs(place.x) < 0.5 && abs(place.y) < 0.5;
}

float pixel_size_at(vec3 point) {
#ifdef ORTHOGRAPHIC
    return length(ray_across);
#else
    return length(ray_across) * length(point);
#endif
}

// A map's texels can be finer than the camera's mesh of a round shape. frame/draws.c lets each of a
// facet's two directions sag by 0.36 pixels, and counts a pixel as at most 0.002 of its distance.
float sunlight_on_surface(SunShadow shadow, vec3 point, vec3 normal) {
    Cascade finer, cascade = cascade_around(shadow, point, vec3(0), finer);
    float sag = 0.72 * min(pixel_size_at(point), 0.002 * length(point));
    vec3 lift = normal * shadow.axes * (shadow.lift + sag * cascade.scales.x);
    lift.z *= cascade.scales.y / cascade.scales.x;
    vec3 place = cascade.place + lift;
    float lit = texture(sun_maps, in_sun_map(place, cascade.layer));
    return is_in_cascade(place) ? lit : 1.0;
}

// `offset` is from the cascades' place, along the sun's axes. Each sample takes the finest map that
// holds it, so that it does not matter how a ray is cut into steps.
float sunlight_in_air_at(Cascade cascade, Cascade finer, vec3 offset) {
    vec3 place = finer.place + offset * finer.scales.xxy;
    bool is_fine = holds(place, vec3(0));
    place = is_fine ? place : cascade.place + offset * cascade.scales.xxy;
    vec4 in_map = in_sun_map(place, is_fine ? finer.layer : cascade.layer);
    float lit = LIT_AIR(sun_air_maps, in_map);
    return is_in_cascade(place) ? lit : 1.0;
}

// The share of the air from `start` to `end` that the sun reaches, from `count` pairs of samples.
float sunlight_in_air(SunShadow shadow, vec3 start, vec3 end, float count) {
    vec3 across = (end - start) * shadow.axes, stride = across / count;
    Cascade finer, cascade = cascade_around(shadow, 0.5 * (start + end), 0.5 * abs(across), finer);
    float sum = 0, pair = 0.5 * (1 - count);
    do {
        sum += sunlight_in_air_at(cascade, finer, stride * (pair - 0.25)) +
               sunlight_in_air_at(cascade, finer, stride * (pair + 0.25));
    } while (++pair < 0.5 * count);
    return 0.5 * sum / count;
}

// The axes of a lamp's maps, as frame/lamp_shadows.c has them (Duff et al. 2017, "Building an
// orthonormal basis, revisited").
mat3 lamp_axes(LightData lamp) {
    vec3 n = lamp.direction;
    float side = n.z < 0 ? -1.0 : 1.0, a = -1 / (side + n.z), b = n.x * n.y * a;
    return mat3(1 + side * n.x * n.x * a, side * b, -side * n.x, b, side + n.y * n.y * a, -n.y, n);
}

// `place` is along the lamp's axes.
vec4 in_lamp_map(LightData lamp, vec3 place) {
    bool is_cube = lamp.shadow_faces > 1;
    vec3 size = abs(place);
    vec4 face = vec4(place, 0);
    face = is_cube && size.y > size.z ? vec4(place.zxy, 4) : face;
    face = is_cube && size.x > max(size.y, size.z) ? vec4(place.yzx, 2) : face;
    face = is_cube && face.z < 0 ? vec4(-face.x, face.y, -face.z, face.w + 1) : face;
    float inverse_depth = 1 / max(face.z, LAMP_SHADOW_NEAR);
    vec2 uv = 0.5 + face.xy * (inverse_depth * lamp.shadow_scale);
    return vec4(uv, lamp.shadow + face.w, LAMP_SHADOW_NEAR * inverse_depth);
}

float lamplight_in_air(LightData lamp, vec3 place) {
#ifdef LAMP_SHADOWS
    vec4 in_map = in_lamp_map(lamp, place);
    float lit = LIT_AIR(lamp_air_maps, in_map);
    return lamp.shadow < 0 ? 1.0 : lit;
#else
    return 1.0;
#endif
}

// `offset` is from the lamp, and `distance` its length. Near a lamp its texels are finer than the
// camera's mesh, which may lie up to half a pixel inside the true shape.
float lamplight_on_surface(LightData lamp, vec3 offset, float distance, vec3 normal) {
#ifdef LAMP_SHADOWS
    float pixel = pixel_size_at(lamp.position + offset);
    float lift = max(1.5 * lamp.shadow_texel * distance, 0.6 * pixel);
    float lit = texture(lamp_maps, in_lamp_map(lamp, (offset + normal * lift) * lamp_axes(lamp)));
    return lamp.shadow < 0 ? 1.0 : lit;
#else
    return 1.0;
#endif
}
