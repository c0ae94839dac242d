// The sun's shadow maps: nested squares, each finer than the one before. Depth grows sunwards.

layout(binding = SHADOW_UNIT) uniform sampler2DArrayShadow shadow_maps;

// The share of the sun that reaches a point. A surface gives its normal, and is lifted along it by
// about a texel so that it does not shade itself.
float sunlight_at(vec3 point, vec3 normal) {
#ifdef SHADOWS
    vec3 place = by_rows(lighting.to_shadow, vec4(point, 1));
    vec4 level = lighting.shadow_levels[0];
    float layer = 0;
    for (int finer = 1; finer < SHADOW_LEVELS; finer++) {
        vec4 candidate = lighting.shadow_levels[finer];
        vec2 from_middle = abs(place.xy * candidate.z + candidate.xy);
        bool inside = max(from_middle.x, from_middle.y) < 0.49;
        level = inside ? candidate : level;
        layer = inside ? finer : layer;
    }
    place += by_rows(lighting.to_shadow, vec4(normal * (1.5 * level.w), 0));
    vec2 uv = place.xy * level.z + level.xy;
    float lit = texture(shadow_maps, vec4(uv + 0.5, layer, max(place.z, 0.0)));
    return max(abs(uv.x), abs(uv.y)) < 0.5 ? lit : 1.0;
#else
    return 1.0;
#endif
}
