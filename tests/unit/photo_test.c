#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#include <cmocka.h>

#include "base/memory.h"
#include "photo/cloud.h"
#include "photo/complete.h"
#include "photo/delaunay.h"

static uint32_t next_random(uint32_t *seed, uint32_t bound) {
    *seed = *seed * 1664525 + 1013904223;
    return (*seed >> 8) % bound;
}

static Image random_image(int channels, SampleType type, uint32_t *seed, Arena *arena) {
    int width = 1 + (int)next_random(seed, 20);
    Image image = image_create(width, 1 + (int)next_random(seed, 20), channels, type, arena);
    for (size_t i = 0; i < 4 * image_area(&image); i++) {
        ((uint8_t *)image.pixels)[i] = (uint8_t)next_random(seed, 256);
    }
    return image;
}

// Whatever the two sizes, down to one pixel, and however few the valid depths.
static void completion_invents_no_depth_outside_the_given_range(void **state) {
    (void)state;
    uint32_t seed = 7;
    for (int trial = 0; trial < 3000; trial++) {
        Arena arena = {0};
        Image guide = random_image(4, SAMPLE_U8, &seed, &arena);
        Image map = random_image(1, SAMPLE_F32, &seed, &arena);
        float *values = map.pixels;
        float far = trial % 2 ? INFINITY : 50;
        uint32_t odds = 1 + next_random(&seed, 30);
        for (size_t i = 0; i < image_area(&map); i++) {
            float depth = next_random(&seed, 3) ? (float)(2 + next_random(&seed, 9)) : far;
            values[i] = i && next_random(&seed, odds) ? NAN : depth;
        }
        PhotoUse use = {.camera_height = 1.5, .camera_pitch = 80}; // no ground, which would go on
        Completion completion = {&use, &guide, {20, 20, 10, 10}, NULL};
        const uint8_t *sources = NULL;
        Image full = depth_complete(&map, &completion, &sources, &arena);
        assert_int_equal(full.width, guide.width);
        assert_int_equal(full.height, guide.height);
        for (size_t i = 0; i < image_area(&full); i++) {
            assert_true(image_sample(&full, i) > 1.999F && image_sample(&full, i) <= far * 1.001F);
        }
        arena_free(&arena);
    }
}

// Whatever a file holds that counts as a depth, with the ground and the sky looked for.
static void completion_of_wild_depths_leaves_no_hole(void **state) {
    (void)state;
    uint32_t seed = 11;
    for (int trial = 0; trial < 3000; trial++) {
        Arena arena = {0};
        Image guide = random_image(4, SAMPLE_U8, &seed, &arena);
        Image map = random_image(1, SAMPLE_F32, &seed, &arena);
        float *values = map.pixels;
        uint32_t odds = 1 + next_random(&seed, 12);
        for (size_t i = 0; i < image_area(&map); i++) {
            float depth = powf(10, (float)next_random(&seed, 20) - 9);
            values[i] = next_random(&seed, odds) ? NAN : depth > 1e9F ? INFINITY : depth;
        }
        PhotoUse use = {.camera_height = 1.5,
                        .find_sky = true,
                        .depth_kind = trial % 2 ? DEPTH_KIND_DISPARITY : DEPTH_KIND_DEPTH,
                        .baseline = 0.2};
        const uint8_t *sources = NULL;
        Image full = depth_complete(&map, &(Completion){&use, &guide, {20, 20, 10, 10}, NULL},
                                    &sources, &arena);
        for (size_t i = 0; i < image_area(&full); i++) {
            assert_true(image_sample(&full, i) > 0);
        }
        arena_free(&arena);
    }
}

