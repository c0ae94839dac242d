#include "model/assimp/fbx.h"

#include <assimp/version.h>
#include <ctype.h>
#include <limits.h>
#include <strings.h>

#include "base/memory.h"
#include "model/assimp/fbx_carrier.h"
#include "model/assimp/load.h"
#include "model/assimp/scene.h"
#include "model/phong.h"

#define PIVOT_MARK "_$AssimpFbx$"

// One of assimp's nodes, beside the file's own record of it.
typedef struct Match {
    const FbxObject *model;
    bool is_lesser_detail;
} Match;

typedef struct Fbx {
    Import *import;
    const struct aiScene *scene;
    Cache *matches;               // by the node's address
    Match *first_owners;          // of each mesh: assimp gives all instances that model's materials
    const struct aiNode *carrier; // may be NULL
    Cache *finest_levels;         // the names that end in 0, without it
} Fbx;

// A file's root has no transform. assimp 5.4 puts the turn to Y-up there, and 5.2 does not.
static Transform local_transform(const struct aiNode *node) {
    return node->mParent ? assimp_transform(&node->mTransformation) : TRANSFORM_IDENTITY;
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
    Transform world = local_transform(node);
    for (const struct aiNode *above = node->mParent; above; above = above->mParent) {
        Transform local = local_transform(above);
        world = transform_compose(&local, &world);
    }
    Transform mistaken = local_transform(parent_in_file(node));
    Transform undone = transform_inverse(&mistaken);
    return transform_compose(&undone, &world);
}

static double setting(const struct aiMetadata *settings, const char *key, double fallback) {
    for (size_t i = 0; settings && i < settings->mNumProperties; i++) {
        const void *value = settings->mValues[i].mData;
        if (strcmp(settings->mKeys[i].data, key) != 0) {
            continue;
        }
        switch (settings->mValues[i].mType) {
        case AI_INT32:
            return *(const int32_t *)value;
        case AI_FLOAT:
            return *(const float *)value;
        case AI_DOUBLE:
            return *(const double *)value;
        default:
            return fallback;
        }
    }
    return fallback;
}

static Vec3 axis_setting(const struct aiScene *scene, const char *key, const char *sign_key,
                         int usual) {
    double axis = setting(scene->mMetaData, key, usual);
    return vec3_scale((Vec3){axis == 0, axis == 1, axis == 2},
                      copysign(1, setting(scene->mMetaData, sign_key, 1)));
}

// From the file's axes and unit, which is given in centimetres, to ours.
static Transform file_to_metres(const struct aiScene *scene) {
    double unit = setting(scene->mMetaData, "UnitScaleFactor", 1);
    double per_metre = 100 / (unit > 0 ? unit : 1);
    Transform axes = {
        .x = vec3_scale(axis_setting(scene, "CoordAxis", "CoordAxisSign", 0), per_metre),
        .y = vec3_scale(axis_setting(scene, "UpAxis", "UpAxisSign", 1), per_metre),
        .z = vec3_scale(axis_setting(scene, "FrontAxis", "FrontAxisSign", 2), per_metre)};
    return isnormal(transform_determinant(&axes)) ? transform_inverse(&axes) : TRANSFORM_IDENTITY;
}

static Hash address_key(const struct aiNode *node) {
    return hash_bytes(&(uintptr_t){(uintptr_t)node}, sizeof(uintptr_t));
}

static void note_finest_level(Fbx *fbx, const char *name) {
    size_t length = strlen(name);
    if (length && name[length - 1] == '0' &&
        !cache_get(fbx->finest_levels, hash_bytes(name, length - 1))) {
        cache_put(fbx->finest_levels, hash_bytes(name, length - 1), fbx, 0);
    }
}

// Models come in the same order in both trees, and `next` counts those of `parent` so far. Names
// are no guide, as assimp changes those that repeat.
static void match_children(Fbx *fbx, const struct aiNode *node, const FbxObject *parent,
                           size_t *next) {
    for (size_t c = 0; c < node->mNumChildren && *next < parent->children.count; c++) {
        const struct aiNode *child = node->mChildren[c];
        if (strstr(child->mName.data, PIVOT_MARK)) {
            match_children(fbx, child, parent, next);
            continue;
        }
        Match match = {parent->children.items[*next].object, parent->is_lod_group && *next > 0};
        ++*next;
        cache_put(fbx->matches, address_key(child),
                  arena_copy(&fbx->import->scratch, &match, sizeof match), 0);
        note_finest_level(fbx, match.model->name);
        for (size_t m = 0; m < child->mNumMeshes; m++) {
            Match *owner = &fbx->first_owners[child->mMeshes[m]];
            *owner = owner->model ? *owner : match;
        }
        match_children(fbx, child, match.model, &(size_t){0});
    }
}

