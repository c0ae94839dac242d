#include "raster/kernel/varying.h"

#include "raster/kernel/texture.h"

enum { RED = 1, GREEN = 2, BLUE = 4, ALPHA = 8, RGB = RED | GREEN | BLUE };

// Places on a surface, one in each lane.
typedef struct Surfels {
    const RasterMaterial *material;
    const LaneRecords *records;
    Floats x, y;
    Floats uv_block[RECORD_BLOCK];
    Floats per_weight;
    int uv_set; // that `coordinates` is of, or −1
    Coordinates coordinates;
} Surfels;

INLINE void load(const Surfels *at, RecordBlock block, Floats numbers[RECORD_BLOCK]) {
    load_block(at->records, block_start(at->material->blocks, block), RECORD_BLOCK, numbers);
}

static void begin(Surfels *at, const RasterMaterial *material, const LaneRecords *records, Floats x,
                  Floats y) {
    at->material = material, at->records = records, at->x = x, at->y = y, at->uv_set = -1;
    load(at, BLOCK_UVS, at->uv_block);
    at->per_weight = 1 / plane_at(at->uv_block + RECORD_WEIGHT, x, y);
}

static void find_coordinates(Surfels *at, int uv_set) {
    Floats further[RECORD_BLOCK];
    if (uv_set >= 2) {
        load(at, BLOCK_FURTHER_UVS, further);
    }
    const Floats *weight = at->uv_block + RECORD_WEIGHT;
    const Floats *us = (uv_set >= 2 ? further : at->uv_block) + RECORD_UVS + uv_set % 2 * 2 * PLANE;
    const Floats *vs = us + PLANE;
    Floats scale = at->per_weight;
    Floats u = plane_at(us, at->x, at->y) * scale, v = plane_at(vs, at->x, at->y) * scale;
    at->coordinates = (Coordinates){u,
                                    v,
                                    (us[0] - u * weight[0]) * scale,
                                    (vs[0] - v * weight[0]) * scale,
                                    (us[1] - u * weight[1]) * scale,
                                    (vs[1] - v * weight[1]) * scale};
    at->uv_set = uv_set;
}

// An empty slot is white.
INLINE void look_up(Surfels *at, TextureSlot slot, unsigned channels, Floats rgba[4]) {
    const Texture *texture = at->material->textures[slot];
    if (!texture) {
        rgba[0] = rgba[1] = rgba[2] = rgba[3] = floats(1);
        return;
    }
    const TextureUse *use = &at->material->source->maps->slots[slot];
    if (use->uv_set != at->uv_set) {
        find_coordinates(at, use->uv_set);
    }
    KERNEL(filter_texture)(texture, use, &at->coordinates, channels, rgba);
}

// What the material's own colour and alpha are multiplied by.
INLINE void find_color(Surfels *at, unsigned channels, Floats rgba[4]) {
    look_up(at, SLOT_COLOR, channels, rgba);
    if (at->material->blocks & 1U << BLOCK_COLORS) {
        Floats planes[RECORD_BLOCK];
        load(at, BLOCK_COLORS, planes);
        for (int c = 0; c < 4; c++) {
            rgba[c] *= clamped(plane_at(planes + c * PLANE, at->x, at->y) * at->per_weight, 0, 1);
        }
    }
    if (channels & ALPHA) {
        Floats opacity[4];
        look_up(at, SLOT_OPACITY, RED, opacity);
        rgba[3] *= opacity[0];
    }
}

Floats KERNEL(triangle_alpha)(const Tile *tile, uint32_t id, Floats x, Floats y) {
    const RasterMaterial *material = tile->clusters[id / CLUSTER_SIZE].draw->material;
    Floats rgba[4] = {[3] = floats(1)};
    if (material->blocks & 1U << BLOCK_UVS) {
        LaneRecords records = {tile->records, {tile->record_starts[id]}, true};
        Surfels at;
        begin(&at, material, &records, x, y);
        find_color(&at, ALPHA, rgba);
    }
    return rgba[3] * (float)material->source->alpha;
}

INLINE Vectors robust_unit(Vectors v) {
    return vectors_unit(vectors_scale(v, 1 / vectors_taxicab_length(v)));
}

// A gradient over the triangle, laid flat on the smooth surface.
INLINE Vectors gradient_of(const Floats block[RECORD_BLOCK], const float row[2], Vectors normal) {
    const Floats *u = block + RECORD_U_GRADIENT, *v = block + RECORD_V_GRADIENT;
    Vectors gradient = {row[0] * u[0] + row[1] * v[0], row[0] * u[1] + row[1] * v[1],
                        row[0] * u[2] + row[1] * v[2]};
    return robust_unit(vectors_sub(gradient, vectors_scale(normal, vectors_dot(normal, gradient))));
}

