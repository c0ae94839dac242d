#include "jobs/format.h"

#include "assets/path.h"
#include "field/field.h"
#include "json/merge_patch.h"

static const struct {
    const char *keyword, *extension, *media_type;
} formats[FORMAT_COUNT] = {
    [FORMAT_PNG] = {"png", "png", "image/png"},
    [FORMAT_JPEG] = {"jpeg", "jpg", "image/jpeg"},
    [FORMAT_WEBP] = {"webp", "webp", "image/webp"},
    [FORMAT_NPY] = {"npy", "npy", "application/x-npy"},
    [FORMAT_EXR] = {"exr", "exr", "image/x-exr"},
    [FORMAT_JSON] = {"json", "json", "application/json"},
};

const char *format_extension(Format format) {
    return formats[format].extension;
}

const char *format_keyword(Format format) {
    return formats[format].keyword;
}

const char *format_media_type(Format format) {
    return formats[format].media_type;
}

bool format_from_path(const char *path, Format *format) {
    for (int i = 0; i < FORMAT_COUNT; i++) {
        if (path_has_extension(path, formats[i].extension) ||
            path_has_extension(path, formats[i].keyword)) {
            *format = (Format)i;
            return true;
        }
    }
    return false;
}

json_t *format_as_default(json_t *scene, Format format) {
    const json_t *output = json_object_get(scene, "output");
    // What is malformed is left for the scene's reader to explain.
    if (!json_is_object(scene) || (is_given(scene, "output") && !json_is_object(output)) ||
        is_given(output, "format")) {
        return json_incref(scene);
    }
    json_t *patch = json_pack("{s{ss}}", "output", "format", format_keyword(format));
    json_t *merged = merge_patch(scene, patch);
    json_decref(patch);
    return merged;
}
