// All the layers along one ray. Those that fill space are unrolled by EACH_LAYER, which the
// program's features define. Volumes can be many, so a ray loops over those in its tile.
#include "lib/fog/layer.glsl"

layout(binding = VOLUMES_UNIT) uniform sampler2D volume_table; // a LayerData in each row
layout(binding = VOLUME_TILES_UNIT) uniform usampler2D volume_tiles;

Medium media[LAYER_SLOTS];
Ray media_ray;
float media_distance;
float media_noise = 1; // what 3D noise makes of a volume's optical depth
uvec2 volumes_met;     // a bit for each

// Takes a volume out of `left`, or gives the empty one.
Medium next_volume(inout uvec2 left) {
    bool low = left.x != 0u;
    uint word = low ? left.x : left.y, rest = word & (word - 1u);
    int row = word == 0u ? VOLUME_SLOTS : findLSB(word) + (low ? 0 : 32);
    left = low ? uvec2(rest, left.y) : uvec2(0u, rest);
#define PART(column) texelFetch(volume_table, ivec2(column, row), 0)
    LayerData layer = LayerData(PART(0), PART(1), PART(2), PART(3), PART(4), PART(5), PART(6),
                                PART(7), PART(8), PART(9), vec4[](PART(10), PART(11), PART(12)));
    Medium m =
        medium_along(layer, VOLUME_FEATURES, int(layer.profile.w), media_ray, media_distance);
    m.gain *= HAS(m, LAYER_3D_NOISE) ? media_noise : 1.0;
    return m;
}

// Calls visit(inout Medium, inout state) for every layer.
#define VISIT_LAYER(slot, features, visit, state) visit(media[slot], state);
#if VOLUME_FEATURES != 0
#define EACH_MEDIUM(visit, state)                                                                  \
    EACH_LAYER(VISIT_LAYER, visit, state) {                                                        \
        uvec2 left = volumes_met;                                                                  \
        do {                                                                                       \
            Medium volume = next_volume(left);                                                     \
            visit(volume, state);                                                                  \
        } while (left != uvec2(0));                                                                \
    }
#else
#define EACH_MEDIUM(visit, state) EACH_LAYER(VISIT_LAYER, visit, state)
#endif

#define TAKE_HANDED(n)                                                                             \
    if (slot == n) {                                                                               \
        layer.color = layer_color##n, layer.profile.xyz = layer_profile##n;                        \
        layer.distances = layer_distances##n, layer.shaping = layer_shaping##n;                    \
        layer.sun = layer_sun##n;                                                                  \
    }

// With the parts that lib/handed.glsl has brought.
LayerData layer_in(int slot) {
    LayerData layer = fog.layers[slot];
    TAKE_HANDED(0);
    TAKE_HANDED(1);
    TAKE_HANDED(2);
    return layer;
}

#define PREPARE_LAYER(slot, features, ray, distance)                                               \
    media[slot] = medium_along(layer_in(slot), features, features, ray, distance);

void prepare_media(Ray ray, float distance) {
    media_ray = ray;
    media_distance = distance;
    media_noise = 1;
    EACH_LAYER(PREPARE_LAYER, ray, distance)
    volumes_met = texelFetch(volume_tiles, ivec2(ray.pixel * (1.0 / VOLUME_TILE_SIZE)), 0).xy;
}

bool is_volume(Medium m) {
    return ANY(VOLUMES) && (m.may & VOLUMES) != 0;
}

// Where the ray enters and leaves a volume.
vec2 volume_span(Medium m) {
    vec3 o = by_rows(m.layer.to_volume, vec4(m.ray.origin, 1));
    vec3 d = by_rows(m.layer.to_volume, vec4(m.ray.direction, 0));
    return HAS(m, LAYER_SPHERE) ? sphere_span(o, d) : box_span(o, d);
}

// A tile's volumes are many more than one ray meets, which matters when they are visited often.
void forget_volumes_missed() {
#if VOLUME_FEATURES != 0
    uvec2 left = volumes_met;
    do {
        uvec2 before = left;
        vec2 span = clamp(volume_span(next_volume(left)), 0.0, media_distance);
        volumes_met ^= span.y > span.x || ANY(LAYER_POOL) ? uvec2(0) : before ^ left;
    } while (left != uvec2(0));
#endif
}
