#include "model/gltf/node.h"

#include "model/gltf/accessor.h"
#include "model/gltf/cameras_and_lights.h"
#include "model/gltf/primitive.h"

typedef struct Tree {
    Gltf *gltf;
    const json_t *list;
    Node *nodes;
    size_t count;
} Tree;

static Transform from_columns(const double m[16]) {
    return (Transform){
        {m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}, {m[12], m[13], m[14]}};
}

static void widen(const float *floats, size_t count, double *doubles) {
    for (size_t i = 0; i < count; i++) {
        doubles[i] = floats[i];
    }
}

static size_t node_at(const Tree *tree, const json_t *indices, size_t place) {
    return gltf_index(tree->gltf, indices, json_array_get(indices, place), tree->list, "nodes");
}

static void read_place(Gltf *gltf, const json_t *json, Node *node) {
    gltf_numbers(gltf, json, "translation", node->rest.translation, 3);
    gltf_numbers(gltf, json, "rotation", node->rest.rotation, 4);
    gltf_numbers(gltf, json, "scale", node->rest.scale, 3);
    double columns[16];
    if (gltf_numbers(gltf, json, "matrix", columns, 16)) {
        Transform matrix = from_columns(columns);
        node->matrix = arena_copy(gltf->import->arena, &matrix, sizeof matrix);
    }
}

static bool link_children(const Tree *tree, size_t parent) {
    const json_t *children = gltf_array(tree->gltf, json_array_get(tree->list, parent), "children");
    for (size_t i = 0; i < json_array_size(children); i++) {
        size_t child = node_at(tree, children, i);
        if (child == GLTF_NONE) {
            return false;
        }
        if (tree->nodes[child].parent != NO_PARENT) {
            return GLTF_FAIL(tree->gltf, children, "nodes[%zu] already has a parent", child);
        }
        tree->nodes[child].parent = parent;
    }
    return gltf_ok(tree->gltf);
}

// Walks down from the roots, showing the children of shown nodes. Only a cycle is never reached.
static bool walk_tree(const Tree *tree) {
    size_t *queue = ARENA_NEW(&tree->gltf->import->scratch, size_t, tree->count);
    size_t reached = 0;
    for (size_t n = 0; n < tree->count; n++) {
        if (tree->nodes[n].parent == NO_PARENT) {
            queue[reached++] = n;
        }
    }
    for (size_t next = 0; next < reached; next++) {
        Node *node = &tree->nodes[queue[next]];
        const json_t *json = json_array_get(tree->list, queue[next]);
        node->shown |= node->parent != NO_PARENT && tree->nodes[node->parent].shown;
        node->shown &=
            gltf_flag(tree->gltf, gltf_extension(json, "KHR_node_visibility"), "visible", true);
        const json_t *children = json_object_get(json, "children");
        for (size_t i = 0; i < json_array_size(children); i++) {
            queue[reached++] = node_at(tree, children, i);
        }
    }
    return reached == tree->count ||
           GLTF_FAIL(tree->gltf, tree->list, "they form a cycle: a node is its own descendant");
}

// The default scene, or else the first, or else every node.
static bool show_scene(const Tree *tree) {
    Gltf *gltf = tree->gltf;
    const json_t *scenes = gltf_array(gltf, gltf->root, "scenes");
    const json_t *scene = gltf_follow(gltf, gltf->root, "scene", "scenes");
    const json_t *roots = gltf_array(gltf, scene ? scene : json_array_get(scenes, 0), "nodes");
    for (size_t i = 0; i < json_array_size(roots); i++) {
        size_t root = node_at(tree, roots, i);
        if (root != GLTF_NONE) {
            tree->nodes[root].shown = true;
        }
    }
    for (size_t n = 0; !json_array_size(scenes) && n < tree->count; n++) {
        tree->nodes[n].shown = tree->nodes[n].parent == NO_PARENT;
    }
    return gltf_ok(gltf) && walk_tree(tree);
}

static const Joint *read_joints(const Tree *tree, const json_t *skin, const json_t *list) {
    Gltf *gltf = tree->gltf;
    size_t count = json_array_size(list);
    const json_t *accessor = gltf_follow(gltf, skin, "inverseBindMatrices", "accessors");
    if (accessor && gltf_count(gltf, accessor) < count) {
        gltf_fault(gltf, skin, "it has fewer inverseBindMatrices than joints");
    }
    const float *binds = accessor ? gltf_floats(gltf, accessor, (ElementShape){.width = 16}) : NULL;
    Joint *joints = ARENA_NEW(gltf->import->arena, Joint, count);
    for (size_t j = 0; j < count; j++) {
        joints[j] = (Joint){node_at(tree, list, j), TRANSFORM_IDENTITY};
        if (binds) {
            double columns[16];
            widen(binds + 16 * j, 16, columns);
            joints[j].inverse_bind = from_columns(columns);
        }
    }
    return joints;
}

static void attach_skin(const Tree *tree, const json_t *skin, Node *node) {
    const json_t *list = gltf_array(tree->gltf, skin, "joints");
    const Joint **joints = GLTF_MEMO(tree->gltf, skin, 0, const Joint *);
    if (!*joints) {
        *joints = read_joints(tree, skin, list);
    }
    node->joints = *joints;
    node->joint_count = json_array_size(list);
}

