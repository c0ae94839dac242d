#include "model/obj/obj.h"

#include <assimp/material.h>
#include <stdlib.h>

#include "model/assimp/convert.h"
#include "model/assimp/load.h"
#include "model/obj/clean.h"
#include "model/obj/mtl.h"
#include "model/words.h"

typedef struct Obj {
    Import *import;
    CleanObj clean;
    Cache *definitions; // of materials
    bool library_missing;
    const Surface **surfaces; // for each style, once it is used
} Obj;

static const Surface *read_surface(const Obj *obj, Bytes name, bool has_vertex_colors) {
    ClassicMaterial material;
    bool defined = mtl_read(obj->import, obj->definitions, name, &material);
    bool means_none =
        !name.size || word_is(name, "(null)") || word_is(name, "none") || word_is(name, "default");
    if (!defined && !means_none && !obj->library_missing) {
        import_warn(obj->import, "the material \"%.*s\" is not defined, so it is plain grey",
                    SHOWN(name));
    }
    return classic_surface(obj->import, &material, has_vertex_colors);
}

static bool add_mesh(const Obj *obj, const struct aiScene *scene, const struct aiMesh *mesh) {
    struct aiString name = {0};
    aiGetMaterialString(scene->mMaterials[mesh->mMaterialIndex], AI_MATKEY_NAME, &name);
    size_t index = strtoul(name.data, NULL, 10);
    const ObjStyle *style = &obj->clean.styles.items[index];
    if (!obj->surfaces[index]) {
        obj->surfaces[index] = read_surface(obj, style->material, mesh->mColors[0]);
    }
    const Surface *surface = obj->surfaces[index];
    // Scanners write the same colours to both the vertices and the texture.
    Conversion conversion = {surface, .colors = !surface->textures[SLOT_COLOR].image,
                             .smooth = style->smooth};
    Node *node = import_node(obj->import, NO_PARENT);
    node_move_to(node, obj->clean.origin);
    return !import_failed(obj->import) && assimp_attach_mesh(obj->import, mesh, conversion, node);
}

static bool add_meshes(Obj *obj) {
    obj->surfaces = ARENA_NEW(&obj->import->scratch, const Surface *, obj->clean.styles.count);
    for (size_t i = 0; i < obj->clean.libraries.count; i++) {
        if (!mtl_open(obj->import, obj->clean.libraries.items[i], obj->definitions,
                      &obj->library_missing)) {
            return false;
        }
    }
    const struct aiScene *scene = assimp_load(obj->import, obj->clean.text, "OBJ");
    arena_free(&obj->clean.text_arena);
    for (size_t m = 0; scene && m < scene->mNumMeshes; m++) {
        if (!add_mesh(obj, scene, scene->mMeshes[m])) {
            return false;
        }
    }
    return scene != NULL;
}

bool obj_read(Import *import, Bytes file) {
    Obj obj = {.import = import, .definitions = import_index()};
    bool read = obj_clean(import, file, &obj.clean) && add_meshes(&obj);
    arena_free(&obj.clean.text_arena);
    cache_destroy(obj.definitions);
    return read;
}
