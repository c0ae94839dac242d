#include "world/material.h"

#include "base/memory.h"

static double number_or(double value, double fallback) {
    return isnan(value) ? fallback : value;
}

static Color color_or(Color value, Color fallback) {
    return isnan(value.r) ? fallback : value;
}

static const char *file_or(const char *value, const char *fallback) {
    return value ? value : fallback;
}

Material material_inherit(const Material *own, const Material *inherited) {
    const double *repeat = (isnan(own->texture_repeat[0]) ? inherited : own)->texture_repeat;
    return (Material){
        .color = color_or(own->color, inherited->color),
        .roughness = number_or(own->roughness, inherited->roughness),
        .metallic = number_or(own->metallic, inherited->metallic),
        .emissive = color_or(own->emissive, inherited->emissive),
        .emissive_intensity = number_or(own->emissive_intensity, inherited->emissive_intensity),
        .opacity = number_or(own->opacity, inherited->opacity),
        .alpha_cutoff = number_or(own->alpha_cutoff, inherited->alpha_cutoff),
        .transmission = number_or(own->transmission, inherited->transmission),
        .ior = number_or(own->ior, inherited->ior),
        .thickness = number_or(own->thickness, inherited->thickness),
        .unlit = own->unlit ? own->unlit : inherited->unlit,
        .flat = own->flat ? own->flat : inherited->flat,
        .texture = file_or(own->texture, inherited->texture),
        .normal_texture = file_or(own->normal_texture, inherited->normal_texture),
        .metallic_roughness_texture =
            file_or(own->metallic_roughness_texture, inherited->metallic_roughness_texture),
        .occlusion_texture = file_or(own->occlusion_texture, inherited->occlusion_texture),
        .emissive_texture = file_or(own->emissive_texture, inherited->emissive_texture),
        .texture_repeat = {repeat[0], repeat[1]}};
}

static bool open_textures(TextureSet *maps, const Material *given, const FileSource *files,
                          Arena *arena, Error *error) {
    const struct {
        const char *name, *field;
    } named[] = {
        [SLOT_COLOR] = {given->texture, "texture"},
        [SLOT_METALLIC_ROUGHNESS] = {given->metallic_roughness_texture,
                                     "metallic_roughness_texture"},
        [SLOT_NORMAL] = {given->normal_texture, "normal_texture"},
        [SLOT_OCCLUSION] = {given->occlusion_texture, "occlusion_texture"},
        [SLOT_EMISSIVE] = {given->emissive_texture, "emissive_texture"},
    };
    for (size_t slot = 0; slot < COUNT_OF(named); slot++) {
        if (!named[slot].name) {
            continue;
        }
        File *image = ARENA_NEW(arena, File, 1);
        if (!file_open(files, named[slot].name, NULL, arena, image, error)) {
            error_locate(error, "/%s", named[slot].field);
            return false;
        }
        maps->slots[slot] = (TextureUse){.image = image, .transform = {1, 0, 0, 0, 1, 0}};
    }
    return true;
}

// Gives NULL for maps that hold nothing.
static const TextureSet *finish_maps(TextureSet *maps, bool needed, const double repeat[2],
                                     Arena *arena) {
    Hash key = {0};
    for (size_t slot = 0; slot < SLOT_COUNT; slot++) {
        TextureUse *use = &maps->slots[slot];
        if (!use->image) {
            continue;
        }
        for (size_t i = 0; i < COUNT_OF(use->transform); i++) {
            use->transform[i] *= (float)number_or(repeat[i / 3], 1);
        }
        key = hash_more(hash_more(key, &slot, sizeof slot), &use->image->key, sizeof(Hash));
        key = HASH_FROM(key, use, TextureUse, uv_set);
        needed = true;
    }
    if (!needed) {
        return NULL;
    }
    maps->key = HASH_FROM(key, maps, TextureSet, specular_glossiness);
    return arena_copy(arena, maps, sizeof *maps);
}

static void resolve_alpha(DrawMaterial *material, const Material *given, const Surface *surface,
                          bool translucent) {
    material->alpha = number_or(given->opacity, surface->alpha);
    material->alpha_cutoff = number_or(given->alpha_cutoff, surface->alpha_cutoff);
    material->alpha_mode = surface->alpha_mode;
    if (!isnan(given->alpha_cutoff)) {
        material->alpha_mode = ALPHA_MASK;
    } else if (given->opacity < 1 || translucent) {
        material->alpha_mode = ALPHA_BLEND;
    }
}

