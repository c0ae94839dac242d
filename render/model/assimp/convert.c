#include "model/assimp/convert.h"

#include "model/phong.h"

static const float *flipped_uvs(const struct aiVector3D *source, size_t count, Arena *arena) {
    float *uvs = source ? arena_alloc_raw(arena, count, 2 * sizeof(float)) : NULL;
    for (size_t v = 0; source && v < count; v++) {
        uvs[2 * v] = source[v].x;
        uvs[2 * v + 1] = 1 - source[v].y;
    }
    return uvs;
}

static const float *opaque_colors(const struct aiColor4D *source, size_t count, Arena *arena) {
    float *colors = arena_copy(arena, source, count * sizeof *source);
    phong_linearize_colors(colors, count);
    for (size_t v = 0; v < count; v++) {
        colors[4 * v + 3] = 1;
    }
    return colors;
}

static bool gather_faces(Import *import, const struct aiMesh *source, Mesh *mesh, Arena *arena) {
    size_t corners = topology_corners(mesh->topology);
    uint32_t *indices = arena_alloc_raw(arena, source->mNumFaces, corners * sizeof *indices);
    mesh->indices = indices;
    mesh->index_count = 0;
    for (size_t f = 0; f < source->mNumFaces; f++) {
        const struct aiFace *face = &source->mFaces[f];
        for (size_t c = 0; face->mNumIndices == corners && c < corners; c++) {
            if (face->mIndices[c] >= source->mNumVertices) {
                return REFUSE(import, "a face names a vertex that does not exist");
            }
            indices[mesh->index_count++] = face->mIndices[c];
        }
    }
    return true;
}

// assimp lists vertices by bone, and a primitive bones by vertex.
static bool gather_influences(Import *import, const struct aiMesh *source, Primitive *primitive,
                              Arena *arena) {
    size_t *counts = ARENA_NEW(arena, size_t, source->mNumVertices);
    size_t most = 0;
    for (size_t b = 0; b < source->mNumBones; b++) {
        for (size_t w = 0; w < source->mBones[b]->mNumWeights; w++) {
            size_t vertex = source->mBones[b]->mWeights[w].mVertexId;
            if (vertex >= source->mNumVertices) {
                return REFUSE(import, "a bone names a vertex that does not exist");
            }
            most += ++counts[vertex] > most;
        }
    }
    if (!import_unpack(import, source->mNumVertices, 2 * most * sizeof(float))) {
        return false;
    }
    float *joints = arena_alloc(arena, source->mNumVertices, most * sizeof(float));
    float *weights = arena_alloc(arena, source->mNumVertices, most * sizeof(float));
    for (size_t b = 0; b < source->mNumBones; b++) {
        for (size_t w = 0; w < source->mBones[b]->mNumWeights; w++) {
            struct aiVertexWeight weight = source->mBones[b]->mWeights[w];
            size_t place = weight.mVertexId * most + --counts[weight.mVertexId];
            joints[place] = (float)b;
            weights[place] = weight.mWeight;
        }
    }
    primitive->influences = most;
    primitive->joints = joints;
    primitive->weights = weights;
    return true;
}

// Leaves the primitive without a mesh if there are no faces of that kind.
static bool convert_faces(Import *import, const struct aiMesh *source, Conversion conversion,
                          Topology topology, Primitive *primitive, Arena *arena) {
    size_t count = source->mNumVertices;
    MeshDraft draft = {{.topology = topology,
                        .vertex_count = count,
                        .positions = (const float *)source->mVertices,
                        .normals = (const float *)source->mNormals},
                       .keep_order = conversion.surface->alpha_mode == ALPHA_BLEND};
    *primitive = (Primitive){.surface = conversion.surface};
    if (!gather_faces(import, source, &draft.mesh, arena) || !draft.mesh.index_count) {
        return !import_failed(import);
    }
    for (size_t set = 0; set < MESH_UV_SETS; set++) {
        draft.mesh.uvs[set] = flipped_uvs(source->mTextureCoords[set], count, arena);
    }
    if (conversion.colors && source->mColors[0]) {
        draft.mesh.colors = opaque_colors(source->mColors[0], count, arena);
    }
    if (source->mNumBones && !gather_influences(import, source, primitive, arena)) {
        return false;
    }
    if (primitive->influences) {
        *LIST_PUSH(arena, &draft.carried) = (Stream){&primitive->joints, primitive->influences};
        *LIST_PUSH(arena, &draft.carried) = (Stream){&primitive->weights, primitive->influences};
    }
    primitive->mesh = import_mesh(import, &draft);
    return primitive->mesh != NULL;
}

bool assimp_attach_mesh(Import *import, const struct aiMesh *mesh, Conversion conversion,
                        Node *node) {
    Primitive found[TOPOLOGY_POINTS + 1];
    size_t count = 0;
    for (Topology topology = TOPOLOGY_TRIANGLES; topology <= TOPOLOGY_POINTS; topology++) {
        Arena scratch = {0};
        bool converted = convert_faces(import, mesh, conversion, topology, &found[count], &scratch);
        arena_free(&scratch);
        if (!converted) {
            return false;
        }
        count += found[count].mesh != NULL;
    }
    node->primitives = arena_copy(import->arena, found, count * sizeof *found);
    node->primitive_count = count;
    return true;
}
