// The rasteriser against a plain one in exact arithmetic and against a ray caster, at every vector
// width that this processor runs.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#include <cmocka.h>

#include "base/arena_cache.h"
#include "base/parallel.h"
#include "model/mesh.h"
#include "raster/gbuffer.h"

enum { WIDTH = 150, HEIGHT = 70, AREA = WIDTH * HEIGHT, NOTHING = -1 };

static uint64_t random_state;

static double uniform(double low, double high) {
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return low + (high - low) * (double)(random_state >> 11) * 0x1p-53;
}

// One mesh before a camera at the origin that looks along +Z, with +Y down the picture.
typedef struct Stage {
    Arena arena;
    Mesh mesh;
    DrawMaterial material;
    View view;
    int samples;
    LIST_OF(float) positions;
    LIST_OF(uint32_t) indices;
    // For each sample: the number of the triangle that it sees, its stored depth, and its layers.
    int seen[4 * AREA], layers[4 * AREA];
    float depths[4 * AREA];
} Stage;

static Stage *stage_create(uint64_t seed, bool orthographic) {
    random_state = seed;
    Stage *stage = calloc(1, sizeof *stage);
    stage->samples = seed % 3 ? 4 : 1;
    stage->material = (DrawMaterial){.alpha = 1, .flat = true, .double_sided = true};
    stage->view = (View){.right = {1, 0, 0},
                         .down = {0, 1, 0},
                         .forward = {0, 0, 1},
                         .orthographic = orthographic,
                         .lens = orthographic ? (Intrinsics){1, 1, -0.5, -0.5}
                                              : (Intrinsics){60, 60, WIDTH / 2.0, HEIGHT / 2.0},
                         .width = WIDTH,
                         .height = HEIGHT,
                         .near = orthographic ? 0 : 1e-4,
                         .far = orthographic ? 1e6 : INFINITY};
    return stage;
}

static void stage_destroy(Stage *stage) {
    arena_free(&stage->arena);
    free(stage);
}

static void add_triangle(Stage *stage, Vec3 a, Vec3 b, Vec3 c) {
    const Vec3 corners[] = {a, b, c};
    for (size_t i = 0; i < 3; i++) {
        size_t vertex = stage->indices.count;
        LIST_RESIZE(&stage->arena, &stage->positions, 3 * vertex + 3);
        vec3_store(stage->positions.items + 3 * vertex, corners[i]);
        *LIST_PUSH(&stage->arena, &stage->indices) = (uint32_t)vertex;
    }
}

static Vec3 corner_of(const Stage *stage, size_t triangle, size_t corner) {
    return vec3_load(stage->positions.items + 9 * triangle + 3 * corner);
}

static const DrawList *list_draws(Stage *stage, Cache *cache) {
    Error error;
    stage->mesh.vertex_count = stage->mesh.index_count = stage->indices.count;
    stage->mesh.indices = stage->indices.items;
    stage->mesh.positions = stage->positions.items;
    assert_true(mesh_seal(&stage->mesh, &error));
    stage->material.mesh = &stage->mesh;
    Instance instance = {.transform = TRANSFORM_IDENTITY, .bounds = stage->mesh.bounds, .tint = 1};
    World world = {.instances = {arena_copy(&stage->arena, &instance, sizeof instance), 1, 1},
                   .materials = {&stage->material, 1, 1}};
    DrawOptions options = {DRAW_COLOR, stage->samples, false, INFINITY};
    const DrawList *list = draw_list_create(&(DrawSources){&world, cache, &LIMITS_DEFAULT},
                                            &stage->view, &options, &stage->arena, &error);
    assert_non_null(list);
    return list;
}

// Calls `note` with each sample's index in the tile and in the picture.
static void each_sample(Stage *stage, const Tile *tile,
                        void (*note)(Stage *stage, const Tile *tile, int own, int index)) {
    for (int y = 0; y < tile_height(tile); y++) {
        for (int i = 0; i < tile_width(tile) * stage->samples; i++) {
            note(stage, tile, y * TILE_SIZE * stage->samples + i,
                 ((tile->pixels.top + y) * WIDTH + tile->pixels.left) * stage->samples + i);
        }
    }
}

static void note_surface(Stage *stage, const Tile *tile, int own, int index) {
    uint32_t id = tile->ids[own];
    const Cluster *cluster = id ? tile->clusters[id / CLUSTER_SIZE].cluster : NULL;
    stage->seen[index] = cluster ? (int)cluster->vertices[0][id % CLUSTER_SIZE] / 3 : NOTHING;
    stage->depths[index] = tile->depths[own];
    stage->layers[index] = 0;
}

