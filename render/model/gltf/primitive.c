#include "model/gltf/primitive.h"

#include "model/gltf/accessor.h"
#include "model/gltf/buffer.h"
#include "model/gltf/draco.h"
#include "model/gltf/material.h"
#include "model/gltf/variants.h"

typedef enum Mode {
    MODE_POINTS,
    MODE_LINES,
    MODE_LINE_LOOP,
    MODE_LINE_STRIP,
    MODE_TRIANGLES,
    MODE_TRIANGLE_STRIP,
    MODE_TRIANGLE_FAN
} Mode;

typedef struct Reading {
    Gltf *gltf;
    const json_t *json, *attributes;
    DracoGeometry *draco;    // NULL unless the primitive is compressed
    const json_t *draco_ids; // of its attributes
    MeshDraft draft;
    Arena scratch;
} Reading;

static const char *const attribute_names[ATTRIBUTE_COUNT] = {
    "POSITION",   "NORMAL",     "TANGENT",    "COLOR_0",
    "TEXCOORD_0", "TEXCOORD_1", "TEXCOORD_2", "TEXCOORD_3"};

static bool open_draco(Reading *reading, const json_t *extension) {
    Gltf *gltf = reading->gltf;
    Bytes packed;
    if (!gltf_view(gltf, gltf_require(gltf, extension, "bufferView", "bufferViews"), &packed)) {
        return false;
    }
    char cause[200];
    reading->draco = draco_decode(packed.data, packed.size, cause, sizeof cause);
    if (!reading->draco) {
        return GLTF_FAIL(gltf, extension, "the compressed data is damaged: %s", cause);
    }
    arena_defer(&reading->scratch, draco_free, reading->draco);
    reading->draco_ids = json_object_get(extension, "attributes");
    Mesh *mesh = &reading->draft.mesh;
    mesh->vertex_count = draco_vertex_count(reading->draco);
    size_t index_count = draco_index_count(reading->draco);
    mesh->index_count = index_count ? index_count : mesh->vertex_count;
    if (index_count) {
        uint32_t *indices = arena_alloc_raw(&reading->scratch, index_count, sizeof *indices);
        draco_copy_indices(reading->draco, indices);
        mesh->indices = indices;
    }
    return true;
}

static const float *draco_attribute(Reading *reading, const json_t *accessor, const char *name,
                                    ElementShape shape) {
    Gltf *gltf = reading->gltf;
    size_t count = reading->draft.mesh.vertex_count;
    if (!import_unpack(gltf->import, count, shape.width * sizeof(float))) {
        return NULL;
    }
    float *values = ARENA_NEW(&reading->scratch, float, count *shape.width);
    for (size_t v = 1; v <= count; v++) {
        values[v * shape.width - 1] = shape.filler;
    }
    if (!draco_copy_attribute(reading->draco, gltf_size(gltf, reading->draco_ids, name, 0),
                              gltf_flag(gltf, accessor, "normalized", false), shape.width,
                              values)) {
        gltf_fault(gltf, reading->draco_ids, "the compressed data has no fitting %s", name);
    }
    return values;
}

// `holder` is the primitive's attributes or a morph target. NULL if it has no such attribute.
static const float *read_attribute(Reading *reading, const json_t *holder, const char *name,
                                   ElementShape shape) {
    Gltf *gltf = reading->gltf;
    const json_t *accessor = gltf_follow(gltf, holder, name, "accessors");
    if (!accessor || !gltf_ok(gltf)) {
        return NULL;
    }
    if (holder == reading->attributes && json_object_get(reading->draco_ids, name)) {
        return draco_attribute(reading, accessor, name, shape);
    }
    if (gltf_count(gltf, accessor) < reading->draft.mesh.vertex_count) {
        gltf_fault(gltf, holder, "%s has %zu elements for %zu vertices", name,
                   gltf_count(gltf, accessor), reading->draft.mesh.vertex_count);
        return NULL;
    }
    return gltf_floats(gltf, accessor, shape);
}

