// Shadow maps (Williams 1978). A sun's are cascaded: nested boxes, each finer than the one before. A
// lamp has a cube of six, or one if it is a spot.
//
// A surface is lifted along its normal by about a texel, so that it does not shade itself. Air has no
// normal, so it counts as lit only if all four texels around it agree, and no light seeps through a
// wall however thin it is.

layout(binding = SHADOW_UNIT) uniform sampler2DArrayShadow sun_maps;
layout(binding = LAMP_SHADOW_UNIT) uniform sampler2DArrayShadow lamp_maps;

float wholly(float lit) {
    return step(0.999, lit);
}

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

// The finest that holds all within `reach` of a point along each of the sun's axes.
Cascade cascade_around(SunShadow shadow, vec3 point, vec3 reach) {
    vec3 place = point * shadow.axes;
    Cascade best = Cascade((place + shadow.offsets[0]) * shadow.scales[0].xxy, shadow.scales[0], 0.0);
    for (int i = 1; i < SHADOW_LEVELS; i++) {
        vec3 own = (place + shadow.offsets[i]) * shadow.scales[i].xxy;
        ivec3 bits = floatBitsToInt(abs(own) + reach * shadow.scales[i].xxy);
        if (max(bits.x, max(bits.y, bits.z)) < floatBitsToInt(0.49)) {
            best = Cascade(own, shadow.scales[i], float(i));
        }
    }
    best.layer += shadow.first_layer;
    return best;
}

// The share of the sun that reaches a place in one of its maps.
float sunlight_in(vec3 place, float layer) {
    float lit = texture(sun_maps, vec4(place.xy + 0.5, layer, max(place.z + 0.5, 0.0)));
    return abs(place.x) < 0.5 && abs(place.y) < 0.5 ? lit : 1.0;
}

float sunlight_on_surface(SunShadow shadow, vec3 point, vec3 normal) {
    Cascade cascade = cascade_around(shadow, point, vec3(0));
    vec3 lift = normal * shadow.axes * shadow.lift;
    lift.z *= cascade.scales.y / cascade.scales.x;
    return sunlight_in(cascade.place + lift, cascade.layer);
}

// The share of the air from `start` to `end` that the sun reaches, from `count` samples.
float sunlight_in_air(SunShadow shadow, vec3 start, vec3 end, float count) {
    vec3 across = (end - start) * shadow.axes;
    Cascade cascade = cascade_around(shadow, 0.5 * (start + end), 0.5 * abs(across));
    vec3 stride = across * cascade.scales.xxy / count;
    vec3 place = cascade.place - stride * (0.5 * (count - 1));
    float sum = 0, left = count;
    do {
        sum += wholly(sunlight_in(place, cascade.layer));
        place += stride;
    } while (--left > 0);
    return sum / count;
}

// The axes of a lamp's maps, as frame/lamp_shadows.c has them (Duff et al. 2017, "Building an
// orthonormal basis, revisited").
mat3 lamp_axes(LightData lamp) {
    vec3 n = lamp.direction;
    float side = n.z < 0 ? -1.0 : 1.0, a = -1 / (side + n.z), b = n.x * n.y * a;
    return mat3(1 + side * n.x * n.x * a, side * b, -side * n.x, b, side + n.y * n.y * a, -n.y, n);
}

// The share of a lamp's light that reaches a place, given along its axes.
float lamplight_at(LightData lamp, vec3 place) {
#ifdef LAMP_SHADOWS
    bool is_cube = lamp.shadow_faces > 1;
    vec3 size = abs(place);
    vec4 face = vec4(place, 0);
    face = is_cube && size.y > size.z ? vec4(place.zxy, 4) : face;
    face = is_cube && size.x > max(size.y, size.z) ? vec4(place.yzx, 2) : face;
    face = is_cube && face.z < 0 ? vec4(-face.x, face.y, -face.z, face.w + 1) : face;
    float inverse_depth = 1 / max(face.z, LAMP_SHADOW_NEAR);
    vec2 uv = 0.5 + face.xy * (inverse_depth * lamp.shadow_scale);
    float lit = texture(lamp_maps, vec4(uv, lamp.shadow + face.w, LAMP_SHADOW_NEAR * inverse_depth));
    return lamp.shadow < 0 ? 1.0 : lit;
#else
    return 1.0;
#endif
}

// `offset` is from the lamp, and `distance` its length. Near a lamp its texels are finer than the
// camera's mesh, which may lie up to half a pixel inside the true shape.
float lamplight_on_surface(LightData lamp, vec3 offset, float distance, vec3 normal) {
    float pixel = length(ray_across);
#ifndef ORTHOGRAPHIC
    pixel *= length(lamp.position + offset);
#endif
    float lift = max(1.5 * lamp.shadow_texel * distance, 0.6 * pixel);
    return lamplight_at(lamp, (offset + normal * lift) * lamp_axes(lamp));
}
