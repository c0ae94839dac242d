#include "model/gltf/gltf.h"

#include "base/memory.h"
#include "field/json_text.h"
#include "model/gltf/animation.h"
#include "model/gltf/node.h"
#include "model/gltf/variants.h"
#include "model/number.h"

enum { GLB_HEADER = 12, CHUNK_HEADER = 8 };

static const char *const supported_extensions[] = {
    "EXT_mesh_gpu_instancing",  "EXT_meshopt_compression",    "EXT_texture_avif",
    "EXT_texture_webp",         "KHR_draco_mesh_compression", "KHR_lights_punctual",
    "KHR_materials_anisotropy", "KHR_materials_clearcoat",    "KHR_materials_emissive_strength",
    "KHR_materials_ior",        "KHR_materials_iridescence",  "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",      "KHR_materials_specular",     "KHR_materials_transmission",
    "KHR_materials_unlit",      "KHR_materials_variants",     "KHR_materials_volume",
    "KHR_mesh_quantization",    "KHR_meshopt_compression",    "KHR_node_visibility",
    "KHR_texture_basisu",       "KHR_texture_transform"};

static size_t word_at(Bytes file, size_t offset) {
    return (size_t)number_load(NUMBER_U32, file.data + offset);
}

static bool split_glb(Import *import, Bytes file, Bytes *json, Bytes *binary) {
    if (file.size < GLB_HEADER + CHUNK_HEADER) {
        return REFUSE(import, "the GLB is cut short: it has only %zu bytes", file.size);
    }
    if (word_at(file, 4) != 2) {
        return REFUSE(import, "the GLB has version %zu; only glTF 2 is supported",
                      word_at(file, 4));
    }
    size_t end = word_at(file, 8);
    if (end > file.size) {
        return REFUSE(import, "the GLB is cut short: it has %zu of %zu bytes", file.size, end);
    }
    *json = (Bytes){0};
    for (size_t at = GLB_HEADER; at + CHUNK_HEADER <= end;) {
        Bytes chunk = {file.data + at + CHUNK_HEADER, word_at(file, at)};
        if (at + CHUNK_HEADER + chunk.size > file.size) {
            return REFUSE(import, "the GLB is damaged: the chunk at byte %zu runs past its end",
                          at);
        }
        if (!json->data && memcmp(file.data + at + 4, "JSON", 4) == 0) {
            *json = chunk;
        } else if (!binary->data && memcmp(file.data + at + 4, "BIN", 4) == 0) {
            *binary = chunk;
        }
        at += CHUNK_HEADER + chunk.size;
    }
    // Some writers pad the JSON with zeros instead of spaces.
    while (json->size && !json->data[json->size - 1]) {
        json->size--;
    }
    return json->data || REFUSE(import, "the GLB is damaged: it has no JSON chunk");
}

static bool is_supported(const char *extension) {
    for (size_t i = 0; i < COUNT_OF(supported_extensions); i++) {
        if (!extension || strcmp(extension, supported_extensions[i]) == 0) {
            return true;
        }
    }
    return false;
}

static bool check_extensions(Gltf *gltf) {
    const json_t *required = gltf_array(gltf, gltf->root, "extensionsRequired");
    const char *lacking = "";
    for (size_t i = 0; i < json_array_size(required) && strlen(lacking) < 300; i++) {
        const char *name = json_string_value(json_array_get(required, i));
        if (!is_supported(name)) {
            lacking = arena_printf(&gltf->import->scratch, "%s%s%.100s", lacking,
                                   *lacking ? ", " : "", name);
        }
    }
    if (*lacking) {
        return REFUSE(gltf->import, "the model requires an extension that is not supported: %s",
                      lacking);
    }
    const json_t *used = gltf_array(gltf, gltf->root, "extensionsUsed");
    for (size_t i = 0; i < json_array_size(used); i++) {
        const char *name = json_string_value(json_array_get(used, i));
        if (!is_supported(name)) {
            import_warn(gltf->import, "the model's optional extension %.100s was ignored", name);
        }
    }
    return gltf_ok(gltf);
}

static bool check_version(Gltf *gltf) {
    const json_t *asset = json_object_get(gltf->root, "asset");
    if (!asset) {
        return REFUSE(gltf->import, "the file is JSON, but not glTF: it has no \"asset\"");
    }
    const char *version = gltf_string(gltf, asset, "version", "1.0");
    const char *least = gltf_string(gltf, asset, "minVersion", "2.0");
    bool is_two = strcmp(version, "2") == 0 || strncmp(version, "2.", 2) == 0;
    if (!is_two || strcmp(least, "2.0") != 0) {
        gltf_fault(gltf, NULL, "the model is glTF %.20s; only 2.0 is supported",
                   is_two ? least : version);
    }
    return gltf_ok(gltf);
}

bool gltf_read(Import *import, Bytes file) {
    Gltf gltf = {.import = import, .variant = GLTF_NONE};
    Bytes text = file;
    if (bytes_start_with(file, "glTF") && !split_glb(import, file, &text, &gltf.binary)) {
        return false;
    }
    json_t *root = json_text_parse_exported(text, import->limits, import->error);
    if (!root) {
        bool too_large = import->error->kind == ERROR_TOO_LARGE;
        return REFUSE(import, "the glTF's JSON is %s: %s",
                      too_large ? "too large" : "damaged or cut short", import->error->detail);
    }
    gltf.root = root;
    gltf.made = cache_create_index();
    if (check_version(&gltf) && check_extensions(&gltf) && gltf_choose_variant(&gltf) &&
        gltf_read_nodes(&gltf)) {
        gltf_read_animations(&gltf);
    }
    cache_destroy(gltf.made);
    json_decref(root);
    return gltf_ok(&gltf);
}