static void note_layer(Stage *stage, const Tile *tile, int own, int index) {
    stage->layers[index] += tile->ids[own] != 0;
}

static void read_tile(void *stage, Tile *tile) {
    each_sample(stage, tile, note_surface);
    bool peeling = kernel_in_use()->begin_peeling(tile);
    while (peeling && kernel_in_use()->draw_layer(tile)) {
        each_sample(stage, tile, note_layer);
    }
}

// Draws the stage at each width, and checks each result.
static void draw_and_check(Stage *stage, void (*check)(const Stage *stage, int index)) {
    for (int lanes = 4; lanes <= 16 && kernel_choose(lanes); lanes *= 2) {
        Cache *cache = arena_cache_create(0);
        tiles_draw(list_draws(stage, cache), read_tile, stage);
        for (int index = 0; index < AREA * stage->samples; index++) {
            check(stage, index);
        }
        cache_destroy(cache);
    }
    stage_destroy(stage);
}

// In pixels. These are the positions that Direct3D and Vulkan give for four samples.
static Vec3 sample_place(const Stage *stage, int index) {
    static const double grid[][2] = {
        {0.375, 0.125}, {0.875, 0.375}, {0.125, 0.625}, {0.625, 0.875}};
    int pixel = index / stage->samples, row = pixel / WIDTH;
    const double *offset = stage->samples > 1 ? grid[index % 4] : (const double[]){0.5, 0.5};
    return (Vec3){pixel % WIDTH + offset[0], row + offset[1], 0};
}

// Corners lie on whole subpixels, so doubles hold these products exactly. A sample on an edge is
// taken to lie a little to the right, and far less than that below.
static bool covers(const Stage *stage, size_t triangle, Vec3 place) {
    int sides = 0;
    for (size_t i = 0; i < 3; i++) {
        Vec3 from = corner_of(stage, triangle, i);
        Vec3 edge = vec3_sub(corner_of(stage, triangle, (i + 1) % 3), from);
        double side = edge.x * (place.y - from.y) - edge.y * (place.x - from.x);
        side = side != 0 ? side : edge.y != 0 ? -edge.y : edge.x;
        sides += (side > 0) - (side < 0);
    }
    return sides == -3 || (sides == 3 && stage->material.double_sided);
}

static void check_exactly(const Stage *stage, int index) {
    int nearest = NOTHING, count = 0;
    for (size_t triangle = stage->indices.count / 3; triangle-- > 0;) {
        if (covers(stage, triangle, sample_place(stage, index))) {
            nearest = (int)triangle;
            count++;
        }
    }
    bool translucent = stage->material.alpha < 1;
    assert_int_equal(stage->seen[index], translucent ? NOTHING : nearest);
    assert_int_equal(stage->layers[index], translucent ? count : 0);
}

// From specks to far beyond the picture, often with corners and edges on the samples themselves.
static void add_flat_triangles(Stage *stage) {
    for (int triangle = 0; triangle < 40; triangle++) {
        double size = exp2(uniform(-1, 4 + triangle / 4.0)), step = triangle % 2 ? 0.125 : 0x1p-8;
        Vec3 middle = {uniform(0, WIDTH), uniform(0, HEIGHT), 0}, corners[3];
        for (size_t i = 0; i < 3; i++) {
            corners[i] =
                (Vec3){round((middle.x + uniform(-size, size)) / step) * step,
                       round((middle.y + uniform(-size, size)) / step) * step, 1 + triangle};
        }
        corners[1].x = triangle % 5 ? corners[1].x : corners[0].x;
        corners[2].y = triangle % 3 ? corners[2].y : corners[0].y;
        add_triangle(stage, corners[0], corners[1], corners[2]);
    }
}

static void samples_and_layers_are_those_of_exact_arithmetic(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 12; seed++) {
        Stage *stage = stage_create(seed, true);
        stage->material.double_sided = seed % 4 < 2;
        stage->material.alpha_mode = ALPHA_BLEND;
        stage->material.alpha = seed % 2 ? 1 : 0.5;
        add_flat_triangles(stage);
        draw_and_check(stage, check_exactly);
    }
}

// How far outside a line's rectangle or a point's square a place lies, in pixels.
static double outside_by(const Stage *stage, size_t first, Vec3 place) {
    Vec3 from = vec3_load(stage->positions.items + 3 * first), offset = vec3_sub(place, from);
    if (stage->mesh.topology == TOPOLOGY_POINTS) {
        return greater(fabs(offset.x), fabs(offset.y)) - 3; // so few points get the largest size
    }
    Vec3 line = vec3_sub(vec3_load(stage->positions.items + 3 * first + 3), from);
    double length = hypot(line.x, line.y), along = (offset.x * line.x + offset.y * line.y) / length;
    double aside = fabs(offset.x * line.y - offset.y * line.x) / length;
    return greater(aside - 0.5, greater(-along, along - length));
}

