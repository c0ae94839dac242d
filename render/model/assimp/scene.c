#include "model/assimp/scene.h"

#include "model/assimp/convert.h"
#include "model/assimp/material.h"

typedef struct Source {
    const struct aiNode *node;
    bool hidden;
} Source;

typedef struct Reading {
    Import *import;
    const AssimpScene *file;
    LIST_OF(Source) sources; // of the rig's nodes
    Cache *by_name;          // their indices
    // Each as a node without a place, once it was read: without vertex colours, and with them.
    Node (*meshes)[2];
    PhongMaterial **materials; // once they were read
} Reading;

Transform assimp_transform(const struct aiMatrix4x4 *matrix) {
    const struct aiMatrix4x4 *m = matrix;
    return (Transform){
        {m->a1, m->b1, m->c1}, {m->a2, m->b2, m->c2}, {m->a3, m->b3, m->c3}, {m->a4, m->b4, m->c4}};
}

static Hash name_key(const struct aiString *name) {
    return hash_bytes(name->data, name->length);
}

static void add_source(Reading *reading, const struct aiNode *source, size_t parent) {
    Import *import = reading->import;
    const AssimpScene *file = reading->file;
    size_t index = reading->sources.count;
    bool is_root = parent == NO_PARENT;
    bool hidden = !is_root && (reading->sources.items[parent].hidden ||
                               (file->is_hidden && file->is_hidden(file->context, source)));
    *LIST_PUSH(&import->scratch, &reading->sources) = (Source){source, hidden};
    Transform matrix = is_root ? file->root : assimp_transform(&source->mTransformation);
    import_node(import, parent)->matrix = arena_copy(import->arena, &matrix, sizeof matrix);
    if (!cache_get(reading->by_name, name_key(&source->mName))) {
        cache_put(reading->by_name, name_key(&source->mName),
                  arena_copy(&import->scratch, &index, sizeof index), 0);
    }
}

static void add_tree(Reading *reading) {
    add_source(reading, reading->file->scene->mRootNode, NO_PARENT);
    for (size_t n = 0; n < reading->sources.count; n++) {
        const struct aiNode *source = reading->sources.items[n].node;
        for (size_t c = 0; c < source->mNumChildren; c++) {
            add_source(reading, source->mChildren[c], n);
        }
    }
}

static const PhongMaterial *material_at(const Reading *reading, unsigned index) {
    const struct aiScene *scene = reading->file->scene;
    if (!reading->materials[index]) {
        PhongMaterial material = assimp_material(reading->import, scene, scene->mMaterials[index]);
        material.is_linear = reading->file->linear_colors;
        reading->materials[index] =
            arena_copy(&reading->import->scratch, &material, sizeof material);
    }
    return reading->materials[index];
}

static bool read_mesh(const Reading *reading, const struct aiNode *source,
                      const struct aiMesh *mesh, Conversion conversion, Node *node) {
    Import *import = reading->import;
    Joint *joints = ARENA_NEW(import->arena, Joint, mesh->mNumBones);
    Transform correction = mesh->mNumBones && reading->file->bone_correction
                               ? reading->file->bone_correction(source)
                               : TRANSFORM_IDENTITY;
    for (size_t b = 0; b < mesh->mNumBones; b++) {
        const size_t *bone = cache_get(reading->by_name, name_key(&mesh->mBones[b]->mName));
        if (!bone) {
            return REFUSE(import, "the model is damaged: the bone \"%.100s\" has no node",
                          mesh->mBones[b]->mName.data);
        }
        Transform offset = assimp_transform(&mesh->mBones[b]->mOffsetMatrix);
        joints[b] = (Joint){*bone, transform_compose(&offset, &correction)};
    }
    if (mesh->mNumAnimMeshes) {
        import_warn(import, "the model's blend shapes were left out");
    }
    *node = (Node){
        .shown = true, .rest = TRS_IDENTITY, .joints = joints, .joint_count = mesh->mNumBones};
    return assimp_attach_mesh(import, mesh, conversion, node);
}