// The triangles cover the convex hull once, and no site lies within a circumcircle. On so small a
// grid many sites share a line or a circle.
static void triangulation_is_delaunay(void **state) {
    (void)state;
    enum { SIDE = 40 };
    uint32_t seed = 3;
    for (uint32_t odds = 1; odds < 40; odds += 2) {
        Arena arena = {0};
        Site sites[SIDE * SIDE];
        size_t count = 0;
        for (int i = 0; i < SIDE * SIDE; i++) {
            Site site = {i % SIDE, i / SIDE};
            if ((site.x % (SIDE - 1) == 0 && site.y % (SIDE - 1) == 0) ||
                !next_random(&seed, odds)) {
                sites[count++] = site;
            }
        }
        Triangles triangles = delaunay_triangulate(sites, count, SIDE, SIDE, &arena);
        int64_t covered = 0;
        for (size_t t = 0; t < triangles.count; t++) {
            const int32_t *corner = triangles.items[t].corner;
            Site a = sites[corner[0]], b = sites[corner[1]], c = sites[corner[2]];
            int64_t area = site_area(a, b, c);
            assert_true(area > 0);
            covered += area;
            double ab = (b.x - a.x) * (b.x - a.x) + (b.y - a.y) * (b.y - a.y);
            double ac = (c.x - a.x) * (c.x - a.x) + (c.y - a.y) * (c.y - a.y);
            double x = ((c.y - a.y) * ab - (b.y - a.y) * ac) / (2 * (double)area);
            double y = ((b.x - a.x) * ac - (c.x - a.x) * ab) / (2 * (double)area);
            for (size_t i = 0; i < count; i++) {
                assert_true(hypot(sites[i].x - a.x - x, sites[i].y - a.y - y) > hypot(x, y) - 1e-9);
            }
        }
        assert_int_equal(covered, 2 * (SIDE - 1) * (SIDE - 1));
        arena_free(&arena);
    }
}

#define PCD_HEADER "VERSION .7\nFIELDS x y z\nSIZE 4 4 4\nTYPE F F F\nCOUNT 1 1 1\nPOINTS 2\nDATA "
#define TWO_POINTS "AAAABBBBCCCCDDDDAAAABBBB"

// A cloud that is accepted lies within its file, which a sanitizer then checks.
static void damaged_clouds_are_refused_or_readable(void **state) {
    (void)state;
    static const char *const files[] = {
        PCD_HEADER "ascii\n1 2 3\n4 5 6\n", PCD_HEADER "binary\n" TWO_POINTS,
        PCD_HEADER "binary_compressed\n12345678\3AAAA\340\13\3",
        "ply\nformat binary_little_endian 1.0\nelement vertex 2\nproperty float x\n"
        "property float y\nproperty float z\nend_header\n" TWO_POINTS,
        TWO_POINTS};
    uint32_t seed = 5;
    for (uint32_t trial = 0; trial < 20000; trial++) {
        const char *whole = files[trial % COUNT_OF(files)];
        bool intact = trial < COUNT_OF(files);
        size_t size = strlen(whole) - (intact || trial % 3 ? 0 : next_random(&seed, 20));
        uint8_t *file = memcpy(memory_zeroed(size, 1), whole, size);
        for (uint32_t changes = intact ? 0 : next_random(&seed, 3); changes; changes--) {
            file[next_random(&seed, (uint32_t)size)] =
                (uint8_t)(trial % 2 ? '0' + next_random(&seed, 10) : next_random(&seed, 256));
        }
        Arena arena = {0};
        Error error = {0};
        Cloud cloud = {0};
        bool read = cloud_read((Bytes){file, size}, 0, &LIMITS_DEFAULT, &arena, &cloud, &error);
        assert_true(read ? !intact || cloud.count == 2 : !intact && error.detail[0]);
        for (size_t i = 0; read && i < cloud.count; i++) {
            Vec3 point = cloud_point(&cloud, i);
            assert_true(!intact || point.x + point.y + point.z > 0);
        }
        arena_free(&arena);
        free(file);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(completion_invents_no_depth_outside_the_given_range),
        cmocka_unit_test(completion_of_wild_depths_leaves_no_hole),
        cmocka_unit_test(triangulation_is_delaunay),
        cmocka_unit_test(damaged_clouds_are_refused_or_readable)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
