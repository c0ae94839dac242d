#include "model/obj/obj.h"

#include <meshoptimizer.h>

#include "model/obj/mtl.h"
#include "model/obj/parse.h"
#include "model/polygon.h"
#include "model/words.h"

typedef struct Obj {
    Import *import;
    ObjContent content;
    Cache *definitions; // of materials
    bool library_missing;
} Obj;

static Surface *read_surface(const Obj *obj, Bytes name) {
    PhongMaterial material;
    bool defined = mtl_read(obj->import, obj->definitions, name, &material);
    bool means_none =
        !name.size || word_is(name, "(null)") || word_is(name, "none") || word_is(name, "default");
    if (!defined && !means_none && !obj->library_missing) {
        import_warn(obj->import, "the material \"%.*s\" is not defined, so it is plain grey",
                    SHOWN(name));
    }
    return phong_surface(obj->import, &material, obj->content.colors.count);
}

// Shared by all vertices at one position, even across a seam in the UVs.
static const float *smooth_normals(const Mesh *mesh, Arena *arena) {
    const size_t size = 3 * sizeof(float);
    uint32_t *indices = ARENA_NEW(arena, uint32_t, mesh->index_count);
    meshopt_generateShadowIndexBuffer(indices, mesh->indices, mesh->index_count, mesh->positions,
                                      mesh->vertex_count, size, size);
    Mesh joined = *mesh;
    joined.indices = indices;
    float *normals = arena_alloc(arena, mesh->vertex_count, size);
    mesh_mend_normals(&joined, normals);
    for (size_t i = 0; i < mesh->index_count; i++) {
        memmove(normals + 3 * (size_t)mesh->indices[i], normals + 3 * (size_t)indices[i], size);
    }
    return normals;
}

// Makes one vertex of the corners that are alike. The mesh gets an index for each corner.
static void join_corners(const ObjContent *content, const ObjBatch *batch, Mesh *mesh,
                         Arena *arena) {
    // meshoptimizer takes corners in threes.
    size_t count = batch->corners.count;
    size_t padded = (count + 2) / 3 * 3;
    uint32_t *order = ARENA_NEW(arena, uint32_t, padded);
    for (uint32_t c = 0; c < count; c++) {
        order[c] = c;
    }
    uint32_t *vertices = ARENA_NEW(arena, uint32_t, count);
    mesh->vertex_count = meshopt_generateVertexRemap(vertices, order, padded, batch->corners.items,
                                                     count, sizeof(ObjCorner));
    mesh->indices = vertices;
    mesh->index_count = count;
    static const Attribute attributes[] = {ATTRIBUTE_POSITION, ATTRIBUTE_UV, ATTRIBUTE_NORMAL};
    uint32_t *places = order;
    for (ObjKind kind = 0; kind < OBJ_KIND_COUNT; kind++) {
        bool any = false;
        for (size_t c = 0; c < count; c++) {
            places[vertices[c]] = batch->corners.items[c].indices[kind];
            any |= places[vertices[c]] != 0;
        }
        if (any) {
            Stream stream = mesh_stream(mesh, attributes[kind]);
            *stream.values = content->values[kind].items;
            stream_gather(stream, places, mesh->vertex_count, arena);
        }
        if (kind == OBJ_POSITION && mesh->colors) {
            stream_gather(mesh_stream(mesh, ATTRIBUTE_COLOR), places, mesh->vertex_count, arena);
        }
    }
}

static void triangulate(const ObjBatch *batch, Mesh *mesh, Arena *arena) {
    size_t count = 3 * (batch->corners.count - 2 * batch->polygon_sizes.count);
    uint32_t *indices = arena_alloc_raw(arena, count, sizeof *indices);
    const uint32_t *polygon = mesh->indices;
    mesh->indices = indices;
    mesh->index_count = count;
    for (size_t p = 0; p < batch->polygon_sizes.count; p++) {
        size_t size = batch->polygon_sizes.items[p];
        polygon_triangulate(mesh->positions, polygon, size, indices);
        for (size_t c = 0; c < 3 * (size - 2); c++, indices++) {
            *indices = polygon[*indices];
        }
        polygon += size;
    }
}

static bool add_batch(const Obj *obj, const ObjBatch *batch) {
    Surface *surface = read_surface(obj, batch->material);
    if (import_failed(obj->import)) {
        return false;
    }
    // Scanners write the same colours to both the vertices and the texture.
    const float *colors = surface->textures[SLOT_COLOR].image ? NULL : obj->content.colors.items;
    MeshDraft draft = {{.topology = batch->topology, .colors = colors},
                       .keep_order = surface->alpha_mode == ALPHA_BLEND};
    Arena scratch = {0};
    join_corners(&obj->content, batch, &draft.mesh, &scratch);
    if (batch->topology == TOPOLOGY_TRIANGLES) {
        triangulate(batch, &draft.mesh, &scratch);
        if (batch->smooth && !draft.mesh.normals) {
            draft.mesh.normals = smooth_normals(&draft.mesh, &scratch);
        }
    }
    bool added = import_lone_mesh(obj->import, &draft, surface, obj->content.origin);
    arena_free(&scratch);
    if (added) {
        const Rig *rig = obj->import->rig;
        phong_find_cutout(obj->import, surface,
                          rig->nodes.items[rig->nodes.count - 1].primitives->mesh);
    }
    return !import_failed(obj->import);
}

static bool add_batches(Obj *obj) {
    const ObjContent *content = &obj->content;
    bool added = true;
    phong_linearize_colors(content->colors.items, content->colors.count / 4);
    for (size_t i = 0; added && i < content->libraries.count; i++) {
        added = mtl_open(obj->import, content->libraries.items[i], obj->definitions,
                         &obj->library_missing);
    }
    for (size_t i = 0; added && i < content->batches.count; i++) {
        added = add_batch(obj, &content->batches.items[i]);
    }
    return added;
}

bool obj_read(Import *import, Bytes file) {
    Obj obj = {.import = import, .definitions = cache_create_index()};
    bool read = obj_parse(import, file, &obj.content) && add_batches(&obj);
    cache_destroy(obj.definitions);
    return read;
}