// The first UV set always stays, as the scene may give the object a texture.
static bool is_needed(Attribute attribute, const Surface *surface) {
    if (attribute == ATTRIBUTE_TANGENT) {
        return surface->textures[SLOT_NORMAL].image ||
               surface->textures[SLOT_CLEARCOAT_NORMAL].image ||
               (surface->lobes && surface->lobes->anisotropy > 0);
    }
    bool needed = attribute <= ATTRIBUTE_UV;
    for (const TextureUse *use = surface->textures; use < surface->textures + SLOT_COUNT; use++) {
        needed |= use->image && ATTRIBUTE_UV + use->uv_set == (int)attribute;
    }
    return needed;
}

static void read_attributes(Reading *reading, const Surface *surface) {
    for (Attribute attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++) {
        Stream stream = mesh_stream(&reading->draft.mesh, attribute);
        ElementShape shape = {stream.width, .may_lack = attribute == ATTRIBUTE_COLOR, .filler = 1};
        if (is_needed(attribute, surface)) {
            *stream.values =
                read_attribute(reading, reading->attributes, attribute_names[attribute], shape);
        }
    }
}

static void carry(Reading *reading, const float **values, size_t width) {
    if (*values) {
        *LIST_PUSH(&reading->scratch, &reading->draft.carried) = (Stream){values, width};
    }
}

static void read_targets(Reading *reading, Primitive *primitive) {
    const json_t *list = gltf_array(reading->gltf, reading->json, "targets");
    primitive->target_count = json_array_size(list);
    MorphTarget *targets =
        ARENA_NEW(reading->gltf->import->arena, MorphTarget, primitive->target_count);
    primitive->targets = targets;
    for (size_t t = 0; t < primitive->target_count; t++) {
        for (Attribute attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++) {
            Stream base = mesh_stream(&reading->draft.mesh, attribute);
            ElementShape shape = {base.width, .may_lack = base.width == 4};
            const float **offsets = &targets[t].offsets[attribute];
            *offsets = *base.values ? read_attribute(reading, json_array_get(list, t),
                                                     attribute_names[attribute], shape)
                                    : NULL;
            carry(reading, offsets, base.width);
        }
    }
}

static const char *set_name(Reading *reading, const char *kind, size_t set) {
    return arena_printf(&reading->scratch, "%s_%zu", kind, set);
}

// Joins the sets of four, such as JOINTS_0 and JOINTS_1, into one wider array.
static const float *read_sets(Reading *reading, const char *kind, size_t sets) {
    const size_t size = 4 * sizeof(float);
    size_t count = reading->draft.mesh.vertex_count;
    if (!gltf_ok(reading->gltf) || !import_unpack(reading->gltf->import, count, sets * size)) {
        return NULL;
    }
    float *joined = arena_alloc_raw(&reading->scratch, count, sets * size);
    for (size_t set = 0; set < sets; set++) {
        const char *name = set_name(reading, kind, set);
        const float *values =
            read_attribute(reading, reading->attributes, name, (ElementShape){.width = 4});
        if (!values) {
            gltf_fault(reading->gltf, reading->attributes, "%s is missing", name);
            return NULL;
        }
        for (size_t v = 0; v < count; v++) {
            memcpy(joined + 4 * (v * sets + set), values + 4 * v, size);
        }
    }
    return joined;
}

static void read_influences(Reading *reading, Primitive *primitive) {
    size_t sets = 0;
    while (json_object_get(reading->attributes, set_name(reading, "JOINTS", sets))) {
        sets++;
    }
    if (sets) {
        primitive->influences = 4 * sets;
        primitive->joints = read_sets(reading, "JOINTS", sets);
        primitive->weights = read_sets(reading, "WEIGHTS", sets);
        carry(reading, &primitive->joints, primitive->influences);
        carry(reading, &primitive->weights, primitive->influences);
    }
}

static Topology mode_topology(Mode mode) {
    if (mode == MODE_POINTS) {
        return TOPOLOGY_POINTS;
    }
    return mode < MODE_TRIANGLES ? TOPOLOGY_LINES : TOPOLOGY_TRIANGLES;
}

static bool is_list(Mode mode) {
    return mode == MODE_POINTS || mode == MODE_LINES || mode == MODE_TRIANGLES;
}

static size_t count_elements(Mode mode, size_t indices) {
    size_t corners = topology_corners(mode_topology(mode));
    if (is_list(mode) || indices < corners) {
        return indices / corners;
    }
    return mode == MODE_LINE_LOOP ? indices : indices + 1 - corners;
}

