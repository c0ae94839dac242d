// The sun's shadow maps: nested squares, each finer than the one before. Depth grows sunwards.

layout(binding = SHADOW_UNIT) uniform sampler2DArrayShadow shadow_maps;

vec3 shadow_place_of(vec3 point) {
    return by_rows(lighting.to_shadow, vec4(point, 1));
}

// A surface is lifted along its normal by about a texel, so that it does not shade itself.
vec3 shadow_lift_of(vec3 normal) {
    return by_rows(lighting.to_shadow, vec4(normal * (1.5 * lighting.shadow_levels[0].w), 0));
}

// `level` is an offset, a scale and a layer.
void prefer_level(inout vec4 level, vec3 finer, float layer, vec2 place) {
    vec2 from_middle = abs(place * finer.z + finer.xy);
    level = from_middle.x < 0.49 && from_middle.y < 0.49 ? vec4(finer, layer) : level;
}

// The share of the sun that reaches a place.
float sunlight_at(vec3 place, vec3 lift) {
#ifdef SHADOWS
    vec4 level = vec4(0, 0, 1, 0);
    prefer_level(level, second_shadow_level, 1.0, place.xy);
    prefer_level(level, third_shadow_level, 2.0, place.xy);
    prefer_level(level, fourth_shadow_level, 3.0, place.xy);
    place += lift / level.z;
    vec2 uv = place.xy * level.z + level.xy;
    float lit = texture(shadow_maps, vec4(uv + 0.5, level.w, max(place.z, 0.0)));
    return abs(uv.x) < 0.5 && abs(uv.y) < 0.5 ? lit : 1.0;
#else
    return 1.0;
#endif
}
