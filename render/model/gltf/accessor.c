#include "model/gltf/accessor.h"

#include <stdalign.h>

#include "model/gltf/buffer.h"
#include "model/number.h"

// Stored elements, and how they become 32-bit cells: floats, or unsigned integers for indices.
typedef struct Layout {
    NumberType type;
    size_t components, stride;
    bool normalized, as_indices;
    ElementShape shape;
} Layout;

enum { CELL = sizeof(float) };

size_t gltf_count(Gltf *gltf, const json_t *accessor) {
    return gltf_size(gltf, accessor, "count", GLTF_REQUIRED);
}

static NumberType component_type(Gltf *gltf, const json_t *object, bool as_indices) {
    enum { GL_BYTE = 5120 }; // the codes run in the order of NumberType
    size_t code = gltf_size(gltf, object, "componentType", GLTF_REQUIRED);
    if (code < GL_BYTE || code > GL_BYTE + (as_indices ? NUMBER_U32 : NUMBER_F32)) {
        gltf_fault(gltf, object, "%zu is not a componentType%s", code,
                   as_indices ? " for indices" : "");
        return NUMBER_U8;
    }
    return (NumberType)(code - GL_BYTE);
}

static size_t element_size(const Layout *layout) {
    return layout->components * number_size(layout->type);
}

// The first of `count` elements. `holder` has bufferView and byteOffset.
static const uint8_t *locate(Gltf *gltf, const json_t *holder, size_t count, Layout *layout) {
    const json_t *view = gltf_require(gltf, holder, "bufferView", "bufferViews");
    size_t offset = gltf_size(gltf, holder, "byteOffset", 0);
    size_t stride = gltf_size(gltf, view, "byteStride", 0);
    layout->stride = stride ? stride : element_size(layout);
    Bytes bytes;
    if (!gltf_view(gltf, view, &bytes)) {
        return NULL;
    }
    if (layout->stride < element_size(layout) || layout->stride > UINT16_MAX) {
        gltf_fault(gltf, holder, "its elements of %zu bytes cannot have a byteStride of %zu",
                   element_size(layout), stride);
        return NULL;
    }
    size_t end = offset + (count ? (count - 1) * layout->stride + element_size(layout) : 0);
    if (end > bytes.size) {
        gltf_fault(gltf, holder,
                   "its %zu elements end at byte %zu of a bufferView that has only %zu", count, end,
                   bytes.size);
        return NULL;
    }
    return bytes.data + offset;
}

static void convert_element(const Layout *layout, const uint8_t *source, uint8_t *cells) {
    if (layout->as_indices) {
        uint32_t index = (uint32_t)(int64_t)number_load(layout->type, source);
        memcpy(cells, &index, CELL);
        return;
    }
    for (size_t c = 0; c < layout->shape.width; c++) {
        float value = layout->shape.filler;
        if (c < layout->components) {
            double stored = number_load(layout->type, source + c * number_size(layout->type));
            value = (float)(layout->normalized ? number_normalize(layout->type, stored) : stored);
        }
        memcpy(cells + c * CELL, &value, CELL);
    }
}

static bool apply_sparse(Gltf *gltf, const json_t *sparse, Layout layout, size_t count,
                         uint8_t *cells) {
    const json_t *indices = json_object_get(sparse, "indices");
    size_t changes = gltf_count(gltf, sparse);
    if (changes > count) {
        return GLTF_FAIL(gltf, sparse, "it changes %zu elements of %zu", changes, count);
    }
    Layout index_layout = {.type = component_type(gltf, indices, true), .components = 1};
    const uint8_t *places = locate(gltf, indices, changes, &index_layout);
    const uint8_t *values = locate(gltf, json_object_get(sparse, "values"), changes, &layout);
    if (!places || !values) {
        return false;
    }
    for (size_t i = 0; i < changes; i++) {
        double place = number_load(index_layout.type, places + i * index_layout.stride);
        if (place < 0 || place >= (double)count) {
            return GLTF_FAIL(gltf, sparse, "it changes element %.0f of only %zu", place, count);
        }
        convert_element(&layout, values + i * layout.stride,
                        cells + (size_t)place * layout.shape.width * CELL);
    }
    return true;
}

static bool read_layout(Gltf *gltf, const json_t *accessor, Layout *layout) {
    static const char *const names[] = {"SCALAR", "VEC2", "VEC3", "VEC4",
                                        "MAT2",   "MAT3", "MAT4", NULL};
    static const size_t sizes[] = {1, 2, 3, 4, 4, 9, 16};
    size_t type = gltf_keyword(gltf, accessor, "type", names, GLTF_REQUIRED);
    layout->components = sizes[type];
    layout->type = component_type(gltf, accessor, layout->as_indices);
    layout->normalized = gltf_flag(gltf, accessor, "normalized", false);
    size_t width = layout->shape.width;
    if (layout->components != width && layout->components != width - layout->shape.may_lack) {
        gltf_fault(gltf, accessor, "it is a %s, but is used for elements of %zu numbers",
                   names[type], width);
    }
    return gltf_ok(gltf);
}

static const void *decode(Gltf *gltf, const json_t *accessor, Layout layout) {
    static const uint8_t zeros[16 * CELL];
    size_t count = gltf_count(gltf, accessor);
    if (!read_layout(gltf, accessor, &layout)) {
        return NULL;
    }
    // Without a view every element is zero, which a stride of zero reads.
    bool has_view = gltf_follow(gltf, accessor, "bufferView", "bufferViews") != NULL;
    const uint8_t *source = has_view ? locate(gltf, accessor, count, &layout) : zeros;
    const json_t *sparse = json_object_get(accessor, "sparse");
    size_t size = layout.shape.width * CELL;
    if (!source || !gltf_ok(gltf)) {
        return NULL;
    }
    if (!sparse && layout.type == (layout.as_indices ? NUMBER_U32 : NUMBER_F32) &&
        layout.stride == size && element_size(&layout) == size &&
        (uintptr_t)source % alignof(float) == 0) {
        return source;
    }
    if (!import_unpack(gltf->import, count, size)) {
        gltf_blame(gltf, accessor);
        return NULL;
    }
    uint8_t *cells = arena_alloc_raw(&gltf->import->scratch, count, size);
    for (size_t i = 0; i < count; i++) {
        convert_element(&layout, source + i * layout.stride, cells + i * size);
    }
    return !sparse || apply_sparse(gltf, sparse, layout, count, cells) ? cells : NULL;
}

static const void *decode_once(Gltf *gltf, const json_t *accessor, Layout layout) {
    size_t variant = layout.as_indices ? 0 : 2 * layout.shape.width + (layout.shape.filler != 0);
    const void **cells = GLTF_MEMO(gltf, accessor, variant, const void *);
    if (!*cells) {
        *cells = decode(gltf, accessor, layout);
    }
    return gltf_ok(gltf) ? *cells : NULL;
}

const float *gltf_floats(Gltf *gltf, const json_t *accessor, ElementShape shape) {
    return decode_once(gltf, accessor, (Layout){.shape = shape});
}

const uint32_t *gltf_indices(Gltf *gltf, const json_t *accessor) {
    return decode_once(gltf, accessor, (Layout){.as_indices = true, .shape = {.width = 1}});
}