// Where a corner of an element is among the indices of a strip, loop or fan.
static size_t corner_place(Mode mode, size_t element, size_t corner) {
    if (mode == MODE_TRIANGLE_FAN) {
        return corner == 2 ? 0 : element + corner + 1;
    }
    bool flipped = mode == MODE_TRIANGLE_STRIP && element % 2 && corner;
    return element + (flipped ? 3 - corner : corner);
}

static void list_elements(Reading *reading, Mode mode) {
    Mesh *mesh = &reading->draft.mesh;
    size_t corners = topology_corners(mesh->topology);
    size_t count = count_elements(mode, mesh->index_count) * corners;
    uint32_t *indices = arena_alloc_raw(&reading->scratch, count, sizeof *indices);
    for (size_t i = 0; i < count; i++) {
        size_t place = corner_place(mode, i / corners, i % corners) % mesh->index_count;
        indices[i] = mesh->indices ? mesh->indices[place] : (uint32_t)place;
    }
    mesh->indices = indices;
    mesh->index_count = count;
}

// False without a fault if there is nothing to draw.
static bool read_elements(Reading *reading) {
    Gltf *gltf = reading->gltf;
    const json_t *positions = gltf_follow(gltf, reading->attributes, "POSITION", "accessors");
    const json_t *indices = gltf_follow(gltf, reading->json, "indices", "accessors");
    size_t mode = gltf_size(gltf, reading->json, "mode", MODE_TRIANGLES);
    if (!positions || mode > MODE_TRIANGLE_FAN) {
        return positions && GLTF_FAIL(gltf, reading->json, "%zu is not a known mode", mode);
    }
    Mesh *mesh = &reading->draft.mesh;
    mesh->topology = mode_topology(mode);
    mesh->vertex_count = gltf_count(gltf, positions);
    mesh->index_count = indices ? gltf_count(gltf, indices) : mesh->vertex_count;
    if (!gltf_ok(gltf) || !import_has_room(gltf->import, count_elements(mode, mesh->index_count))) {
        return false;
    }
    const json_t *draco = gltf_extension(reading->json, "KHR_draco_mesh_compression");
    if (draco ? !open_draco(reading, draco)
              : indices && !(mesh->indices = gltf_indices(gltf, indices))) {
        return false;
    }
    if (!draco && !is_list(mode)) {
        list_elements(reading, mode);
    }
    if (mesh->index_count % topology_corners(mesh->topology)) {
        return GLTF_FAIL(gltf, reading->json, "%zu indices do not make whole %s", mesh->index_count,
                         mesh->topology == TOPOLOGY_LINES ? "lines" : "triangles");
    }
    return mesh->index_count > 0;
}

static bool read_primitive(Reading *reading, Primitive *primitive) {
    Gltf *gltf = reading->gltf;
    if (!read_elements(reading)) {
        return false;
    }
    primitive->surface = gltf_surface(gltf, gltf_material_of(gltf, reading->json));
    read_attributes(reading, primitive->surface);
    read_targets(reading, primitive);
    read_influences(reading, primitive);
    if (!gltf_ok(gltf)) {
        return false;
    }
    reading->draft.keep_order = primitive->surface->alpha_mode == ALPHA_BLEND;
    primitive->mesh = import_mesh(gltf->import, &reading->draft);
    return primitive->mesh || gltf_blame(gltf, reading->json);
}

bool gltf_attach_mesh(Gltf *gltf, const json_t *mesh, Node *node) {
    typedef LIST_OF(Primitive) Primitives;
    Primitives *primitives = GLTF_MEMO(gltf, mesh, 0, Primitives);
    if (!primitives->items) {
        const json_t *list = gltf_array(gltf, mesh, "primitives");
        primitives->items = ARENA_NEW(gltf->import->arena, Primitive, json_array_size(list));
        for (size_t p = 0; p < json_array_size(list) && gltf_ok(gltf); p++) {
            const json_t *json = json_array_get(list, p);
            Reading reading = {gltf, json, .attributes = json_object_get(json, "attributes")};
            primitives->count += read_primitive(&reading, &primitives->items[primitives->count]);
            arena_free(&reading.scratch);
        }
    }
    node->primitives = primitives->items;
    node->primitive_count = primitives->count;
    return gltf_ok(gltf);
}
