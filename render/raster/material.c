#include "raster/material.h"

#include "frame/uniforms.h"

static bool is_read(TextureSlot slot, const DrawMaterial *source, Purpose purpose) {
    bool has_alpha = source->alpha_mode != ALPHA_OPAQUE, shaded = purpose == DRAW_COLOR;
    switch (slot) {
    case SLOT_COLOR:
        return shaded || has_alpha;
    case SLOT_OPACITY:
        return has_alpha;
    case SLOT_EMISSIVE:
        return shaded;
    default:
        return shaded && !source->unlit;
    }
}

static bool is_srgb(TextureSlot slot, const TextureSet *maps) {
    return slot == SLOT_COLOR || slot == SLOT_EMISSIVE ||
           (slot == SLOT_METALLIC_ROUGHNESS && maps->specular_glossiness);
}

void raster_material_begin(RasterMaterial *material, const DrawMaterial *source, Purpose purpose,
                           TextureRequests *requests, Arena *arena) {
    material->source = source;
    for (TextureSlot slot = 0; source->maps && slot < SLOT_COUNT; slot++) {
        const File *image = source->maps->slots[slot].image;
        if (image && is_read(slot, source, purpose)) {
            *LIST_PUSH(arena, requests) =
                (TextureRequest){image, is_srgb(slot, source->maps), &material->textures[slot]};
        }
    }
}

int raster_material_texels(const RasterMaterial *material) {
    const DrawMaterial *source = material->source;
    Color emissive = source->emissive;
    bool emits = emissive.r != 0 || emissive.g != 0 || emissive.b != 0;
    return emits || (source->maps && source->maps->specular_glossiness) ? EXTENDED_TEXELS
                                                                        : BASIC_TEXELS;
}

void raster_material_finish(RasterMaterial *material, Purpose purpose, bool has_vertex_alpha) {
    const DrawMaterial *source = material->source;
    const Texture *color = material->textures[SLOT_COLOR];
    // Many files mark solid surfaces as blended.
    bool varies =
        has_vertex_alpha || (color && color->translucent) || material->textures[SLOT_OPACITY];
    bool blended = source->alpha_mode == ALPHA_BLEND, shaded = purpose == DRAW_COLOR;
    material->alpha_cutoff = (float)(blended ? SOLID_ALPHA : source->alpha_cutoff);
    material->translucent = blended && shaded && (varies || source->alpha < 1);
    material->cut_out = (source->alpha_mode == ALPHA_MASK || (blended && !shaded)) &&
                        (varies || source->alpha < material->alpha_cutoff);

    unsigned blocks = source->mesh && source->mesh->colors ? 1U << BLOCK_COLORS : 0;
    for (TextureSlot slot = 0; slot < SLOT_COUNT; slot++) {
        if (material->textures[slot]) {
            blocks |= 1U << (source->maps->slots[slot].uv_set < 2 ? BLOCK_UVS : BLOCK_FURTHER_UVS);
        }
    }
    blocks |= material->textures[SLOT_NORMAL] ? 1U << BLOCK_TANGENTS : 0;
    blocks |= blocks || raster_material_texels(material) > BASIC_TEXELS ? 1U << BLOCK_UVS : 0;
    material->blocks = 1U << BLOCK_BASIC | (shaded || material->cut_out ? blocks : 0);
}