static void check_outlines(const Stage *stage, int index) {
    double least = INFINITY;
    for (size_t first = 0; first < stage->indices.count;
         first += topology_corners(stage->mesh.topology)) {
        least = lesser(least, outside_by(stage, first, sample_place(stage, index)));
    }
    assert_true(fabs(least) < 1.0 / SUBPIXELS || (least < 0) == (stage->seen[index] != NOTHING));
}

static void lines_are_a_pixel_wide_and_points_are_square(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 6; seed++) {
        Stage *stage = stage_create(seed, true);
        stage->material.flat = false;
        stage->mesh.topology = seed % 2 ? TOPOLOGY_LINES : TOPOLOGY_POINTS;
        add_flat_triangles(stage); // whose corners serve as ends and points
        draw_and_check(stage, check_outlines);
    }
}

// A lumpy ball round the camera, turned at random, whose triangles cross every clip plane.
static void add_shell(Stage *stage, int rings, double radius) {
    int around = 2 * rings;
    Transform turn =
        transform_place((Vec3){0}, (Vec3){uniform(0, 360), uniform(0, 360), 0}, (Vec3){1, 1, 1});
    Vec3 *points = ARENA_NEW(&stage->arena, Vec3, (size_t)(rings + 1) * around);
    for (int i = 0; i < (rings + 1) * around; i++) {
        int ring = i / around;
        double down = M_PI * ring / rings, angle = 2 * M_PI * (i % around) / around;
        Vec3 direction = {sin(down) * cos(angle), cos(down), sin(down) * sin(angle)};
        bool repeats_pole = ring % rings == 0 && i % around;
        points[i] = repeats_pole
                        ? points[i - 1]
                        : transform_point(
                              &turn, vec3_scale(direction, radius * uniform(1, 1 + 4.0 / rings)));
    }
    for (int i = 0; i < rings * around; i++) {
        int next = i - i % around + (i + 1) % around;
        add_triangle(stage, points[i], points[next], points[i + around]);
        add_triangle(stage, points[next], points[next + around], points[i + around]);
    }
}

static void check_one_layer(const Stage *stage, int index) {
    assert_int_equal(stage->layers[index], 1);
}

static void a_closed_mesh_covers_each_sample_once(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 24; seed++) {
        Stage *stage = stage_create(seed, false);
        stage->material.alpha_mode = ALPHA_BLEND;
        stage->material.alpha = 0.5;
        stage->view.lens.fx = stage->view.lens.fy = exp2(uniform(3, 12));
        add_shell(stage, 2 << seed % 5, exp2(uniform(-4, 30)));
        draw_and_check(stage, check_one_layer);
    }
}

// The least view depth at which the ray through a place meets a triangle past the near plane.
static double cast_ray(const Stage *stage, Vec3 place) {
    const Intrinsics *lens = &stage->view.lens;
    Vec3 ray = {(place.x - 0.5 - lens->cx) / lens->fx, (place.y - 0.5 - lens->cy) / lens->fy, 1};
    double least = INFINITY;
    for (size_t triangle = 0; triangle < stage->indices.count / 3; triangle++) {
        Vec3 a = corner_of(stage, triangle, 0), b = corner_of(stage, triangle, 1),
             c = corner_of(stage, triangle, 2);
        double u = vec3_dot(ray, vec3_cross(b, c)), v = vec3_dot(ray, vec3_cross(c, a)),
               w = vec3_dot(ray, vec3_cross(a, b));
        double depth = vec3_dot(a, vec3_cross(b, c)) / (u + v + w);
        bool inside = (u > 0) == (v > 0) && (v > 0) == (w > 0);
        least = inside && depth >= stage->view.near && depth <= stage->view.far
                    ? lesser(least, depth)
                    : least;
    }
    return least;
}

// Snapping moves an edge by less than a subpixel, so a ray that near must agree.
static void check_depth(const Stage *stage, int index) {
    double drawn = stage->seen[index] == NOTHING ? 0 : stage->depths[index];
    double least = INFINITY, most = 0;
    for (int nudge = 0; nudge < 5; nudge++) {
        Vec3 by = {(nudge == 1) - (nudge == 2), (nudge == 3) - (nudge == 4), 0};
        double inverse = 1 / cast_ray(stage, vec3_add(sample_place(stage, index),
                                                      vec3_scale(by, 1.5 / SUBPIXELS)));
        if (fabs(drawn - inverse) <= 3e-5 * inverse) {
            return;
        }
        least = lesser(least, inverse), most = greater(most, inverse);
    }
    assert_true(most > 1.01 * least && drawn >= least && drawn <= most);
}

