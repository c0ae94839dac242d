#include "model/ply/ply.h"

#include "model/phong.h"
#include "model/ply/content.h"
#include "model/polygon.h"
#include "model/words.h"

enum { MOST_TEXTURES = 256 };

typedef struct Ply {
    Import *import;
    PlyTable table;
    PlyContent content;
    bool translucent;
} Ply;

// For each corner of some triangles: its vertex, its polygon, and its place among all corners.
typedef struct Triangles {
    size_t count;
    uint32_t *vertices, *faces, *corners;
} Triangles;

// Many writers leave alpha at zero throughout. True if it says more than that.
static bool prepare_colors(float *colors, size_t count) {
    float least = 1;
    float most = 0;
    for (size_t i = 0; i < count; i++) {
        least = fminf(least, colors[4 * i + 3]);
        most = fmaxf(most, colors[4 * i + 3]);
    }
    float unit = most > 2 ? UINT8_MAX : 1;
    for (size_t i = 0; i < count; i++) {
        colors[4 * i + 3] = most > 0 ? colors[4 * i + 3] / unit : 1;
    }
    phong_linearize_colors(colors, count);
    return most > 0 && fminf(least, most) < 0.99F * unit;
}

static bool add_primitive(const Ply *ply, Mesh mesh, const File *texture) {
    Import *import = ply->import;
    PhongMaterial material = phong_material_unset();
    material.textures[SLOT_COLOR] = phong_texture(texture, (double[]){1, 1}, (double[]){0, 0});
    mesh.colors = texture ? NULL : mesh.colors;
    Surface *surface = phong_surface(import, &material, mesh.colors);
    surface->alpha_mode = mesh.colors && ply->translucent ? ALPHA_BLEND : ALPHA_OPAQUE;
    return import_lone_mesh(import, &(MeshDraft){.mesh = mesh}, surface, ply->content.origin);
}

static Mesh vertex_mesh(const PlyContent *content, Topology topology, const uint32_t *indices,
                        size_t count) {
    // A scan's colours already have the light in them, and its points' normals face any way.
    bool lit = topology == TOPOLOGY_TRIANGLES || !content->colors;
    return (Mesh){.topology = topology,
                  .vertex_count = content->vertex_count,
                  .index_count = count,
                  .indices = indices,
                  .positions = content->positions,
                  .normals = lit ? content->normals : NULL,
                  .colors = content->colors,
                  .uvs = {content->uvs}};
}

// Depth cameras write NaN for the points that they did not see, and faint splats have been given
// it.
static bool add_points(const Ply *ply) {
    const PlyContent *content = &ply->content;
    uint32_t *indices = ARENA_NEW(&ply->import->scratch, uint32_t, content->vertex_count);
    size_t count = 0;
    for (size_t v = 0; v < content->vertex_count; v++) {
        indices[count] = (uint32_t)v;
        count += isfinite(vec3_length(vec3_load(content->positions + 3 * v))) != 0;
    }
    return count ? add_primitive(ply, vertex_mesh(content, TOPOLOGY_POINTS, indices, count), NULL)
                 : REFUSE(ply->import, "none of the PLY's points is finite and visible");
}

static size_t face_texture(const Ply *ply, size_t face) {
    const PlyIndices *numbers = &ply->content.face_textures;
    return numbers->count && numbers->items[face] < ply->table.textures.count ? numbers->items[face]
                                                                              : 0;
}

static void triangulate(const Ply *ply, size_t texture, Triangles *triangles) {
    const PlyContent *content = &ply->content;
    triangles->count = 0;
    for (uint32_t face = 0, first = 0; face < content->sizes.count; face++) {
        uint32_t size = content->sizes.items[face];
        if (face_texture(ply, face) == texture) {
            polygon_triangulate(content->positions, content->corners.items + first, size,
                                triangles->corners + triangles->count);
            for (size_t c = 0; c < 3 * (size - 2); c++, triangles->count++) {
                uint32_t corner = triangles->corners[triangles->count] += first;
                triangles->vertices[triangles->count] = content->corners.items[corner];
                triangles->faces[triangles->count] = face;
            }
        }
        first += size;
    }
}

// Gives each corner a vertex of its own, for colours of faces and UVs of corners.
static void split_corners(const Ply *ply, const Triangles *triangles, Mesh *mesh, Arena *arena) {
    const PlyContent *content = &ply->content;
    for (Attribute attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++) {
        Stream stream = mesh_stream(mesh, attribute);
        const uint32_t *places = triangles->vertices;
        if (attribute == ATTRIBUTE_COLOR && content->face_colors.count) {
            *stream.values = content->face_colors.items;
            places = triangles->faces;
        } else if (attribute == ATTRIBUTE_UV && content->corner_uvs.count) {
            *stream.values = content->corner_uvs.items;
            places = triangles->corners;
        }
        if (*stream.values) {
            stream_gather(stream, places, triangles->count, arena);
        }
    }
    mesh->indices = NULL;
    mesh->vertex_count = triangles->count;
}

static bool add_triangles(const Ply *ply, const Triangles *triangles, size_t texture) {
    const PlyContent *content = &ply->content;
    Mesh mesh = vertex_mesh(content, TOPOLOGY_TRIANGLES, triangles->vertices, triangles->count);
    Arena scratch = {0};
    if (content->face_colors.count || content->corner_uvs.count) {
        split_corners(ply, triangles, &mesh, &scratch);
    }
    const File *image = NULL;
    if (mesh.uvs[0] && ply->table.textures.count) {
        image = import_texture(ply->import, word_copy(ply->table.textures.items[texture], &scratch),
                               "");
    }
    bool added = !import_failed(ply->import) && add_primitive(ply, mesh, image);
    arena_free(&scratch);
    return added;
}

static bool add_faces(const Ply *ply) {
    const PlyContent *content = &ply->content;
    for (size_t c = 0; c < content->corners.count; c++) {
        if (content->corners.items[c] >= content->vertex_count) {
            return REFUSE(ply->import, "the PLY is damaged: a face names vertex %d of only %zu",
                          (int)content->corners.items[c], content->vertex_count);
        }
    }
    if (ply->table.textures.count > MOST_TEXTURES) {
        return REFUSE(ply->import, "the PLY has more than the limit of %d textures", MOST_TEXTURES);
    }
    Arena *scratch = &ply->import->scratch;
    size_t room = 3 * (content->corners.count - 2 * content->sizes.count);
    Triangles triangles = {.vertices = ARENA_NEW(scratch, uint32_t, room),
                           .faces = ARENA_NEW(scratch, uint32_t, room),
                           .corners = ARENA_NEW(scratch, uint32_t, room)};
    for (size_t texture = 0; !texture || texture < ply->table.textures.count; texture++) {
        triangulate(ply, texture, &triangles);
        if (triangles.count && !add_triangles(ply, &triangles, texture)) {
            return false;
        }
    }
    return true;
}

bool ply_read(Import *import, Bytes file) {
    Ply ply = {.import = import};
    const PlyContent *content = &ply.content;
    if (!ply_open(import, file, &ply.table) || !ply_read_content(&ply.table, &ply.content)) {
        return false;
    }
    if (content->face_colors.count) {
        ply.translucent = prepare_colors(content->face_colors.items, content->sizes.count);
    } else if (content->colors) {
        ply.translucent = prepare_colors(content->colors, content->vertex_count);
    }
    if (content->sizes.count) {
        return add_faces(&ply);
    }
    Mesh edges = vertex_mesh(content, TOPOLOGY_LINES, content->edges.items, content->edges.count);
    return edges.index_count ? add_primitive(&ply, edges, NULL) : add_points(&ply);
}
