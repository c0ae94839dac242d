#include "model/gltf/material.h"

#include "assets/uri.h"
#include "base/memory.h"
#include "model/gltf/buffer.h"

enum {
    GL_NEAREST = 9728,
    GL_LINEAR = 9729,
    GL_REPEAT = 10497,
    GL_CLAMP_TO_EDGE = 33071,
    GL_MIRRORED_REPEAT = 33648
};

static const File *embedded_image(Gltf *gltf, const json_t *image, const char *uri, size_t index) {
    Import *import = gltf->import;
    Bytes bytes;
    if (uri ? !uri_decode_data(uri, &import->scratch, &bytes, import->error) &&
                  !gltf_blame(gltf, image)
            : !gltf_view(gltf, gltf_require(gltf, image, "bufferView", "bufferViews"), &bytes)) {
        return NULL;
    }
    return import_image(import, arena_printf(&import->scratch, "images[%zu] of the model", index),
                        bytes);
}

static const File *texture_image(Gltf *gltf, const json_t *texture) {
    static const char *const kinds[] = {"EXT_texture_webp", "EXT_texture_avif",
                                        "KHR_texture_basisu"};
    // The plain image beside one of these is a fallback, and may be a mere placeholder.
    const json_t *holder = texture;
    for (size_t i = 0; i < COUNT_OF(kinds) && holder == texture; i++) {
        holder = gltf_extension(texture, kinds[i]) ? gltf_extension(texture, kinds[i]) : texture;
    }
    const json_t *image = gltf_follow(gltf, holder, "source", "images");
    const char *uri = gltf_string(gltf, image, "uri", NULL);
    if (!gltf_ok(gltf) || !image) {
        import_warn(gltf->import, "a texture has no image in a known format, and was left out");
        return NULL;
    }
    if (uri && !uri_is_data(uri)) {
        return import_texture(gltf->import, uri, "");
    }
    const File **file = GLTF_MEMO(gltf, image, 0, const File *);
    if (!*file) {
        *file = embedded_image(gltf, image, uri, gltf_size(gltf, holder, "source", 0));
    }
    return *file;
}

static Wrap read_wrap(Gltf *gltf, const json_t *sampler, const char *key) {
    size_t code = gltf_size(gltf, sampler, key, GL_REPEAT);
    if (code == GL_CLAMP_TO_EDGE || code == GL_MIRRORED_REPEAT) {
        return code == GL_CLAMP_TO_EDGE ? WRAP_CLAMP : WRAP_MIRROR;
    }
    if (code != GL_REPEAT) {
        gltf_fault(gltf, sampler, "%zu is not a known %s", code, key);
    }
    return WRAP_REPEAT;
}

// Scale, then rotation, then offset.
static void read_transform(Gltf *gltf, const json_t *extension, float transform[6]) {
    double offset[] = {0, 0};
    double scale[] = {1, 1};
    gltf_numbers(gltf, extension, "offset", offset, 2);
    gltf_numbers(gltf, extension, "scale", scale, 2);
    double angle = gltf_number(gltf, extension, "rotation", 0);
    vec3_store(transform, (Vec3){cos(angle) * scale[0], sin(angle) * scale[1], offset[0]});
    vec3_store(transform + 3, (Vec3){-sin(angle) * scale[0], cos(angle) * scale[1], offset[1]});
}

static TextureUse read_texture(Gltf *gltf, const json_t *holder, const char *key) {
    const json_t *info = json_object_get(holder, key);
    if (!json_is_object(info)) {
        return (TextureUse){0};
    }
    const json_t *texture = gltf_require(gltf, info, "index", "textures");
    const json_t *sampler = gltf_follow(gltf, texture, "sampler", "samplers");
    const json_t *transform = gltf_extension(info, "KHR_texture_transform");
    size_t uv_set = gltf_size(gltf, transform, "texCoord", gltf_size(gltf, info, "texCoord", 0));
    if (uv_set >= MESH_UV_SETS) {
        gltf_fault(gltf, info, "it uses TEXCOORD_%zu, and only the first %d sets are supported",
                   uv_set, MESH_UV_SETS);
        return (TextureUse){0};
    }
    size_t minify = gltf_size(gltf, sampler, "minFilter", 0);
    TextureUse use = {.image = texture_image(gltf, texture),
                      .uv_set = (int)uv_set,
                      .wrap_u = read_wrap(gltf, sampler, "wrapS"),
                      .wrap_v = read_wrap(gltf, sampler, "wrapT"),
                      .nearest = gltf_size(gltf, sampler, "magFilter", GL_LINEAR) == GL_NEAREST,
                      .no_mipmaps = minify == GL_NEAREST || minify == GL_LINEAR};
    read_transform(gltf, transform, use.transform);
    return use;
}

static Color read_color(Gltf *gltf, const json_t *holder, const char *key, double fallback) {
    double rgb[] = {fallback, fallback, fallback};
    gltf_numbers(gltf, holder, key, rgb, 3);
    return (Color){rgb[0], rgb[1], rgb[2]};
}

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
    surface->textures[SLOT_COLOR] = read_texture(gltf, pbr, "baseColorTexture");
    surface->textures[SLOT_METALLIC_ROUGHNESS] =
        read_texture(gltf, surface->unlit ? NULL : pbr, "metallicRoughnessTexture");
}

static void read_specular_glossiness(Gltf *gltf, const json_t *pbr, Surface *surface) {
    surface->specular_glossiness = true;
    read_base_color(gltf, pbr, "diffuseFactor", surface);
    surface->specular = read_color(gltf, pbr, "specularFactor", 1);
    surface->roughness = 1 - gltf_number(gltf, pbr, "glossinessFactor", 1);
    surface->textures[SLOT_COLOR] = read_texture(gltf, pbr, "diffuseTexture");
    surface->textures[SLOT_METALLIC_ROUGHNESS] =
        read_texture(gltf, pbr, "specularGlossinessTexture");
}

static void read_details(Gltf *gltf, const json_t *material, Surface *surface) {
    const json_t *strength = gltf_extension(material, "KHR_materials_emissive_strength");
    surface->emissive = color_scale(read_color(gltf, material, "emissiveFactor", 0),
                                    gltf_number(gltf, strength, "emissiveStrength", 1));
    surface->normal_scale =
        gltf_number(gltf, json_object_get(material, "normalTexture"), "scale", 1);
    surface->occlusion_strength =
        gltf_number(gltf, json_object_get(material, "occlusionTexture"), "strength", 1);
    surface->textures[SLOT_NORMAL] = read_texture(gltf, material, "normalTexture");
    surface->textures[SLOT_OCCLUSION] = read_texture(gltf, material, "occlusionTexture");
    surface->textures[SLOT_EMISSIVE] = read_texture(gltf, material, "emissiveTexture");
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
    return surface;
}