// `holder` is the node or its mesh.
static void attach_weights(Gltf *gltf, const json_t *holder, Node *node) {
    const json_t *list = gltf_array(gltf, holder, "weights");
    if (!list) {
        return;
    }
    double **weights = GLTF_MEMO(gltf, list, 0, double *);
    if (!*weights) {
        *weights = ARENA_NEW(gltf->import->arena, double, json_array_size(list));
        gltf_numbers(gltf, holder, "weights", *weights, json_array_size(list));
    }
    node->rest.weights = *weights;
    node->rest.weight_count = json_array_size(list);
}

static bool attach_instances(Gltf *gltf, const json_t *attributes, Node *node) {
    static const char *const names[] = {"TRANSLATION", "ROTATION", "SCALE"};
    static const size_t widths[] = {3, 4, 3};
    const float *values[3] = {0};
    size_t count = GLTF_NONE;
    for (size_t p = 0; p < 3; p++) {
        const json_t *accessor = gltf_follow(gltf, attributes, names[p], "accessors");
        if (!accessor) {
            continue;
        }
        if (count != GLTF_NONE && count != gltf_count(gltf, accessor)) {
            return GLTF_FAIL(gltf, attributes, "its accessors differ in count");
        }
        count = gltf_count(gltf, accessor);
        if (count > gltf->import->limits->parts) {
            return GLTF_FAIL(gltf, attributes, "it places %zu meshes, and the limit is %zu", count,
                             gltf->import->limits->parts);
        }
        values[p] = gltf_floats(gltf, accessor, (ElementShape){.width = widths[p]});
    }
    if (count == GLTF_NONE || !gltf_ok(gltf) ||
        !import_unpack(gltf->import, count, sizeof(Transform))) {
        return gltf_ok(gltf);
    }
    Transform *instances = ARENA_NEW(gltf->import->arena, Transform, count);
    for (size_t i = 0; i < count; i++) {
        Trs trs = TRS_IDENTITY;
        double *places[] = {trs.translation, trs.rotation, trs.scale};
        for (size_t p = 0; p < 3; p++) {
            if (values[p]) {
                widen(values[p] + i * widths[p], widths[p], places[p]);
            }
        }
        instances[i] = trs_transform(&trs);
    }
    node->instances = instances;
    node->instance_count = count;
    return true;
}

static bool read_contents(const Tree *tree, const json_t *json, Node *node) {
    Gltf *gltf = tree->gltf;
    node->camera = gltf_camera(gltf, json);
    node->light = gltf_light(gltf, json);
    const json_t *mesh = gltf_follow(gltf, json, "mesh", "meshes");
    if (!mesh || !gltf_attach_mesh(gltf, mesh, node)) {
        return gltf_ok(gltf);
    }
    attach_weights(gltf, mesh, node);
    attach_weights(gltf, json, node);
    attach_skin(tree, gltf_follow(gltf, json, "skin", "skins"), node);
    const json_t *instancing = gltf_extension(json, "EXT_mesh_gpu_instancing");
    if (json_object_get(json_object_get(instancing, "attributes"), "_COLOR_0")) {
        import_warn(gltf->import, "the colours of the model's instances (_COLOR_0) were ignored");
    }
    return attach_instances(gltf, json_object_get(instancing, "attributes"), node);
}

// A file with no nodes is a library of meshes, which are then all drawn.
static bool show_bare_meshes(Gltf *gltf) {
    const json_t *meshes = gltf_array(gltf, gltf->root, "meshes");
    for (size_t m = 0; m < json_array_size(meshes) && gltf_ok(gltf); m++) {
        Node *node = import_node(gltf->import, NO_PARENT);
        gltf_attach_mesh(gltf, json_array_get(meshes, m), node);
        attach_weights(gltf, json_array_get(meshes, m), node);
    }
    return gltf_ok(gltf);
}

bool gltf_read_nodes(Gltf *gltf) {
    Tree tree = {.gltf = gltf, .list = gltf_array(gltf, gltf->root, "nodes")};
    tree.count = json_array_size(tree.list);
    if (tree.count > gltf->import->limits->parts) {
        return GLTF_FAIL(gltf, tree.list, "there are %zu, and the limit is %zu", tree.count,
                         gltf->import->limits->parts);
    }
    tree.nodes = ARENA_NEW(gltf->import->arena, Node, tree.count);
    for (size_t n = 0; n < tree.count; n++) {
        tree.nodes[n] = (Node){.parent = NO_PARENT, .rest = TRS_IDENTITY};
        read_place(gltf, json_array_get(tree.list, n), &tree.nodes[n]);
    }
    Rig *rig = gltf->import->rig;
    rig->nodes.items = tree.nodes;
    rig->nodes.count = rig->nodes.capacity = tree.count;
    for (size_t n = 0; n < tree.count; n++) {
        if (!link_children(&tree, n)) {
            return false;
        }
    }
    if (!show_scene(&tree)) {
        return false;
    }
    for (size_t n = 0; n < tree.count; n++) {
        if (tree.nodes[n].shown &&
            !read_contents(&tree, json_array_get(tree.list, n), &tree.nodes[n])) {
            return false;
        }
    }
    return tree.count ? gltf_ok(gltf) : show_bare_meshes(gltf);
}
