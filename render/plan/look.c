#include "plan/look.h"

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

static bool open_textures(Maps *maps, const Material *material, const FileSource *files,
                          Arena *arena, Error *error) {
    const struct {
        const char *name, *field;
    } named[] = {
        [SLOT_COLOR] = {material->texture, "texture"},
        [SLOT_METALLIC_ROUGHNESS] = {material->metallic_roughness_texture,
                                     "metallic_roughness_texture"},
        [SLOT_NORMAL] = {material->normal_texture, "normal_texture"},
        [SLOT_OCCLUSION] = {material->occlusion_texture, "occlusion_texture"},
        [SLOT_EMISSIVE] = {material->emissive_texture, "emissive_texture"},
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
static const Maps *finish_maps(Maps *maps, const double repeat[2], Arena *arena) {
    bool needed = maps->specular_glossiness;
    for (size_t slot = 0; slot < SLOT_COUNT; slot++) {
        TextureUse *use = &maps->slots[slot];
        if (!use->image) {
            continue;
        }
        for (size_t i = 0; i < COUNT_OF(use->transform); i++) {
            use->transform[i] *= (float)number_or(repeat[i / 3], 1);
        }
        int sampling[] = {(int)slot,        use->uv_set,  (int)use->wrap_u,
                          (int)use->wrap_v, use->nearest, use->no_mipmaps};
        maps->identity = hash_more(maps->identity, &use->image->identity, sizeof(Hash));
        maps->identity = hash_more(maps->identity, sampling, sizeof sampling);
        maps->identity = hash_more(maps->identity, use->transform, sizeof use->transform);
        needed = true;
    }
    if (!needed) {
        return NULL;
    }
    double numbers[] = {maps->specular_glossiness, maps->specular.r,   maps->specular.g,
                        maps->specular.b,          maps->normal_scale, maps->occlusion_strength};
    maps->identity = hash_more(maps->identity, numbers, sizeof numbers);
    return arena_copy(arena, maps, sizeof *maps);
}

static void resolve_alpha(Look *look, const Material *material, const Surface *surface,
                          bool translucent) {
    look->alpha = number_or(material->opacity, surface->alpha);
    look->alpha_cutoff = number_or(material->alpha_cutoff, surface->alpha_cutoff);
    look->alpha_mode = surface->alpha_mode;
    if (!isnan(material->alpha_cutoff)) {
        look->alpha_mode = ALPHA_MASK;
    } else if (material->opacity < 1 || translucent) {
        look->alpha_mode = ALPHA_BLEND;
    }
}

bool look_resolve(Look *look, const Material *material, const Surface *surface,
                  const TextureSource *textures, Arena *arena, Error *error) {
    static const Surface plain = {.color = {0.603827, 0.603827, 0.603827}, // #cccccc
                                  .alpha = 1,
                                  .roughness = 0.8,
                                  .normal_scale = 1,
                                  .occlusion_strength = 1};
    const Color white = {1, 1, 1};
    const Surface *base = surface ? surface : &plain;
    Maps maps = {.specular_glossiness = base->specular_glossiness && isnan(material->metallic),
                 .specular = base->specular,
                 .normal_scale = base->normal_scale,
                 .occlusion_strength = base->occlusion_strength};
    memcpy(maps.slots, base->textures, sizeof maps.slots);
    if (!open_textures(&maps, material, textures->files, arena, error)) {
        return false;
    }
    bool translucent = false;
    if (material->texture &&
        !textures->inspect(textures->context, maps.slots[SLOT_COLOR].image, &translucent, error)) {
        error_locate(error, "/texture");
        return false;
    }
    look->maps = finish_maps(&maps, material->texture_repeat, arena);

    const Mesh *mesh = look->mesh;
    bool painted = material->texture || (!surface && mesh && mesh->colors);
    bool finish_mapped = material->metallic_roughness_texture;
    look->color = color_or(material->color, painted ? white : base->color);
    look->emissive = color_scale(
        color_or(material->emissive, material->emissive_texture ? white : base->emissive),
        number_or(material->emissive_intensity, 1));
    look->roughness = number_or(material->roughness, finish_mapped ? 1 : base->roughness);
    look->metallic = number_or(material->metallic, finish_mapped ? 1 : base->metallic);
    look->unlit = material->unlit ? material->unlit == TOGGLE_ON : base->unlit;
    look->flat = material->flat == TOGGLE_ON || (mesh && !mesh->normals);
    if (mesh && mesh->topology != TOPOLOGY_TRIANGLES) {
        look->unlit |= !mesh->normals;
        look->flat = false;
    }
    look->double_sided = surface ? surface->double_sided : mesh || look->shape == SHAPE_PLANE;
    resolve_alpha(look, material, base, translucent);
    return true;
}

Hash look_identity(Hash before, const Look *look) {
    struct {
        Hash before, mesh, maps;
        Color color, emissive;
        double numbers[13];
    } all = {before,
             look->mesh ? look->mesh->identity : (Hash){0},
             look->maps ? look->maps->identity : (Hash){0},
             look->color,
             look->emissive,
             {look->shape, look->tube, look->alpha, look->alpha_cutoff, look->roughness,
              look->metallic, look->alpha_mode, look->unlit, look->flat, look->double_sided,
              look->clear_of_fog, look->casts_shadow, look->id}};
    return hash_bytes(&all, sizeof all);
}
