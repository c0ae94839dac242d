#include "model/rig.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "model/deform.h"
#include "model/track.h"

enum { MOST_BOUND_JOINTS = 10000000 };

typedef struct NodeState {
    Trs trs;
    bool moved, placed;
    Transform world;
} NodeState;

typedef struct Posing {
    const Rig *rig;
    const Limits *limits;
    NodeState *states;
    Transform *joints; // of the node at hand
    Part *parts;
    Model *model;
    Bounds bounds;
    size_t deformed_triangles;
    Arena *arena, scratch;
    Error *error;
} Posing;

Transform trs_transform(const Trs *trs) {
    double x = trs->rotation[0];
    double y = trs->rotation[1];
    double z = trs->rotation[2];
    double w = trs->rotation[3];
    double square = x * x + y * y + z * z + w * w;
    double s = square > 0 ? 2 / square : 0;
    Vec3 right = {1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)};
    Vec3 up = {s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)};
    Vec3 back = {s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)};
    return (Transform){vec3_scale(right, trs->scale[0]),
                       vec3_scale(up, trs->scale[1]),
                       vec3_scale(back, trs->scale[2]),
                       {trs->translation[0], trs->translation[1], trs->translation[2]}};
}

static const Clip *clip_named(const Rig *rig, const char *name,
                              int (*compare)(const char *, const char *)) {
    for (size_t i = 0; i < rig->clips.count; i++) {
        if (rig->clips.items[i].name && compare(rig->clips.items[i].name, name) == 0) {
            return &rig->clips.items[i];
        }
    }
    return NULL;
}

const Clip *rig_find_clip(const Rig *rig, const char *name, Error *error) {
    const Clip *clip = clip_named(rig, name, strcmp);
    clip = clip ? clip : clip_named(rig, name, strcasecmp);
    char *end = NULL;
    size_t index = strtoul(name, &end, 10);
    if (clip || (*name && !*end && index < rig->clips.count)) {
        return clip ? clip : &rig->clips.items[index];
    }
    char known[sizeof error->detail] = "none";
    for (size_t i = 0, used = 0; i < rig->clips.count && used < sizeof known; i++) {
        const char *title = rig->clips.items[i].name;
        used += (size_t)snprintf(known + used, sizeof known - used, "%s%zu \"%s\"", i ? ", " : "",
                                 i, title ? title : "");
    }
    error_set(error, ERROR_INVALID, "the model has no animation \"%.100s\"; it has %s", name,
              known);
    return NULL;
}

static void apply_track(Posing *posing, const Track *track, double time) {
    NodeState *state = &posing->states[track->node];
    Trs *trs = &state->trs;
    if (track->property == PROPERTY_WEIGHTS) {
        double *weights = ARENA_NEW(&posing->scratch, double, track->width);
        track_sample(track, time, weights);
        trs->weights = weights;
        trs->weight_count = track->width;
        return;
    }
    double *places[] = {trs->translation, trs->rotation, trs->scale};
    track_sample(track, time, places[track->property]);
    state->moved = true;
}

// Without recursion, as a chain of nodes may be as long as the file.
static void place_nodes(Posing *posing, const Transform *root) {
    const Node *nodes = posing->rig->nodes.items;
    size_t *waiting = ARENA_NEW(&posing->scratch, size_t, posing->rig->nodes.count);
    for (size_t first = 0; first < posing->rig->nodes.count; first++) {
        size_t depth = 0;
        for (size_t n = first; n != NO_PARENT && !posing->states[n].placed; n = nodes[n].parent) {
            waiting[depth++] = n;
        }
        while (depth--) {
            const Node *node = &nodes[waiting[depth]];
            NodeState *state = &posing->states[waiting[depth]];
            Transform local =
                node->matrix && !state->moved ? *node->matrix : trs_transform(&state->trs);
            bool is_root = node->parent == NO_PARENT;
            state->world =
                transform_compose(is_root ? root : &posing->states[node->parent].world, &local);
            state->placed = true;
        }
    }
}

static bool add_part(Posing *posing, Part part) {
    const Transform *t = &part.transform;
    double size = vec3_length(t->x) + vec3_length(t->y) + vec3_length(t->z);
    if (!isfinite(size + vec3_length(t->origin))) {
        return FAIL(posing->error, ERROR_INVALID, "a node's transform is not a finite number");
    }
    // A scale of zero is how animators hide things.
    if (size > 0) {
        posing->parts[posing->model->part_count++] = part;
        posing->bounds = bounds_join(posing->bounds, bounds_transform(&part.mesh->bounds, t));
    }
    return true;
}

static const Mesh *posed_mesh(Posing *posing, const Deformation *deformation,
                              const Primitive *primitive) {
    if (!deformation_changes(deformation, primitive)) {
        return primitive->mesh;
    }
    posing->deformed_triangles += mesh_element_count(primitive->mesh);
    if (posing->deformed_triangles > posing->limits->triangles) {
        error_set(posing->error, ERROR_INVALID,
                  "the skinned and morphed meshes have more than the limit of %zu triangles",
                  posing->limits->triangles);
        return NULL;
    }
    return deformation_apply(deformation, primitive, posing->arena, posing->error);
}

