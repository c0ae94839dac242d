#include "model/assimp/fbx.h"

#include <assimp/version.h>

#include "model/assimp/convert.h"
#include "model/assimp/fbx_material.h"
#include "model/assimp/load.h"

#define PIVOT_MARK "_$AssimpFbx$"

typedef struct Source {
    const struct aiNode *node;
} Source;

typedef struct Fbx {
    Import *import;
    const struct aiScene *scene;
    LIST_OF(Source) sources; // of the rig's nodes after the first, which is ours
    Cache *by_name;          // their indices in the rig
    Node *meshes;            // each as a node without a place, once it was read
} Fbx;

static Transform from_rows(const struct aiMatrix4x4 *m) {
    return (Transform){
        {m->a1, m->b1, m->c1}, {m->a2, m->b2, m->c2}, {m->a3, m->b3, m->c3}, {m->a4, m->b4, m->c4}};
}

// A file's root has no transform. assimp 5.4 puts the turn to Y-up there, and 5.2 does not.
static Transform local_transform(const struct aiNode *node) {
    return node->mParent ? from_rows(&node->mTransformation) : TRANSFORM_IDENTITY;
}

// The node above the helpers that assimp puts in for a node's pivots.
static const struct aiNode *parent_in_file(const struct aiNode *node) {
    const struct aiString *name = &node->mName;
    const struct aiNode *parent = node->mParent;
    while (parent && strncmp(parent->mName.data, name->data, name->length) == 0 &&
           strncmp(parent->mName.data + name->length, PIVOT_MARK, strlen(PIVOT_MARK)) == 0) {
        parent = parent->mParent;
    }
    return parent ? parent : node;
}

// A bone's offset should end with the mesh's transform to the world. assimp 5.4, and no release
// before or after it, ends it with the local transform of the mesh's parent.
static Transform bone_offset_correction(const struct aiNode *node) {
    if (aiGetVersionMajor() != 5 || aiGetVersionMinor() != 4) {
        return TRANSFORM_IDENTITY;
    }
    Transform world = TRANSFORM_IDENTITY;
    for (const struct aiNode *above = node; above; above = above->mParent) {
        Transform local = local_transform(above);
        world = transform_compose(&local, &world);
    }
    Transform mistaken = local_transform(parent_in_file(node));
    Transform undone = transform_inverse(&mistaken);
    return transform_compose(&undone, &world);
}

static double setting(const struct aiScene *scene, const char *key, double fallback) {
    for (size_t i = 0; scene->mMetaData && i < scene->mMetaData->mNumProperties; i++) {
        const struct aiMetadataEntry *entry = &scene->mMetaData->mValues[i];
        if (strcmp(scene->mMetaData->mKeys[i].data, key) != 0) {
            continue;
        }
        if (entry->mType == AI_INT32 || entry->mType == AI_FLOAT) {
            return entry->mType == AI_INT32 ? (double)*(const int32_t *)entry->mData
                                            : *(const float *)entry->mData;
        }
        return entry->mType == AI_DOUBLE ? *(const double *)entry->mData : fallback;
    }
    return fallback;
}

static Vec3 axis_setting(const struct aiScene *scene, const char *key, const char *sign_key,
                         int usual) {
    double axis = setting(scene, key, usual);
    return vec3_scale((Vec3){axis == 0, axis == 1, axis == 2},
                      copysign(1, setting(scene, sign_key, 1)));
}

// From the file's axes and unit, which is given in centimetres, to ours.
static Transform file_to_metres(const struct aiScene *scene) {
    double unit = setting(scene, "UnitScaleFactor", 1);
    double per_metre = 100 / (unit > 0 ? unit : 1);
    Transform axes = {
        .x = vec3_scale(axis_setting(scene, "CoordAxis", "CoordAxisSign", 0), per_metre),
        .y = vec3_scale(axis_setting(scene, "UpAxis", "UpAxisSign", 1), per_metre),
        .z = vec3_scale(axis_setting(scene, "FrontAxis", "FrontAxisSign", 2), per_metre)};
    return isnormal(transform_determinant(&axes)) ? transform_inverse(&axes) : TRANSFORM_IDENTITY;
}

static void add_node(Fbx *fbx, size_t parent, Transform matrix) {
    import_node(fbx->import, parent)->matrix =
        arena_copy(fbx->import->arena, &matrix, sizeof matrix);
}

static Hash name_key(const struct aiString *name) {
    return hash_bytes(name->data, name->length);
}

