#include "model/gltf/buffer.h"

#include <meshoptimizer.h>

#include "model/gltf/meshopt.h"

typedef enum MeshoptMode { MODE_ATTRIBUTES, MODE_TRIANGLES, MODE_INDICES } MeshoptMode;
typedef enum MeshoptFilter {
    FILTER_NONE,
    FILTER_OCTAHEDRAL,
    FILTER_QUATERNION,
    FILTER_EXPONENTIAL,
    FILTER_COLOR
} MeshoptFilter;

static bool open_buffer(Gltf *gltf, const json_t *buffer, Bytes *bytes) {
    const char *uri = gltf_string(gltf, buffer, "uri", NULL);
    size_t size = gltf_size(gltf, buffer, "byteLength", GLTF_REQUIRED);
    File file = {.name = "the GLB's binary chunk", .bytes = gltf->binary};
    if (!gltf_ok(gltf)) {
        return false;
    }
    if (!uri && !file.bytes.data) {
        return GLTF_FAIL(gltf, buffer, "it has no uri, and the file has no binary chunk");
    }
    if (uri && !import_open(gltf->import, uri, "", &gltf->import->scratch, &file)) {
        return gltf_ok(gltf) ? GLTF_FAIL(gltf, buffer,
                                         "the file \"%.300s\" is missing. Send it with the model, "
                                         "as a part, in a ZIP or beside it",
                                         uri)
                             : gltf_blame(gltf, buffer);
    }
    if (file.bytes.size < size) {
        return GLTF_FAIL(gltf, buffer, "%s is cut short: it has %zu of %zu bytes", file.name,
                         file.bytes.size, size);
    }
    *bytes = file.bytes;
    return true;
}

// `range` has buffer, byteOffset and byteLength.
static bool slice_buffer(Gltf *gltf, const json_t *range, Bytes *bytes) {
    const json_t *buffer = gltf_require(gltf, range, "buffer", "buffers");
    size_t offset = gltf_size(gltf, range, "byteOffset", 0);
    size_t size = gltf_size(gltf, range, "byteLength", GLTF_REQUIRED);
    Bytes *whole = GLTF_MEMO(gltf, buffer, 0, Bytes);
    if (!gltf_ok(gltf) || (!whole->data && !open_buffer(gltf, buffer, whole))) {
        return false;
    }
    if (offset + size > whole->size) {
        return GLTF_FAIL(gltf, range, "it ends at byte %zu of a buffer that has only %zu",
                         offset + size, whole->size);
    }
    *bytes = (Bytes){whole->data + offset, size};
    return true;
}

// meshoptimizer asserts these instead of checking them.
static bool meshopt_layout_fits(size_t mode, size_t filter, size_t count, size_t stride) {
    if (mode != MODE_ATTRIBUTES) {
        return filter == FILTER_NONE && (stride == 2 || stride == 4) &&
               (mode == MODE_INDICES || count % 3 == 0);
    }
    return stride && stride % 4 == 0 &&
           stride <= (filter == FILTER_OCTAHEDRAL || filter == FILTER_COLOR ? 8 : 256) &&
           (filter != FILTER_QUATERNION || stride == 8);
}

static bool decompress(Gltf *gltf, const json_t *meshopt, Bytes *bytes) {
    static const char *const modes[] = {"ATTRIBUTES", "TRIANGLES", "INDICES", NULL};
    static const char *const filters[] = {"NONE",        "OCTAHEDRAL", "QUATERNION",
                                          "EXPONENTIAL", "COLOR",      NULL};
    static int (*const decoders[])(void *, size_t, size_t, const unsigned char *, size_t) = {
        meshopt_attributes_decode, meshopt_decodeIndexBuffer, meshopt_decodeIndexSequence};
    static void (*const unfilters[])(void *, size_t, size_t) = {
        NULL, meshopt_decodeFilterOct, meshopt_decodeFilterQuat, meshopt_decodeFilterExp,
        meshopt_colors_unfilter};
    size_t mode = gltf_keyword(gltf, meshopt, "mode", modes, GLTF_REQUIRED);
    size_t filter = gltf_keyword(gltf, meshopt, "filter", filters, FILTER_NONE);
    size_t count = gltf_size(gltf, meshopt, "count", GLTF_REQUIRED);
    size_t stride = gltf_size(gltf, meshopt, "byteStride", GLTF_REQUIRED);
    Bytes packed;
    if (!slice_buffer(gltf, meshopt, &packed)) {
        return false;
    }
    if (!meshopt_layout_fits(mode, filter, count, stride)) {
        return GLTF_FAIL(gltf, meshopt,
                         "its mode, filter, count and byteStride do not go together");
    }
    if (!import_unpack(gltf->import, count, stride)) {
        return gltf_blame(gltf, meshopt);
    }
    uint8_t *data = arena_alloc_raw(&gltf->import->scratch, count, stride);
    if (decoders[mode](data, count, stride, packed.data, packed.size) != 0) {
        return GLTF_FAIL(gltf, meshopt, "the compressed data is damaged");
    }
    if (unfilters[filter]) {
        unfilters[filter](data, count, stride);
    }
    *bytes = (Bytes){data, count * stride};
    return true;
}

bool gltf_view(Gltf *gltf, const json_t *view, Bytes *bytes) {
    const json_t *meshopt = gltf_extension(view, "KHR_meshopt_compression");
    meshopt = meshopt ? meshopt : gltf_extension(view, "EXT_meshopt_compression");
    if (!meshopt) {
        return slice_buffer(gltf, view, bytes);
    }
    Bytes *plain = GLTF_MEMO(gltf, meshopt, 0, Bytes);
    bool ready = plain->data || decompress(gltf, meshopt, plain);
    *bytes = *plain;
    return ready;
}