static Vectors mapped_normal(Surfels *at, Vectors normal) {
    const DrawMaterial *material = at->material->source;
    Floats block[RECORD_BLOCK], texel[4];
    load(at, BLOCK_TANGENTS, block);
    look_up(at, SLOT_NORMAL, RGB, texel);
    normal = robust_unit(normal);
    Vectors right, up;
    if (material->mesh && material->mesh->tangents) {
        right = robust_unit(planes_at(block + RECORD_TANGENT, at->x, at->y));
        up = vectors_scale(vectors_cross(normal, right), block[RECORD_HANDEDNESS]);
    } else {
        const float *transform = material->maps->slots[SLOT_NORMAL].transform;
        right = gradient_of(block, transform, normal);
        up = vectors_scale(gradient_of(block, transform + 3, normal), floats(-1)); // v runs down
    }
    float scale = (float)material->maps->normal_scale;
    return vectors_add(vectors_add(vectors_scale(right, (2 * texel[0] - 1) * scale),
                                   vectors_scale(up, (2 * texel[1] - 1) * scale)),
                       vectors_scale(normal, 2 * texel[2] - 1));
}

// Files often keep occlusion in the red of the texture of roughness and metalness.
static bool shares_occlusion(const RasterMaterial *material) {
    const Texture *texture = material->textures[SLOT_OCCLUSION];
    if (!texture || texture != material->textures[SLOT_METALLIC_ROUGHNESS]) {
        return false;
    }
    const TextureUse *a = &material->source->maps->slots[SLOT_OCCLUSION];
    const TextureUse *b = &material->source->maps->slots[SLOT_METALLIC_ROUGHNESS];
    bool same = a->uv_set == b->uv_set;
    for (int i = 0; i < 6; i++) {
        same &= a->transform[i] == b->transform[i];
    }
    return same;
}

static void find_finish(Surfels *at, MaterialValues *values) {
    const DrawMaterial *material = at->material->source;
    const TextureSet *maps = material->maps;
    bool shared = shares_occlusion(at->material), glossiness = maps->specular_glossiness;
    Floats texel[4], metalness[4], occlusion[4];
    look_up(at, SLOT_METALLIC_ROUGHNESS,
            glossiness ? RGB | ALPHA
            : shared   ? RGB
                       : GREEN | BLUE,
            texel);
    look_up(at, SLOT_METALLIC, RED, metalness);
    occlusion[0] = texel[0];
    if (!shared) {
        look_up(at, SLOT_OCCLUSION, RED, occlusion);
    }
    float roughness = (float)material->roughness;
    Floats metallic = (float)material->metallic *
                      (at->material->textures[SLOT_METALLIC] ? metalness[0] : texel[2]);
    values->finish =
        pack_finish(glossiness ? 1 - (1 - roughness) * texel[3] : roughness * texel[1], metallic,
                    1 + (float)maps->occlusion_strength * (occlusion[0] - 1), material);
    if (glossiness) {
        const double factors[] = {maps->specular.r, maps->specular.g, maps->specular.b};
        values->specular = ints(SPECULAR_GIVEN);
        for (int c = 0; c < 3; c++) {
            values->specular |= unit_bits(square_root((float)factors[c] * texel[c]), SPECULAR_BITS)
                                << c * SPECULAR_BITS;
        }
    }
}

void KERNEL(vary_material)(const RasterMaterial *material, const LaneRecords *records, Floats x,
                           Floats y, MaterialValues *values) {
    Surfels at;
    begin(&at, material, records, x, y);
    Floats rgba[4];
    find_color(&at, material->translucent ? RGB | ALPHA : RGB, rgba);
    values->color =
        (Vectors){values->color.x * rgba[0], values->color.y * rgba[1], values->color.z * rgba[2]};
    values->alpha *= rgba[3];
    Color emissive = material->source->emissive;
    look_up(&at, SLOT_EMISSIVE, RGB, rgba);
    values->emissive = (Vectors){(float)emissive.r * rgba[0], (float)emissive.g * rgba[1],
                                 (float)emissive.b * rgba[2]};
    if (material->source->maps) {
        find_finish(&at, values);
    }
    if (material->textures[SLOT_NORMAL]) {
        values->normal = mapped_normal(&at, values->normal);
    }
}