static void clipped_depths_are_those_of_a_ray_caster(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 6; seed++) {
        Stage *stage = stage_create(seed, false);
        stage->view.near = seed % 2 ? 1e-4 : 2;
        stage->view.far = seed % 2 ? INFINITY : 9;
        for (int triangle = 0; triangle < 8; triangle++) {
            Vec3 corners[3];
            for (size_t i = 0; i < 3; i++) {
                corners[i] = (Vec3){uniform(-9, 9), uniform(-5, 5), uniform(-4, 12)};
            }
            add_triangle(stage, corners[0], corners[1], corners[2]);
        }
        add_triangle(stage, (Vec3){-1e7, 3, -1e7}, (Vec3){1e7, 3, -1e7}, (Vec3){0, 3, 1e7});
        draw_and_check(stage, check_depth);
    }
}

// A sum over the fragments, so that their order does not count.
static uint64_t run_checksum(const Batch *batch, const TileRuns *runs, FragmentKind kind,
                             size_t texels) {
    uint64_t sum = 0;
    for (size_t i = runs->starts[kind]; i < runs->starts[kind] + runs->counts[kind]; i++) {
        Hash hash = hash_bytes(&batch->span.headers[i], sizeof(FragmentHeader));
        for (size_t texel = 0; texel < texels; texel++) {
            hash = hash_more(hash, batch->span.texels + gbuffer_word(i, texel, texels), 16);
        }
        sum += hash.low;
    }
    return sum;
}

static uint64_t gbuffer_checksum(Stage *stage) {
    enum { CAPACITY = 64 * BATCH_BLOCK };
    Cache *cache = arena_cache_create(0);
    const DrawList *list = list_draws(stage, cache);
    size_t texels = (size_t)list->fragment_texels;
    Batch batch = {.span = {ARENA_NEW(&stage->arena, FragmentHeader, CAPACITY),
                            ARENA_NEW(&stage->arena, uint32_t, 4 * texels * CAPACITY)},
                   .capacity = CAPACITY};
    GBufferWriter *writer = gbuffer_begin(list);
    Error error;
    assert_true(gbuffer_fill(writer, &batch, &stage->arena, &error));
    assert_int_equal(gbuffer_needs(writer), 0);
    assert_true(batch.surface_count > AREA);
    uint64_t sum = 0;
    for (const TileRuns *runs = batch.tiles; runs < batch.tiles + batch.tile_count; runs++) {
        sum += run_checksum(&batch, runs, WHOLE_SURFACE, texels) +
               run_checksum(&batch, runs, PARTIAL_SURFACE, texels);
    }
    gbuffer_end(writer);
    cache_destroy(cache);
    return sum;
}

static void fragments_are_the_same_for_any_threads_and_width(void **state) {
    (void)state;
    static const char picture[] = "P6 4 2 255 0aZ~!m5Qz#B9xK@e1Y}+T7r&";
    File file = {"picture", {(const uint8_t *)picture, sizeof picture - 1}, hash_bytes(picture, 9)};
    TextureUse use = {.image = &file, .transform = {9, 2, 0, -1, 7, 0}};
    TextureSet maps = {.slots = {[SLOT_COLOR] = use, [SLOT_NORMAL] = use}, .normal_scale = 1};
    Stage *stage = stage_create(1, false);
    stage->material.maps = &maps;
    stage->material.color = (Color){1, 1, 1};
    add_shell(stage, 40, 3);
    stage->mesh.uvs[0] = stage->positions.items;
    assert_true(kernel_choose(4));
    uint64_t expected = gbuffer_checksum(stage);
    for (int lanes = 4; lanes <= 16 && kernel_choose(lanes); lanes *= 2) {
        parallel_set_threads(lanes / 2);
        assert_int_equal(gbuffer_checksum(stage), expected);
    }
    stage_destroy(stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(samples_and_layers_are_those_of_exact_arithmetic),
        cmocka_unit_test(lines_are_a_pixel_wide_and_points_are_square),
        cmocka_unit_test(a_closed_mesh_covers_each_sample_once),
        cmocka_unit_test(clipped_depths_are_those_of_a_ray_caster),
        cmocka_unit_test(fragments_are_the_same_for_any_threads_and_width),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
