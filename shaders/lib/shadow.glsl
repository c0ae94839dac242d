// The sun's cascaded shadow maps: nested boxes, each finer than the one before.

layout(binding = SHADOW_UNIT) uniform sampler2DArrayShadow shadow_maps;

// In metres along the sun's axes. Depth grows sunwards.
vec3 shadow_place_of(vec3 point) {
    return point * mat3(shadow_right, shadow_down, sun_direction);
}

// A surface is lifted along its normal by about a texel, so that it does not shade itself.
vec3 shadow_lift_of(vec3 normal) {
    return shadow_place_of(normal) * shadow_lift;
}

struct Cascade {
    vec3 place;  // from −0.5 to 0.5 in its box
    vec2 scales; // across and in depth
    float layer;
};

void prefer_cascade(inout Cascade best, vec3 place, vec3 offset, vec2 scales, float layer) {
    vec3 own = (place + offset) * scales.xxy;
    ivec3 bits = floatBitsToInt(abs(own));
    if (max(bits.x, max(bits.y, bits.z)) < floatBitsToInt(0.49)) {
        best = Cascade(own, scales, layer);
    }
}

// The share of the sun that reaches a place.
float sunlight_at(vec3 place, vec3 lift) {
#ifdef SHADOWS
    Cascade best = Cascade((place + shadow_offset0) * shadow_scales0.xxy, shadow_scales0, 0.0);
    prefer_cascade(best, place, shadow_offset1, shadow_scales1, 1.0);
    prefer_cascade(best, place, shadow_offset2, shadow_scales2, 2.0);
    prefer_cascade(best, place, shadow_offset3, shadow_scales3, 3.0);
    prefer_cascade(best, place, shadow_offset4, shadow_scales4, 4.0);
    prefer_cascade(best, place, shadow_offset5, shadow_scales5, 5.0);
    vec3 lifted = best.place + vec3(lift.xy, lift.z * best.scales.y / best.scales.x);
    float lit = texture(shadow_maps, vec4(lifted.xy + 0.5, best.layer, max(lifted.z + 0.5, 0.0)));
    return abs(lifted.x) < 0.5 && abs(lifted.y) < 0.5 ? lit : 1.0;
#else
    return 1.0;
#endif
}
