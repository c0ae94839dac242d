#include "model/gltf/variants.h"

#include <stdlib.h>
#include <strings.h>

static const char EXTENSION[] = "KHR_materials_variants";

static size_t find_named(Gltf *gltf, const json_t *variants, const char *name,
                         int (*compare)(const char *, const char *)) {
    for (size_t i = 0; i < json_array_size(variants); i++) {
        if (compare(gltf_string(gltf, json_array_get(variants, i), "name", ""), name) == 0) {
            return i;
        }
    }
    return GLTF_NONE;
}

bool gltf_choose_variant(Gltf *gltf) {
    Import *import = gltf->import;
    const char *name = import->variant;
    if (!name) {
        return true;
    }
    import->variant = NULL;
    const json_t *variants = gltf_array(gltf, gltf_extension(gltf->root, EXTENSION), "variants");
    size_t index = find_named(gltf, variants, name, strcmp);
    index = index == GLTF_NONE ? find_named(gltf, variants, name, strcasecmp) : index;
    if (index == GLTF_NONE && *name && !name[strspn(name, "0123456789")]) {
        index = strtoul(name, NULL, 10);
    }
    if (index < json_array_size(variants) || !gltf_ok(gltf)) {
        gltf->variant = index;
        return gltf_ok(gltf);
    }
    const char *known = "";
    for (size_t i = 0;
         i < json_array_size(variants) && strlen(known) < sizeof import->error->detail; i++) {
        known = arena_printf(&import->scratch, "%s%s%zu \"%.100s\"", known, i ? ", " : "", i,
                             gltf_string(gltf, json_array_get(variants, i), "name", ""));
    }
    error_set(import->error, ERROR_INVALID, "the model has no variant \"%.100s\"; it has %s", name,
              *known ? known : "none");
    error_locate(import->error, "/variant");
    return false;
}

const json_t *gltf_material_of(Gltf *gltf, const json_t *primitive) {
    const json_t *extension =
        gltf->variant == GLTF_NONE ? NULL : gltf_extension(primitive, EXTENSION);
    const json_t *mappings = gltf_array(gltf, extension, "mappings");
    for (size_t m = 0; m < json_array_size(mappings); m++) {
        const json_t *mapping = json_array_get(mappings, m);
        const json_t *variants = gltf_array(gltf, mapping, "variants");
        for (size_t v = 0; v < json_array_size(variants); v++) {
            const json_t *index = json_array_get(variants, v);
            if (json_is_number(index) && json_number_value(index) == (double)gltf->variant) {
                return gltf_require(gltf, mapping, "material", "materials");
            }
        }
    }
    return gltf_follow(gltf, primitive, "material", "materials");
}
