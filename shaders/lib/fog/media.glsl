// All the layers along one ray. Those that fill space, and a lone marched volume, are unrolled by
// EACH_LAYER, which the program's features define. Volumes can be many, so a ray loops over those
// in its tile.
#include "lib/fog/layer.glsl"

layout(binding = VOLUME_TILES_UNIT) uniform usampler2D volume_tiles;

Medium media[LAYER_SLOTS];
Ray media_ray;
float media_distance;
float volumes_gain = 1; // what noise and grids make of a volume's optical depth
uvec2 volumes_met;      // a bit for each

// Clears the lowest bit that is set, and gives its number, or −1 if there is none.
int take_bit(inout uvec2 bits) {
    bool low = bits.x != 0u;
    uint word = low ? bits.x : bits.y, rest = word & (word - 1u);
    bits = low ? uvec2(rest, bits.y) : uvec2(0u, rest);
    return word == 0u ? -1 : findLSB(word) + (low ? 0 : 32);
}

// Takes a volume out of `left`, or gives the empty one.
Medium next_volume(inout uvec2 left) {
    int index = take_bit(left), row = index < 0 ? VOLUME_SLOTS : index;
    LayerData layer = volumes[row];
    Medium m = medium_along(layer, VOLUME_FEATURES, layer.bits, media_ray, media_distance);
    m.gain *= HAS(m, LAYER_HETEROGENEOUS) ? volumes_gain : 1.0;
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

#define TAKE_MEMBER(X, n, type, member) layer.member = layer##n##_##member;

// With the members that block.glsl passes as flat uniforms.
LayerData layer_in(int slot) {
    LayerData layer = fog.layers[slot];
    if (slot == 0) {
        LAYER_MEMBERS(TAKE_MEMBER, _, 0)
        layer.sunlight = layer0_sunlight, layer.sun_shape = layer0_sun_shape;
        layer.noise_origin = layer0_noise_origin, layer.noise_frequency = layer0_noise_frequency;
        layer.noise_gain = layer0_noise_gain, layer.noise_octaves = layer0_noise_octaves;
        layer.albedo = layer0_albedo, layer.anisotropy = layer0_anisotropy;
        layer.ambient = layer0_ambient, layer.softness = layer0_softness;
        layer.to_volume = vec4[](layer0_row0, layer0_row1, layer0_row2);
    } else if (slot == 1) {
        LAYER_MEMBERS(TAKE_MEMBER, _, 1)
    } else if (slot == 2) {
        LAYER_MEMBERS(TAKE_MEMBER, _, 2)
    }
    return layer;
}

#define PREPARE_LAYER(slot, features, ray, distance)                                               \
    media[slot] = medium_along(layer_in(slot), features, features, ray, distance);

void prepare_media(Ray ray, float distance) {
    media_ray = ray;
    media_distance = distance;
    volumes_gain = 1;
    EACH_LAYER(PREPARE_LAYER, ray, distance)
    volumes_met = texelFetch(volume_tiles, ivec2(ray.pixel * (1.0 / VOLUME_TILE_SIZE)), 0).xy;
}

// As EACH_MEDIUM, for a line other than the ray: it visits every volume that dims light.
#define EACH_DIMMING_MEDIUM(visit, state)                                                          \
    {                                                                                              \
        uvec2 on_ray = volumes_met;                                                                \
        volumes_met = uvec2(fog.dimming_low, fog.dimming_high);                                    \
        EACH_MEDIUM(visit, state)                                                                  \
        volumes_met = on_ray;                                                                      \
    }

// Where a line enters and leaves a volume.
vec2 volume_span(Medium m, vec3 origin, vec3 direction) {
    vec3 o = by_rows(m.layer.to_volume, vec4(origin, 1));
    vec3 d = by_rows(m.layer.to_volume, vec4(direction, 0));
    return HAS(m, LAYER_SPHERE) ? sphere_span(o, d) : box_span(o, d);
}

// The part of a line outside which the layer has no density.
vec2 medium_span(Medium m, vec3 origin, vec3 direction) {
    if (HAS(m, LAYER_GROUND)) {
        float rise = nonzero(direction.y);
        float top = (m.layer.thickness - m.layer.height - origin.y) / rise;
        return rise > 0 ? vec2(0, top) : vec2(top, ENDLESS);
    }
    return is_volume(m) ? volume_span(m, origin, direction) : vec2(0, ENDLESS);
}

// A tile's volumes are many more than one ray meets, which matters when they are visited often.
void forget_volumes_missed() {
#if VOLUME_FEATURES != 0
    uvec2 left = volumes_met;
    do {
        uvec2 before = left;
        vec2 span = clamp(volume_span(next_volume(left), media_ray.origin, media_ray.direction),
                          0.0, media_distance);
        volumes_met ^= span.y > span.x || ANY(LAYER_POOL) ? uvec2(0) : before ^ left;
    } while (left != uvec2(0));
#endif
}
