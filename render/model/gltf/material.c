#include "model/gltf/material.h"

#include "model/gltf/lobes.h"
#include "model/gltf/texture.h"

static void read_base_color(Gltf *gltf, const json_t *holder, const char *key, Surface *surface) {
    double rgba[] = {1, 1, 1, 1};
    gltf_numbers(gltf, holder, key, rgba, 4);
    surface->color = (Color){rgba[0], rgba[1], rgba[2]};
    surface->alpha = rgba[3];
}

static void read_metallic_roughness(Gltf *gltf, const json_t *pbr, Surface *surface) {
    read_base_color(gltf, pbr, "baseColorFactor", surface);
    surface->metallic = gltf_number(gltf, pbr, "metallicFactor", 1);
    surface->roughness = gltf_number(gltf, pbr, "roughnessFactor", 1);
    surface->textures[SLOT_COLOR] = gltf_texture(gltf, pbr, "baseColorTexture");
    surface->textures[SLOT_METALLIC_ROUGHNESS] =
        gltf_texture(gltf, surface->unlit ? NULL : pbr, "metallicRoughnessTexture");
}

static void read_specular_glossiness(Gltf *gltf, const json_t *pbr, Surface *surface) {
    surface->specular_glossiness = true;
    read_base_color(gltf, pbr, "diffuseFactor", surface);
    surface->specular = gltf_color(gltf, pbr, "specularFactor", 1);
    surface->roughness = 1 - gltf_number(gltf, pbr, "glossinessFactor", 1);
    surface->textures[SLOT_COLOR] = gltf_texture(gltf, pbr, "diffuseTexture");
    surface->textures[SLOT_METALLIC_ROUGHNESS] =
        gltf_texture(gltf, pbr, "specularGlossinessTexture");
}

static void read_details(Gltf *gltf, const json_t *material, Surface *surface) {
    const json_t *strength = gltf_extension(material, "KHR_materials_emissive_strength");
    surface->emissive = color_scale(gltf_color(gltf, material, "emissiveFactor", 0),
                                    gltf_number(gltf, strength, "emissiveStrength", 1));
    surface->normal_scale =
        gltf_number(gltf, json_object_get(material, "normalTexture"), "scale", 1);
    surface->occlusion_strength =
        gltf_number(gltf, json_object_get(material, "occlusionTexture"), "strength", 1);
    surface->textures[SLOT_NORMAL] = gltf_texture(gltf, material, "normalTexture");
    surface->textures[SLOT_OCCLUSION] = gltf_texture(gltf, material, "occlusionTexture");
    surface->textures[SLOT_EMISSIVE] = gltf_texture(gltf, material, "emissiveTexture");
}

const Surface *gltf_surface(Gltf *gltf, const json_t *material) {
    static const char *const alpha_modes[] = {"OPAQUE", "MASK", "BLEND", NULL};
    Surface **memo = GLTF_MEMO(gltf, material, 0, Surface *);
    if (*memo) {
        return *memo;
    }
    Surface *surface = *memo = ARENA_NEW(gltf->import->arena, Surface, 1);
    surface->alpha_mode = gltf_keyword(gltf, material, "alphaMode", alpha_modes, ALPHA_OPAQUE);
    surface->alpha_cutoff = gltf_number(gltf, material, "alphaCutoff", 0.5);
    surface->double_sided = gltf_flag(gltf, material, "doubleSided", false);
    surface->unlit = gltf_extension(material, "KHR_materials_unlit") != NULL;
    const json_t *glossy = gltf_extension(material, "KHR_materials_pbrSpecularGlossiness");
    if (glossy && !surface->unlit) {
        read_specular_glossiness(gltf, glossy, surface);
    } else {
        read_metallic_roughness(gltf, json_object_get(material, "pbrMetallicRoughness"), surface);
    }
    // What else an unlit material has is only for viewers without that extension.
    read_details(gltf, surface->unlit ? NULL : material, surface);
    gltf_read_lobes(gltf, surface->unlit || glossy ? NULL : material, surface);
    return surface;
}