static void add_source(Fbx *fbx, const struct aiNode *source, size_t parent) {
    Arena *scratch = &fbx->import->scratch;
    size_t index = fbx->import->rig->nodes.count;
    *LIST_PUSH(scratch, &fbx->sources) = (Source){source};
    add_node(fbx, parent, local_transform(source));
    if (!cache_get(fbx->by_name, name_key(&source->mName))) {
        cache_put(fbx->by_name, name_key(&source->mName), arena_copy(scratch, &index, sizeof index),
                  0);
    }
}

static void add_tree(Fbx *fbx) {
    add_node(fbx, NO_PARENT, file_to_metres(fbx->scene));
    add_source(fbx, fbx->scene->mRootNode, 0);
    for (size_t n = 0; n < fbx->sources.count; n++) {
        const struct aiNode *source = fbx->sources.items[n].node;
        for (size_t c = 0; c < source->mNumChildren; c++) {
            add_source(fbx, source->mChildren[c], n + 1);
        }
    }
}

static bool read_mesh(Fbx *fbx, const struct aiNode *source, size_t index, Node *node) {
    Import *import = fbx->import;
    const struct aiMesh *mesh = fbx->scene->mMeshes[index];
    ClassicMaterial material =
        fbx_material(import, fbx->scene, fbx->scene->mMaterials[mesh->mMaterialIndex]);
    // Beside a texture, vertex colours are usually masks for a game's shaders.
    bool colors = mesh->mColors[0] && !material.textures[SLOT_COLOR].image;
    Conversion conversion = {classic_surface(import, &material, colors), .colors = colors};
    Joint *joints = ARENA_NEW(import->arena, Joint, mesh->mNumBones);
    Transform correction = mesh->mNumBones ? bone_offset_correction(source) : TRANSFORM_IDENTITY;
    for (size_t b = 0; b < mesh->mNumBones; b++) {
        const size_t *bone = cache_get(fbx->by_name, name_key(&mesh->mBones[b]->mName));
        if (!bone) {
            return REFUSE(import, "the FBX is damaged: the bone \"%.100s\" has no node",
                          mesh->mBones[b]->mName.data);
        }
        Transform offset = from_rows(&mesh->mBones[b]->mOffsetMatrix);
        joints[b] = (Joint){*bone, transform_compose(&offset, &correction)};
    }
    *node = (Node){
        .shown = true, .rest = POSTURE_NEUTRAL, .joints = joints, .joint_count = mesh->mNumBones};
    return !import_failed(import) && assimp_attach_mesh(import, mesh, conversion, node);
}

// Each mesh gets a node of its own, as each has its own skin.
static bool add_meshes(Fbx *fbx) {
    for (size_t n = 0; n < fbx->sources.count; n++) {
        const struct aiNode *source = fbx->sources.items[n].node;
        for (size_t m = 0; m < source->mNumMeshes; m++) {
            Node *mesh = &fbx->meshes[source->mMeshes[m]];
            if (!mesh->shown && !read_mesh(fbx, source, source->mMeshes[m], mesh)) {
                return false;
            }
            mesh->parent = n + 1;
            *import_node(fbx->import, n + 1) = *mesh;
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

static void add_clip(Fbx *fbx, const struct aiAnimation *animation) {
    Import *import = fbx->import;
    Clip *clip = LIST_PUSH(import->arena, &import->rig->clips);
    *clip = (Clip){.name = import_name(import, animation->mName.data)};
    double rate = animation->mTicksPerSecond > 0 ? animation->mTicksPerSecond : 25;
    for (size_t c = 0; c < animation->mNumChannels; c++) {
        const struct aiNodeAnim *channel = animation->mChannels[c];
        const size_t *node = cache_get(fbx->by_name, name_key(&channel->mNodeName));
        for (Property property = 0; node && property <= PROPERTY_SCALE; property++) {
            add_track(import, channel, (Track){.node = *node, .property = property}, rate, clip);
        }
    }
    if (animation->mNumMorphMeshChannels) {
        import_warn(import, "the animated blend shapes of the FBX were ignored");
    }
}

bool fbx_read(Import *import, Bytes file) {
    Fbx fbx = {import, .scene = assimp_load(import, file)};
    if (!fbx.scene) {
        return false;
    }
    fbx.by_name = import_index();
    fbx.meshes = ARENA_NEW(&import->scratch, Node, fbx.scene->mNumMeshes);
    add_tree(&fbx);
    bool read = add_meshes(&fbx);
    for (size_t a = 0; read && a < fbx.scene->mNumAnimations; a++) {
        add_clip(&fbx, fbx.scene->mAnimations[a]);
    }
    cache_destroy(fbx.by_name);
    return read;
}
