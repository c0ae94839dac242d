// A glTF file being read, and checked access to its JSON.
//
// Failure is sticky: the first fault is kept, and a getter that meets one gives its fallback. So
// code reads several fields and then asks gltf_ok once, before it relies on them. Any `object` may
// be NULL, which has no fields.
#pragma once

#include <jansson.h>

#include "model/import.h"

#define GLTF_NONE SIZE_MAX
#define GLTF_REQUIRED (SIZE_MAX - 1)

typedef struct Gltf {
    Import *import;
    const json_t *root;
    Bytes binary;   // a GLB's own buffer
    size_t variant; // of the materials, or GLTF_NONE
    Cache *made;    // what was made from the JSON objects that others share
} Gltf;

static inline bool gltf_ok(const Gltf *gltf) {
    return !import_failed(gltf->import);
}

// The message gets the place of `object` in the file, such as "meshes[2].primitives[0]".
__attribute__((format(printf, 3, 4))) void gltf_fault(Gltf *gltf, const json_t *object,
                                                      const char *format, ...);
#define GLTF_FAIL(gltf, object, ...) (gltf_fault((gltf), (object), __VA_ARGS__), false)

// Adds that place to a failure that came from elsewhere. Always false.
bool gltf_blame(Gltf *gltf, const json_t *object);

double gltf_number(Gltf *gltf, const json_t *object, const char *key, double fallback);
bool gltf_flag(Gltf *gltf, const json_t *object, const char *key, bool fallback);
const char *gltf_string(Gltf *gltf, const json_t *object, const char *key, const char *fallback);
const json_t *gltf_array(Gltf *gltf, const json_t *object, const char *key);
const json_t *gltf_extension(const json_t *object, const char *name);

// A count, offset or code below 2³². `fallback` may be GLTF_REQUIRED.
size_t gltf_size(Gltf *gltf, const json_t *object, const char *key, size_t fallback);

// Leaves `values` as they are, and gives false, if the field is absent.
bool gltf_numbers(Gltf *gltf, const json_t *object, const char *key, double *values, size_t count);

// Three numbers, each `fallback` if the field is absent.
Color gltf_color(Gltf *gltf, const json_t *object, const char *key, double fallback);

// The place in `names`, which ends with NULL, of a string field. `fallback` may be GLTF_REQUIRED.
size_t gltf_keyword(Gltf *gltf, const json_t *object, const char *key, const char *const *names,
                    size_t fallback);

// `value`, found in `holder`, as an index into `targets`; GLTF_NONE if it is NULL or at fault.
size_t gltf_index(Gltf *gltf, const json_t *holder, const json_t *value, const json_t *targets,
                  const char *what);

// The item of a top-level array, such as "accessors", that a field names. NULL if it is absent.
const json_t *gltf_follow(Gltf *gltf, const json_t *object, const char *key, const char *array);

// The same, where an absent field is a fault.
const json_t *gltf_require(Gltf *gltf, const json_t *object, const char *key, const char *array);

// A zeroed place for what is made from `object`, the same one each time. `variant` tells apart
// several things of one type that are made from one object.
void *gltf_memo(Gltf *gltf, const json_t *object, size_t variant, const char *type, size_t size);
#define GLTF_MEMO(gltf, object, variant, Type)                                                     \
    ((Type *)gltf_memo((gltf), (object), (variant), #Type, sizeof(Type)))