// Each mesh gets a node of its own, as each has its own skin. Instances share all but the material.
static bool add_mesh(const Reading *reading, size_t parent, unsigned index) {
    Import *import = reading->import;
    const AssimpScene *file = reading->file;
    const struct aiNode *source = reading->sources.items[parent].node;
    const struct aiMesh *mesh = file->scene->mMeshes[index];
    const PhongMaterial *material =
        material_at(reading, file->material_of ? file->material_of(file->context, source, index)
                                               : mesh->mMaterialIndex);
    // Beside a texture, vertex colours are usually masks for a game's shaders.
    bool colors = mesh->mColors[0] && !material->textures[SLOT_COLOR].image;
    Surface *surface = phong_surface(import, material, colors);
    Node *shared = &reading->meshes[index][colors];
    if (import_failed(import) ||
        (!shared->shown &&
         !read_mesh(reading, source, mesh, (Conversion){surface, colors}, shared))) {
        return false;
    }
    Primitive *primitives =
        arena_copy(import->arena, shared->primitives, shared->primitive_count * sizeof *primitives);
    for (size_t p = 0; p < shared->primitive_count; p++) {
        phong_find_cutout(import, surface, primitives[p].mesh);
        primitives[p].surface = surface;
    }
    Node *node = import_node(import, parent);
    *node = *shared;
    node->parent = parent;
    node->primitives = primitives;
    return !import_failed(import);
}

static bool add_meshes(const Reading *reading) {
    for (size_t n = 0; n < reading->sources.count; n++) {
        const Source *source = &reading->sources.items[n];
        for (size_t m = 0; !source->hidden && m < source->node->mNumMeshes; m++) {
            if (!add_mesh(reading, n, source->node->mMeshes[m])) {
                return false;
            }
        }
    }
    return true;
}

static void add_track(Import *import, const struct aiNodeAnim *channel, Track track,
                      double ticks_per_second, Clip *clip) {
    const unsigned counts[] = {channel->mNumPositionKeys, channel->mNumRotationKeys,
                               channel->mNumScalingKeys};
    const struct aiVectorKey *vectors =
        track.property == PROPERTY_SCALE ? channel->mScalingKeys : channel->mPositionKeys;
    track.key_count = counts[track.property];
    track.width = track.property == PROPERTY_ROTATION ? 4 : 3;
    float *times = ARENA_NEW(import->arena, float, track.key_count);
    float *values = arena_alloc(import->arena, track.key_count, track.width * sizeof(float));
    for (size_t k = 0; k < track.key_count; k++) {
        double tick = 0;
        if (track.property == PROPERTY_ROTATION) {
            struct aiQuaternion turn = channel->mRotationKeys[k].mValue;
            memcpy(values + 4 * k, (float[]){turn.x, turn.y, turn.z, turn.w}, 4 * sizeof(float));
            tick = channel->mRotationKeys[k].mTime;
        } else {
            memcpy(values + 3 * k, &vectors[k].mValue, 3 * sizeof(float));
            tick = vectors[k].mTime;
        }
        times[k] = (float)fmax(tick / ticks_per_second, k ? times[k - 1] : 0);
        clip->duration = greater(clip->duration, times[k]);
    }
    track.times = times;
    track.values = values;
    if (track.key_count) {
        *LIST_PUSH(import->arena, &clip->tracks) = track;
    }
}

static void add_clip(Reading *reading, const struct aiAnimation *animation) {
    Import *import = reading->import;
    Clip *clip = LIST_PUSH(import->arena, &import->rig->clips);
    *clip = (Clip){.name = import_name(import, animation->mName.data)};
    double rate = animation->mTicksPerSecond > 0 ? animation->mTicksPerSecond : 25;
    for (size_t c = 0; c < animation->mNumChannels; c++) {
        const struct aiNodeAnim *channel = animation->mChannels[c];
        const size_t *node = cache_get(reading->by_name, name_key(&channel->mNodeName));
        for (Property property = 0; node && property <= PROPERTY_SCALE; property++) {
            add_track(import, channel, (Track){.node = *node, .property = property}, rate, clip);
        }
    }
}

bool assimp_read_scene(Import *import, const AssimpScene *source) {
    const struct aiScene *scene = source->scene;
    Reading reading = {import, source, .by_name = cache_create_index(),
                       .meshes = arena_alloc(&import->scratch, scene->mNumMeshes, sizeof(Node[2])),
                       .materials =
                           ARENA_NEW(&import->scratch, PhongMaterial *, scene->mNumMaterials)};
    add_tree(&reading);
    bool read = add_meshes(&reading);
    for (size_t a = 0; read && a < scene->mNumAnimations; a++) {
        add_clip(&reading, scene->mAnimations[a]);
    }
    cache_destroy(reading.by_name);
    return read;
}
