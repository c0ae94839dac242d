#include "raster/material.h"

#include "base/memory.h"
#include "frame/uniforms.h"

static bool is_read(TextureSlot slot, const DrawMaterial *source, Purpose purpose) {
    bool has_alpha = source->alpha_mode != ALPHA_OPAQUE, shaded = purpose == DRAW_COLOR;
    switch (slot) {
    case SLOT_COLOR:
        return shaded || has_alpha;
    case SLOT_OPACITY:
        return has_alpha;
    case SLOT_TRANSMISSION:
        return purpose != DRAW_AOVS && source->lobes & LOBE_TRANSMISSION;
    case SLOT_EMISSIVE:
        return shaded;
    default:
        return shaded && !source->unlit;
    }
}

static bool is_srgb(TextureSlot slot, const TextureSet *maps) {
    return slot_is_srgb(slot) || (slot == SLOT_METALLIC_ROUGHNESS && maps->specular_glossiness);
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
    if (source->lobes) {
        return LOBED_TEXELS;
    }
    Color emissive = source->emissive;
    bool emits = emissive.r != 0 || emissive.g != 0 || emissive.b != 0;
    return emits || (source->maps && source->maps->specular_glossiness) ? EXTENDED_TEXELS
                                                                        : BASIC_TEXELS;
}

// A mesh without tangents takes them from the coordinates of its first texture that needs some.
static bool choose_tangents(RasterMaterial *material) {
    static const TextureSlot slots[] = {SLOT_NORMAL, SLOT_CLEARCOAT_NORMAL, SLOT_ANISOTROPY};
    for (size_t i = 0; i < COUNT_OF(slots); i++) {
        if (material->textures[slots[i]]) {
            material->tangent_uv_set = material->source->maps->slots[slots[i]].uv_set;
            return true;
        }
    }
    return material->source->lobes & LOBE_ANISOTROPY;
}

// Glass is drawn in layers, lets the light of shadow maps through, and is solid for ground truth.
static void finish_glass(RasterMaterial *material, Purpose purpose) {
    const DrawMaterial *source = material->source;
    material->translucent = purpose == DRAW_COLOR;
    if (purpose == DRAW_SHADOW) {
        const TextureUse *slots = source->maps->slots;
        bool metal_varies = slots[SLOT_METALLIC_ROUGHNESS].image || slots[SLOT_METALLIC].image;
        material->shadow_transmission =
            (float)(source->maps->lobes.transmission * (metal_varies ? 1 : 1 - source->metallic));
        material->cut_out |= material->shadow_transmission >= SOLID_ALPHA;
        material->alpha_cutoff =
            source->alpha_mode == ALPHA_OPAQUE ? SOLID_ALPHA : fmaxf(material->alpha_cutoff, 1e-6F);
    }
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
    if (source->lobes & LOBE_TRANSMISSION) {
        finish_glass(material, purpose);
    }

    unsigned blocks = source->mesh && source->mesh->colors ? 1U << BLOCK_COLORS : 0;
    for (TextureSlot slot = 0; slot < SLOT_COUNT; slot++) {
        if (material->textures[slot]) {
            blocks |= 1U << (source->maps->slots[slot].uv_set < 2 ? BLOCK_UVS : BLOCK_FURTHER_UVS);
        }
    }
    blocks |= shaded && choose_tangents(material) ? 1U << BLOCK_TANGENTS : 0;
    blocks |= blocks || raster_material_texels(material) > BASIC_TEXELS ? 1U << BLOCK_UVS : 0;
    material->blocks = 1U << BLOCK_BASIC | (shaded || material->cut_out ? blocks : 0);
}
