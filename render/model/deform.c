#include "model/deform.h"

static double target_weight(const Deformation *deformation, size_t target) {
    return target < deformation->weight_count ? deformation->weights[target] : 0;
}

bool deformation_skins(const Deformation *deformation, const Primitive *primitive) {
    return deformation->joint_count && primitive->influences;
}

bool deformation_changes(const Deformation *deformation, const Primitive *primitive) {
    for (size_t t = 0; t < primitive->target_count; t++) {
        if (target_weight(deformation, t) != 0) {
            return true;
        }
    }
    return deformation_skins(deformation, primitive);
}

// Gives the mesh its own copy of an attribute, to change. NULL if it has none.
static float *own_attribute(Mesh *mesh, Attribute attribute, float **owned, Arena *arena) {
    Stream stream = mesh_stream(mesh, attribute);
    if (*stream.values && !owned[attribute]) {
        size_t size = mesh->vertex_count * stream.width * sizeof(float);
        *stream.values = owned[attribute] = arena_copy(arena, *stream.values, size);
    }
    return owned[attribute];
}

static void morph(Mesh *mesh, const MorphTarget *target, double weight, float **owned,
                  Arena *arena) {
    for (Attribute attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++) {
        const float *offsets = target->offsets[attribute];
        float *values = offsets ? own_attribute(mesh, attribute, owned, arena) : NULL;
        size_t count = values ? mesh->vertex_count * mesh_stream(mesh, attribute).width : 0;
        for (size_t i = 0; i < count; i++) {
            values[i] = (float)(values[i] + weight * offsets[i]);
        }
    }
}

static void add_scaled(Transform *sum, const Transform *t, double weight) {
    sum->x = vec3_add(sum->x, vec3_scale(t->x, weight));
    sum->y = vec3_add(sum->y, vec3_scale(t->y, weight));
    sum->z = vec3_add(sum->z, vec3_scale(t->z, weight));
    sum->origin = vec3_add(sum->origin, vec3_scale(t->origin, weight));
}

// Weights are scaled to sum to one. A vertex with none follows the first joint.
static bool blend_joints(const Deformation *deformation, const Primitive *primitive, size_t vertex,
                         Transform *blend, Error *error) {
    const float *joints = primitive->joints + vertex * primitive->influences;
    const float *weights = primitive->weights + vertex * primitive->influences;
    double total = 0;
    for (size_t i = 0; i < primitive->influences; i++) {
        total += greater(weights[i], 0);
    }
    *blend = total > 0 ? (Transform){0} : deformation->joints[0];
    for (size_t i = 0; i < primitive->influences; i++) {
        if (weights[i] <= 0) {
            continue;
        }
        if (joints[i] < 0 || joints[i] >= (double)deformation->joint_count) {
            return FAIL(error, ERROR_INVALID, "a vertex names joint %g, but its skin has only %zu",
                        joints[i], deformation->joint_count);
        }
        add_scaled(blend, &deformation->joints[(size_t)joints[i]], weights[i] / total);
    }
    return true;
}

static void turn_triangles_over(Mesh *mesh, Arena *arena) {
    uint32_t *indices = arena_copy(arena, mesh->indices, mesh->index_count * sizeof *indices);
    for (size_t i = 0; i < mesh->index_count; i += 3) {
        indices[i + 1] = mesh->indices[i + 2];
        indices[i + 2] = mesh->indices[i + 1];
    }
    mesh->indices = indices;
}

static bool skin(Mesh *mesh, const Deformation *deformation, const Primitive *primitive,
                 float **owned, Arena *arena, Error *error) {
    float *positions = own_attribute(mesh, ATTRIBUTE_POSITION, owned, arena);
    float *normals = own_attribute(mesh, ATTRIBUTE_NORMAL, owned, arena);
    float *tangents = own_attribute(mesh, ATTRIBUTE_TANGENT, owned, arena);
    size_t mirrored = 0;
    for (size_t v = 0; v < mesh->vertex_count; v++) {
        Transform t;
        if (!blend_joints(deformation, primitive, v, &t, error)) {
            return false;
        }
        double sign = transform_determinant(&t) < 0 ? -1 : 1;
        mirrored += sign < 0;
        vec3_store(positions + 3 * v, transform_point(&t, vec3_load(positions + 3 * v)));
        if (normals) {
            Transform cofactors = {
                .x = vec3_cross(t.y, t.z), .y = vec3_cross(t.z, t.x), .z = vec3_cross(t.x, t.y)};
            Vec3 normal = transform_direction(&cofactors, vec3_load(normals + 3 * v));
            vec3_store(normals + 3 * v, vec3_scale(vec3_unit(normal), sign));
        }
        if (tangents) {
            Vec3 tangent = transform_direction(&t, vec3_load(tangents + 4 * v));
            vec3_store(tangents + 4 * v, vec3_unit(tangent));
            tangents[4 * v + 3] *= (float)sign;
        }
    }
    if (2 * mirrored > mesh->vertex_count && mesh->topology == TOPOLOGY_TRIANGLES) {
        turn_triangles_over(mesh, arena);
    }
    return true;
}

const Mesh *deformation_apply(const Deformation *deformation, const Primitive *primitive,
                              Arena *arena, Error *error) {
    Mesh *mesh = arena_copy(arena, primitive->mesh, sizeof *mesh);
    float *owned[ATTRIBUTE_COUNT] = {0};
    for (size_t t = 0; t < primitive->target_count; t++) {
        if (target_weight(deformation, t) != 0) {
            morph(mesh, &primitive->targets[t], target_weight(deformation, t), owned, arena);
        }
    }
    if (deformation_skins(deformation, primitive) &&
        !skin(mesh, deformation, primitive, owned, arena, error)) {
        return NULL;
    }
    if (owned[ATTRIBUTE_NORMAL]) {
        mesh_mend_normals(mesh, owned[ATTRIBUTE_NORMAL]);
    }
    return mesh_seal(mesh, error) ? mesh : NULL;
}