static bool add_primitive(Posing *posing, size_t index, const Deformation *deformation,
                          const Primitive *primitive) {
    const Node *node = &posing->rig->nodes.items[index];
    // The joints alone place a skinned mesh.
    Transform world = deformation_skins(deformation, primitive) ? TRANSFORM_IDENTITY
                                                                : posing->states[index].world;
    Part part = {posed_mesh(posing, deformation, primitive), primitive->surface, world};
    if (!part.mesh || !node->instances) {
        return part.mesh && add_part(posing, part);
    }
    for (size_t i = 0; i < node->instance_count; i++) {
        part.transform = transform_compose(&world, &node->instances[i]);
        if (!add_part(posing, part)) {
            return false;
        }
    }
    return true;
}

static bool add_node(Posing *posing, size_t index) {
    const Node *node = &posing->rig->nodes.items[index];
    Transform *joints = posing->joints;
    for (size_t j = 0; j < node->joint_count; j++) {
        const Joint *joint = &node->joints[j];
        joints[j] = transform_compose(&posing->states[joint->node].world, &joint->inverse_bind);
    }
    const Trs *trs = &posing->states[index].trs;
    Deformation deformation = {trs->weights, trs->weight_count, joints, node->joint_count};
    for (size_t p = 0; p < node->primitive_count; p++) {
        if (!add_primitive(posing, index, &deformation, &node->primitives[p])) {
            return false;
        }
    }
    return true;
}

static bool add_parts(Posing *posing) {
    const Rig *rig = posing->rig;
    size_t count = 0;
    size_t joints = 0;
    size_t largest_skin = 0;
    for (size_t n = 0; n < rig->nodes.count; n++) {
        const Node *node = &rig->nodes.items[n];
        joints += node->joint_count;
        largest_skin = node->joint_count > largest_skin ? node->joint_count : largest_skin;
        count += node->shown * node->primitive_count * (node->instances ? node->instance_count : 1);
    }
    if (!count) {
        return FAIL(posing->error, ERROR_INVALID,
                    "the model has no triangles, lines or points to draw");
    }
    if (count > posing->limits->parts) {
        return FAIL(posing->error, ERROR_INVALID,
                    "the model places %zu meshes, and the limit is %zu", count,
                    posing->limits->parts);
    }
    if (joints > MOST_BOUND_JOINTS) {
        return FAIL(posing->error, ERROR_INVALID,
                    "the model's meshes are bound to %zu joints in all, and the limit is %d",
                    joints, MOST_BOUND_JOINTS);
    }
    posing->joints = ARENA_NEW(&posing->scratch, Transform, largest_skin);
    posing->model->parts = posing->parts = ARENA_NEW(posing->arena, Part, count);
    for (size_t n = 0; n < rig->nodes.count; n++) {
        if (rig->nodes.items[n].shown && !add_node(posing, n)) {
            return false;
        }
    }
    return true;
}

// The target lies as far ahead as the middle of the model, so that a turntable goes around that.
static ModelCamera place_camera(ModelCamera placed, const Transform *world, const Bounds *bounds) {
    Vec3 ahead = vec3_unit(vec3_scale(world->z, -1));
    double distance = vec3_dot(vec3_sub(bounds_center(bounds), world->origin), ahead);
    placed.camera.position = world->origin;
    placed.camera.target =
        vec3_add(world->origin, vec3_scale(ahead, distance > 1e-3 ? distance : 1));
    placed.camera.up = vec3_unit(world->y);
    return placed;
}

static void add_cameras_and_lights(Posing *posing) {
    LIST_OF(ModelCamera) cameras = {0};
    LIST_OF(Light) lights = {0};
    for (size_t n = 0; n < posing->rig->nodes.count; n++) {
        const Node *node = &posing->rig->nodes.items[n];
        const Transform *world = &posing->states[n].world;
        if (!node->shown || !isnormal(transform_determinant(world))) {
            continue;
        }
        if (node->camera) {
            *LIST_PUSH(posing->arena, &cameras) =
                place_camera(*node->camera, world, &posing->bounds);
        }
        if (node->light) {
            Light *light = LIST_PUSH(posing->arena, &lights);
            *light = *node->light;
            light->position = world->origin;
            light->direction = vec3_unit(vec3_scale(world->z, -1));
        }
    }
    posing->model->cameras = cameras.items;
    posing->model->camera_count = cameras.count;
    posing->model->lights = lights.items;
    posing->model->light_count = lights.count;
}

bool rig_pose(const Rig *rig, const Pose *pose, const Limits *limits, Arena *arena, Model *model,
              Error *error) {
    *model = (Model){.warnings = rig->warnings};
    Posing posing = {rig, limits, .model = model, BOUNDS_EMPTY, .arena = arena, .error = error};
    posing.states = ARENA_NEW(&posing.scratch, NodeState, rig->nodes.count);
    for (size_t n = 0; n < rig->nodes.count; n++) {
        posing.states[n].trs = rig->nodes.items[n].rest;
    }
    for (size_t t = 0; pose->clip && t < pose->clip->tracks.count; t++) {
        apply_track(&posing, &pose->clip->tracks.items[t], pose->time);
    }
    place_nodes(&posing, &pose->root);
    bool posed = add_parts(&posing);
    if (posed) {
        add_cameras_and_lights(&posing);
    }
    model->triangle_count = rig->triangle_count > posing.deformed_triangles
                                ? rig->triangle_count
                                : posing.deformed_triangles;
    arena_free(&posing.scratch);
    return posed;
}
