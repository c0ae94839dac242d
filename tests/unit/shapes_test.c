#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "base/arena_cache.h"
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
            Cache *cache = arena_cache_create(0);
            double tolerance = 0.02 * pow(0.8, step);
            DrawMaterial material = {.shape = shape, .tube = 0.25, .maps = step % 2 ? &maps : NULL};
            Tessellation tessellation = shape_tessellation(
                &material, &TRANSFORM_IDENTITY, &(Tolerance){tolerance, 1, {0, 0, 9}, 8});
            Measures measures = measure(shape_mesh(cache, &tessellation));
            assert_true(vec3_length(measures.opening) < 1e-5);
            assert_true(fabs(measures.volume - volumes[shape]) < 2 * tolerance);
            cache_destroy(cache);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_are_closed_and_hold_their_true_volume),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
