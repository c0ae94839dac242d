#include "world/flat_shapes.h"

#include "base/memory.h"

// The first cell's size over its distance from the camera, and each cell's over the one before.
enum { GRAIN = 512, GROWTH = 128 };

static double snapped(double share, double grain) {
    return grain < 1 && fabs(share) < 0.5
               ? clamp(round(share * 4 / grain) * grain / 4, -0.5, 0.5) + 0.0
           : grain < 1 ? share
                       : 0;
}

void flat_shape_focus(Tessellation *tessellation, const Transform *transform, Vec3 eye) {
    const double least_distance = 0.125;
    Vec3 size = {vec3_length(transform->x), vec3_length(transform->y), vec3_length(transform->z)};
    double longest = greater(size.x, greater(size.y, size.z)),
           half_height = tessellation->shape == SHAPE_BOX ? 0.5 : 0;
    if (longest < 4 * GRAIN * least_distance) {
        return;
    }
    Transform inverse = transform_inverse(transform);
    Vec3 local = transform_point(&inverse, eye);
    Vec3 closest = {clamp(local.x, -0.5, 0.5), clamp(local.y, -half_height, half_height),
                    clamp(local.z, -0.5, 0.5)};
    double distance = vec3_length(vec3_sub(transform_point(transform, closest), eye));
    double metres = GRAIN * exp2(ceil(log2(greater(distance, least_distance))));
    if (longest > 4 * metres) {
        tessellation->grain = (Vec3){metres / size.x, metres / size.y, metres / size.z};
        tessellation->focus = (Vec3){snapped(closest.x, tessellation->grain.x),
                                     snapped(closest.y, tessellation->grain.y),
                                     snapped(closest.z, tessellation->grain.z)};
    }
}

// Where a face is cut along one of its axes, from −0.5 to 0.5.
typedef struct Cuts {
    double at[16];
    uint32_t count;
} Cuts;

static Cuts cuts_along(const Tessellation *tessellation, Vec3 axis) {
    enum { RINGS = 6 };
    double focus = vec3_dot(tessellation->focus, axis),
           grain = fabs(vec3_dot(tessellation->grain, axis));
    Cuts cuts = {{-0.5}, 1};
    for (int i = 0; grain > 0 && i < 2 * RINGS; i++) {
        double at =
            focus + grain * (i < RINGS ? -pow(GROWTH, RINGS - 1 - i) : pow(GROWTH, i - RINGS));
        if (fabs(at) < 0.5) {
            cuts.at[cuts.count++] = at;
        }
    }
    cuts.at[cuts.count++] = 0.5;
    return cuts;
}

static void add_face(MeshBuilder *builder, const Tessellation *tessellation, Vec3 normal,
                     Vec3 down) {
    Vec3 right = vec3_cross(normal, down);
    Vec3 middle = vec3_scale(normal, tessellation->shape == SHAPE_BOX ? 0.5 : 0);
    Cuts columns = cuts_along(tessellation, right), rows = cuts_along(tessellation, down);
    for (uint32_t row = 0; row < rows.count; row++) {
        for (uint32_t column = 0; column < columns.count; column++) {
            Vec3 across =
                vec3_add(vec3_scale(right, columns.at[column]), vec3_scale(down, rows.at[row]));
            uint32_t vertex = builder_vertex_count(builder), above = vertex - columns.count;
            builder_add_vertex(builder, vec3_sub(vec3_add(middle, across), tessellation->focus),
                               normal, columns.at[column] + 0.5, rows.at[row] + 0.5);
            if (row && column) {
                builder_add_triangle(builder, above - 1, vertex - 1, above);
                builder_add_triangle(builder, above, vertex - 1, vertex);
            }
        }
    }
}

void flat_shape_build(MeshBuilder *builder, const Tessellation *tessellation) {
    static const Vec3 faces[][2] = {{{0, 1, 0}, {0, 0, 1}},  {{0, -1, 0}, {0, 0, -1}},
                                    {{1, 0, 0}, {0, -1, 0}}, {{-1, 0, 0}, {0, -1, 0}},
                                    {{0, 0, 1}, {0, -1, 0}}, {{0, 0, -1}, {0, -1, 0}}};
    for (size_t i = 0; i < (tessellation->shape == SHAPE_BOX ? COUNT_OF(faces) : 1); i++) {
        add_face(builder, tessellation, faces[i][0], faces[i][1]);
    }
}
