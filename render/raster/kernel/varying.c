#include "raster/kernel/varying.h"

#include "raster/kernel/surfels.h"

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
    Floats rgba[4] = {[3] = floats(1)}, clearness[4] = {floats(1)};
    if (material->blocks & 1U << BLOCK_UVS) {
        LaneRecords records = {tile->records, {tile->record_starts[id]}, true};
        Surfels at;
        KERNEL(surfels_begin)(&at, material, &records, x, y);
        find_color(&at, ALPHA, rgba);
        look_up(&at, SLOT_TRANSMISSION, RED, clearness);
    }
    Floats alpha = material->source->alpha_mode == ALPHA_OPAQUE
                       ? floats(1)
                       : rgba[3] * (float)material->source->alpha;
    return choose(less(clearness[0] * material->shadow_transmission, floats(SOLID_ALPHA)), alpha,
                  floats(0));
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

static bool varies_orm(const RasterMaterial *material) {
    return material->textures[SLOT_METALLIC_ROUGHNESS] || material->textures[SLOT_METALLIC] ||
           material->textures[SLOT_OCCLUSION] || material->source->maps->specular_glossiness;
}

static void find_orm(Surfels *at, MaterialValues *values) {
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
    values->orm =
        pack_orm(glossiness ? 1 - (1 - roughness) * texel[3] : roughness * texel[1], metallic,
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
    KERNEL(surfels_begin)(&at, material, records, x, y);
    Floats rgba[4];
    find_color(&at, material->translucent ? RGB | ALPHA : RGB, rgba);
    values->color =
        (Vectors){values->color.x * rgba[0], values->color.y * rgba[1], values->color.z * rgba[2]};
    // Glass is drawn in layers even if its alpha is to be ignored.
    values->alpha =
        material->source->alpha_mode == ALPHA_BLEND ? values->alpha * rgba[3] : floats(1);
    Color emissive = material->source->emissive;
    look_up(&at, SLOT_EMISSIVE, RGB, rgba);
    values->emissive = (Vectors){(float)emissive.r * rgba[0], (float)emissive.g * rgba[1],
                                 (float)emissive.b * rgba[2]};
    if (material->source->maps && varies_orm(material)) {
        find_orm(&at, values);
    }
    if (material->source->maps && material->textures[SLOT_NORMAL]) {
        values->normal = KERNEL(mapped_normal)(
            &at, SLOT_NORMAL, material->source->maps->normal_scale, values->normal);
    }
}
