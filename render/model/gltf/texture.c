#include "model/gltf/texture.h"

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

TextureUse gltf_texture(Gltf *gltf, const json_t *holder, const char *key) {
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
