#include "world/flat_shapes.h"

#include "base/memory.h"

static void add_face(MeshBuilder *builder, Vec3 middle, Vec3 normal, Vec3 down) {
    Vec3 right = vec3_cross(normal, down);
    uint32_t first = builder_vertex_count(builder);
    for (int corner = 0; corner < 4; corner++) {
        double u = corner & 1, v = corner >> 1;
        Vec3 across = vec3_add(vec3_scale(right, u - 0.5), vec3_scale(down, v - 0.5));
        builder_add_vertex(builder, vec3_add(middle, across), normal, u, v);
    }
    builder_add_triangle(builder, first, first + 2, first + 1);
    builder_add_triangle(builder, first + 1, first + 2, first + 3);
}

void flat_shape_build(MeshBuilder *builder, Shape shape) {
    static const Vec3 faces[][2] = {{{0, 1, 0}, {0, 0, 1}},  {{0, -1, 0}, {0, 0, -1}},
                                    {{1, 0, 0}, {0, -1, 0}}, {{-1, 0, 0}, {0, -1, 0}},
                                    {{0, 0, 1}, {0, -1, 0}}, {{0, 0, -1}, {0, -1, 0}}};
    bool is_box = shape == SHAPE_BOX;
    for (size_t i = 0; i < (is_box ? COUNT_OF(faces) : 1); i++) {
        add_face(builder, vec3_scale(faces[i][0], is_box ? 0.5 : 0), faces[i][0], faces[i][1]);
    }
}