// A closed shape is solid glass, and a mesh a thin wall unless its file says otherwise.
static double usual_thickness(const DrawMaterial *material, const Lobes *lobes) {
    if (material->mesh || material->shape == SHAPE_PLANE) {
        return lobes->thickness;
    }
    return 1;
}

static void resolve_lobes(DrawMaterial *material, const Material *given, const Surface *surface,
                          TextureSet *maps) {
    Lobes *lobes = &maps->lobes;
    *lobes = surface->lobes ? *surface->lobes : LOBES_PLAIN;
    lobes->transmission = number_or(given->transmission, lobes->transmission);
    lobes->ior = number_or(given->ior, lobes->ior);
    lobes->thickness = number_or(given->thickness, usual_thickness(material, lobes));
    maps->is_ball = !material->mesh && material->shape == SHAPE_SPHERE && isnan(given->thickness);
    material->lobes = material->unlit ? 0 : lobes_in_use(lobes, maps->slots);
    // A volume is entered once, at its front. Its back would tint and refract it a second time.
    if (material->lobes & LOBE_TRANSMISSION && surface->lobes && surface->lobes->thickness > 0 &&
        !maps->slots[SLOT_TRANSMISSION].image) {
        material->double_sided = false;
    }
}

bool material_refracts(const DrawMaterial *material) {
    return material->lobes & LOBE_TRANSMISSION && material->maps->lobes.ior > 1 &&
           (material->maps->lobes.thickness > 0 || material->roughness > 0);
}

bool material_resolve(DrawMaterial *material, const Material *given, const Surface *surface,
                      const TextureSource *textures, Arena *arena, Error *error) {
    static const Surface plain = {.color = {0.603827, 0.603827, 0.603827}, // #cccccc
                                  .alpha = 1,
                                  .roughness = 0.8,
                                  .normal_scale = 1,
                                  .occlusion_strength = 1};
    const Color white = {1, 1, 1};
    const Surface *base = surface ? surface : &plain;
    TextureSet maps = {.specular_glossiness = base->specular_glossiness && isnan(given->metallic),
                       .specular = base->specular,
                       .normal_scale = base->normal_scale,
                       .occlusion_strength = base->occlusion_strength};
    memcpy(maps.slots, base->textures, sizeof maps.slots);
    if (!open_textures(&maps, given, textures->files, arena, error)) {
        return false;
    }
    bool translucent = false;
    if (given->texture &&
        !textures->inspect(textures->context, maps.slots[SLOT_COLOR].image, &translucent, error)) {
        error_locate(error, "/texture");
        return false;
    }

    const Mesh *mesh = material->mesh;
    bool is_plain_glass = !surface && given->transmission > 0;
    bool painted = given->texture || is_plain_glass || (!surface && mesh && mesh->colors);
    bool has_map = given->metallic_roughness_texture;
    material->color = color_or(given->color, painted ? white : base->color);
    material->emissive =
        color_scale(color_or(given->emissive, given->emissive_texture ? white : base->emissive),
                    number_or(given->emissive_intensity, 1));
    material->roughness = number_or(given->roughness, has_map          ? 1
                                                      : is_plain_glass ? 0
                                                                       : base->roughness);
    material->metallic = number_or(given->metallic, has_map ? 1 : base->metallic);
    material->unlit = given->unlit ? given->unlit == TOGGLE_ON : base->unlit;
    material->flat = given->flat == TOGGLE_ON || (mesh && !mesh->normals);
    if (mesh && mesh->topology != TOPOLOGY_TRIANGLES) {
        material->unlit |= !mesh->normals;
        material->flat = false;
    }
    material->double_sided =
        surface ? surface->double_sided : mesh || material->shape == SHAPE_PLANE;
    resolve_alpha(material, given, base, translucent);
    resolve_lobes(material, given, base, &maps);
    material->maps = finish_maps(&maps, maps.specular_glossiness || material->lobes,
                                 given->texture_repeat, arena);
    return true;
}

Hash material_key(Hash before, const DrawMaterial *material) {
    Hash keys[] = {before, material->mesh ? material->mesh->key : (Hash){0},
                   material->maps ? material->maps->key : (Hash){0}};
    return HASH_FROM(hash_bytes(keys, sizeof keys), material, DrawMaterial, tube);
}
