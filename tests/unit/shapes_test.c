#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "world/likeness.h"
#include "world/shapes.h"

typedef struct Measures {
    double volume;
    Vec3 opening; // the sum of the triangles' vector areas, which is zero for a closed surface
} Measures;

static Measures measure(const Mesh *mesh) {
    Measures sum = {0};
    for (const uint32_t *corner = mesh->indices; corner < mesh->indices + mesh->index_count;
         corner += 3) {
        Vec3 a = vec3_load(mesh->positions + (size_t)3 * corner[0]);
        Vec3 b = vec3_load(mesh->positions + (size_t)3 * corner[1]);
        Vec3 c = vec3_load(mesh->positions + (size_t)3 * corner[2]);
        sum.volume += vec3_dot(a, vec3_cross(b, c)) / 6;
        sum.opening = vec3_add(sum.opening, vec3_cross(vec3_sub(b, a), vec3_sub(c, a)));
    }
    return sum;
}

static void shapes_are_closed_and_hold_their_true_volume(void **state) {
    (void)state;
    const double volumes[] = {[SHAPE_BOX] = 1,
                              [SHAPE_SPHERE] = M_PI / 6,
                              [SHAPE_CYLINDER] = M_PI / 4,
                              [SHAPE_CONE] = M_PI / 12,
                              [SHAPE_TORUS] = M_PI * 0.125 * 0.5 * 2 * M_PI * 0.375};
    const TextureSet maps = {0};
    for (Shape shape = SHAPE_BOX; shape <= SHAPE_TORUS; shape++) {
        for (int step = 0; shape != SHAPE_PLANE && step < 24; step++) {
            Arena arena = {0};
            double tolerance = 0.02 * pow(0.8, step);
            DrawMaterial material = {.shape = shape, .tube = 0.25, .maps = step % 2 ? &maps : NULL};
            Tessellation tessellation =
                shape_tessellation(&material, &TRANSFORM_IDENTITY, (Vec3){0, 0, 9}, tolerance);
            Mesh mesh = shape_mesh(&tessellation, &arena);
            Measures measures = measure(&mesh);
            assert_true(vec3_length(measures.opening) < 1e-5);
            assert_true(fabs(measures.volume - volumes[shape]) < 2 * tolerance);
            arena_free(&arena);
        }
    }
}

static void a_vast_box_is_still_a_box(void **state) {
    (void)state;
    Arena arena = {0};
    Transform vast = transform_place((Vec3){0}, (Vec3){0, 20, 0}, (Vec3){1e8, 3, 1e6});
    Tessellation tessellation =
        shape_tessellation(&(DrawMaterial){.shape = SHAPE_BOX}, &vast, (Vec3){7000, 2, -40}, 0.01);
    Mesh mesh = shape_mesh(&tessellation, &arena);
    assert_true(mesh.index_count > 36);
    assert_true(fabs(measure(&mesh).volume - 1) < 1e-6);
    arena_free(&arena);
}

// A square whose lower edge has a middle vertex, which the last triangle pulls out into a blade.
static const float POSITIONS[] = {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0, 0.5F, 0, 0, 0.5F, -1, 0};
static const uint32_t WITH_BLADE[] = {0, 4, 3, 4, 2, 3, 4, 1, 2, 0, 5, 4};
static const uint32_t SQUARE[] = {0, 1, 2, 0, 2, 3};

static Mesh flat_mesh(const uint32_t *indices, size_t count, const float *uvs) {
    return (Mesh){.vertex_count = 6,
                  .index_count = count,
                  .indices = indices,
                  .positions = POSITIONS,
                  .uvs = {uvs},
                  .bounds = {{0, -1, 0}, {1, 1, 0}}};
}

static void a_simpler_mesh_must_keep_blades_and_textures(void **state) {
    (void)state;
    const float even[] = {0, 0, 1, 0, 1, 1, 0, 1, 0.5F, 0, 0, 0};
    const float pinched[] = {0, 0, 1, 0, 1, 1, 0, 1, 0.8F, 0, 0, 0};
    Mesh simpler = flat_mesh(SQUARE, 6, even), original = flat_mesh(WITH_BLADE, 9, even);
    assert_true(meshes_look_alike(&original, &simpler, 0.001));
    original = flat_mesh(WITH_BLADE, 12, even);
    assert_false(meshes_look_alike(&original, &simpler, 0.001));
    original = flat_mesh(WITH_BLADE, 9, pinched);
    assert_false(meshes_look_alike(&original, &simpler, 0.001));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_are_closed_and_hold_their_true_volume),
        cmocka_unit_test(a_vast_box_is_still_a_box),
        cmocka_unit_test(a_simpler_mesh_must_keep_blades_and_textures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