// assimp's index of the material in a slot of a model; UINT_MAX if there is none.
static unsigned material_in_slot(const Fbx *fbx, const FbxObject *model, size_t slot) {
    size_t index =
        slot < model->materials.count ? model->materials.items[slot].object->index : SIZE_MAX;
    return index < fbx->carrier->mNumMeshes
               ? fbx->scene->mMeshes[fbx->carrier->mMeshes[index]]->mMaterialIndex
               : UINT_MAX;
}

// The material in the same slot of this model as the mesh's has in its first owner.
static unsigned material_of(void *context, const struct aiNode *node, unsigned mesh) {
    const Fbx *fbx = context;
    unsigned given = fbx->scene->mMeshes[mesh]->mMaterialIndex;
    const Match *match = cache_get(fbx->matches, address_key(node));
    const FbxObject *first = fbx->first_owners[mesh].model;
    if (!fbx->carrier || !match || match->model == first) {
        return given;
    }
    size_t slot = 0;
    while (slot < first->materials.count && material_in_slot(fbx, first, slot) != given) {
        slot++;
    }
    unsigned own = material_in_slot(fbx, match->model, slot);
    return own == UINT_MAX ? given : own;
}

// Unreal's mark for a mesh that only collides.
static bool is_collider(const char *name) {
    static const char *const prefixes[] = {"UCX_", "UBX_", "UCP_", "USP_"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        if (strncmp(name, prefixes[i], strlen(prefixes[i])) == 0) {
            return true;
        }
    }
    return false;
}

// Unity's way: Tree_LOD1 yields to a Tree_LOD0 in the same file.
static bool has_finer_namesake(const Fbx *fbx, const char *name) {
    const size_t mark = strlen("_LOD");
    size_t length = strlen(name);
    if (length <= mark || strncasecmp(name + length - 1 - mark, "_LOD", mark) != 0 ||
        !isdigit((unsigned char)name[length - 1]) || name[length - 1] == '0') {
        return false;
    }
    return cache_get(fbx->finest_levels, hash_bytes(name, length - 1));
}

static bool is_hidden(void *context, const struct aiNode *node) {
    const Fbx *fbx = context;
    const Match *match = cache_get(fbx->matches, address_key(node));
    if (node->mNumMeshes && is_collider(node->mName.data)) {
        import_warn(fbx->import, "the FBX's collision meshes were left out");
        return true;
    }
    return node == fbx->carrier || (match && (match->model->is_hidden || match->is_lesser_detail ||
                                              has_finer_namesake(fbx, match->model->name)));
}

static void warn_of_losses(Import *import, const FbxOutline *outline) {
    if (outline->has_blend_shapes) {
        import_warn(import, "the model's blend shapes were left out");
    }
    if (outline->has_subdivision) {
        import_warn(import, "the FBX's subdivision was left out, so its control mesh is drawn");
    }
    if (outline->has_nurbs) {
        import_warn(import, "the FBX's NURBS surfaces were left out");
    }
}

bool fbx_read(Import *import, Bytes file) {
    const FbxOutline *outline = fbx_outline_read(file, &import->scratch);
    Bytes carrying = fbx_add_carrier(file, outline, &import->scratch);
    const struct aiScene *scene = assimp_load(import, carrying, "FBX", "model.fbx");
    if (!scene) {
        return false;
    }
    const struct aiNode *root = scene->mRootNode;
    bool has_carrier = carrying.data != file.data && root->mNumChildren;
    Fbx fbx = {import,
               scene,
               cache_create_index(),
               ARENA_NEW(&import->scratch, Match, scene->mNumMeshes),
               has_carrier ? root->mChildren[root->mNumChildren - 1] : NULL,
               cache_create_index()};
    match_children(&fbx, scene->mRootNode, &outline->root, &(size_t){0});
    warn_of_losses(import, outline);
    bool read = assimp_read_scene(
        import, &(AssimpScene){scene, file_to_metres(scene), phong_is_from_blender(file), &fbx,
                               is_hidden, material_of, bone_offset_correction});
    cache_destroy(fbx.matches);
    cache_destroy(fbx.finest_levels);
    return read;
}
