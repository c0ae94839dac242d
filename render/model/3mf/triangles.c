#include "model/3mf/triangles.h"

#include "model/phong.h"

enum { MOST_TEXTURES = 256 };

static const Finish *finish_of(const Corner *corner) {
    static const Finish plain = {.color = {PHONG_GREY, PHONG_GREY, PHONG_GREY, 1}};
    return corner->finish ? corner->finish : &plain;
}

static bool has_one_color(const Corner *corners, size_t count) {
    const float *first = finish_of(corners)->color;
    for (size_t c = 1; c < count; c++) {
        const float *color = finish_of(&corners[c])->color;
        if (color[0] != first[0] || color[1] != first[1] || color[2] != first[2]) {
            return false;
        }
    }
    return true;
}

// Gives each corner a vertex of its own, with its UV or else its colour.
static void split_corners(const Corner *corners, bool textured, Mesh *mesh, Arena *arena) {
    size_t width = textured ? 2 : 4;
    float *values = arena_alloc_raw(arena, mesh->index_count, width * sizeof(float));
    for (size_t c = 0; c < mesh->index_count; c++) {
        const Finish *finish = finish_of(&corners[c]);
        memcpy(values + width * c, textured ? finish->uv : finish->color, width * sizeof(float));
        if (!textured) {
            values[4 * c + 3] = 1; // alpha only mixes layers, and a print is solid
        }
    }
    if (!textured) {
        phong_linearize_colors(values, mesh->index_count);
    }
    *(textured ? &mesh->uvs[0] : &mesh->colors) = values;
    stream_gather(mesh_stream(mesh, ATTRIBUTE_POSITION), mesh->indices, mesh->index_count, arena);
    mesh->indices = NULL;
    mesh->vertex_count = mesh->index_count;
}

static bool add_primitive(Import *import, const Triangles *triangles, const Corner *corners,
                          size_t count, Resource *object) {
    Arena scratch = {0};
    uint32_t *indices = arena_alloc_raw(&scratch, count, sizeof *indices);
    for (size_t c = 0; c < count; c++) {
        indices[c] = corners[c].vertex;
    }
    MeshDraft draft = {.mesh = {.vertex_count = triangles->positions.count / 3,
                                .index_count = count,
                                .indices = indices,
                                .positions = triangles->positions.items}};
    const Finish *first = finish_of(corners);
    PhongMaterial material = phong_material_unset();
    material.diffuse = (Color){first->color[0], first->color[1], first->color[2]};
    if (first->texture) {
        material.textures[SLOT_COLOR] = first->texture->texture;
    }
    if (first->texture || !has_one_color(corners, count)) {
        split_corners(corners, first->texture, &draft.mesh, &scratch);
    }
    const Surface *surface = phong_surface(import, &material, draft.mesh.colors);
    Primitive primitive = {import_mesh(import, &draft), .surface = surface};
    *LIST_PUSH(import->arena, &object->primitives) = primitive;
    arena_free(&scratch);
    return primitive.mesh != NULL;
}

// Moves the triangles that share the first one's texture to the front, and counts their corners.
static size_t gather_alike(Corner *corners, size_t count) {
    size_t gathered = 3;
    for (size_t c = 3; c < count; c += 3) {
        if (finish_of(&corners[c])->texture == finish_of(corners)->texture) {
            Corner displaced[3];
            memcpy(displaced, corners + gathered, sizeof displaced);
            memmove(corners + gathered, corners + c, sizeof displaced);
            memcpy(corners + c, displaced, sizeof displaced);
            gathered += 3;
        }
    }
    return gathered;
}

bool triangles_finish(Import *import, Triangles *triangles, Resource *object) {
    for (size_t done = 0, count = 0; done < triangles->corners.count; done += count) {
        if (object->primitives.count > MOST_TEXTURES) {
            return REFUSE(import, "an object has more than the limit of %d textures",
                          MOST_TEXTURES);
        }
        Corner *corners = triangles->corners.items + done;
        count = gather_alike(corners, triangles->corners.count - done);
        if (!add_primitive(import, triangles, corners, count, object)) {
            return false;
        }
    }
    return true;
}
