#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

#include "assets/path.h"
#include "assets/resolver.h"
#include "base/memory.h"
#include "model/library.h"
#include "model/mesh.h"
#include "model/polygon.h"
#include "model/terrain.h"
#include "model/words.h"

#define TRIANGLE "v 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl paint\nf 1 2 3\n"

// The files "model" and "side", and the names that were asked for.
typedef struct Host {
    const char *model, *side;
    char asked[4096];
} Host;

static Bytes bytes_of(const char *text) {
    return (Bytes){(const uint8_t *)text, strlen(text)};
}

static bool open_file(void *context, const char *name, const char *referrer, Arena *arena,
                      File *file, Error *error) {
    (void)referrer;
    (void)arena;
    Host *host = context;
    size_t used = strlen(host->asked);
    (void)snprintf(host->asked + used, sizeof host->asked - used, "<%s>", name);
    const char *text = strcmp(name, "side") == 0 ? host->side : NULL;
    text = strcmp(name, "model") == 0 ? host->model : text;
    if (!text) {
        return FAIL(error, ERROR_NOT_FOUND, "no such file");
    }
    *file = (File){name, bytes_of(text), hash_bytes(text, strlen(text))};
    return true;
}

static const Model *load(ModelLibrary *library, Host *host, const Object *object, double time) {
    const Object plain = {.kind = OBJECT_MODEL, .model = {.file = "model"}};
    Error error = {0};
    const Model *model = model_library_load(library, object ? object : &plain, time,
                                            &(FileSource){open_file, host}, &error);
    if (!model) {
        fail_msg("%s", error.detail);
        abort();
    }
    return model;
}

static void the_host_is_asked_once_for_each_name(void **state) {
    (void)state;
    Arena arena = {0};
    Host host = {.model = "text"};
    FileSource files = resolver_create((FileSource){open_file, &host}, &arena);
    File file;
    Error error;
    for (int round = 0; round < 3; round++) {
        assert_true(file_open(&files, "model", NULL, &arena, &file, &error));
        assert_memory_equal(file.bytes.data, "text", 4);
        assert_false(file_open(&files, "absent", NULL, &arena, &file, &error));
        assert_non_null(strstr(error.detail, "absent"));
        assert_true(file_open(&files, "model", "other/model", &arena, &file, &error));
    }
    assert_string_equal(host.asked, "<model><absent><model>");
    arena_free(&arena);
}

static double chance(uint32_t *seed) {
    *seed = *seed * 1664525 + 1013904223;
    return (*seed >> 8) / (double)(1 << 24);
}

static void a_model_is_kept_until_a_side_file_differs(void **state) {
    (void)state;
    ModelLibrary *library = model_library_create(1 << 20, &LIMITS_DEFAULT);
    const char *sides[] = {"newmtl paint\nKd 1 0 0", NULL, "newmtl paint\nKd 0 1 0"};
    const Model *first[COUNT_OF(sides)];
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        first[i] = load(library, &(Host){"mtllib side\n" TRIANGLE, .side = sides[i]}, NULL, 0);
        assert_true(!i || !hash_equal(first[i]->key, first[i - 1]->key));
        assert_true(hash_equal(first[i]->parts->mesh->key, first[0]->parts->mesh->key));
    }
    model_library_trim(library);
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        Host host = {"mtllib side\n" TRIANGLE, .side = sides[i]};
        assert_ptr_equal(load(library, &host, NULL, 7.5), first[i]);
    }
    assert_true(first[0]->parts->surface->color.r == 1 && first[2]->parts->surface->color.r == 0);
    model_library_destroy(library);
}

// A pose points into its file's memory, so AddressSanitizer sees it if the file leaves first.
static void any_budget_gives_the_same_models(void **state) {
    (void)state;
    uint32_t seed = 1;
    for (size_t budget = 0; budget < 40000; budget += 1000) {
        ModelLibrary *library = model_library_create(budget, &LIMITS_DEFAULT);
        for (int round = 0; round < 40; round++) {
            int width = 1 + (int)(3 * chance(&seed));
            char text[64];
            (void)snprintf(text, sizeof text, "v 0 0 0\nv %d 0 0\nv 0 1 0\nf 1 2 3\n", width);
            Object object = {.kind = OBJECT_MODEL,
                             .model = {.file = "model", .up_axis = (UpAxis)(3 * chance(&seed))}};
            const Model *model = load(library, &(Host){.model = text}, &object, 0);
            assert_true(model->parts->mesh->bounds.max.x == width);
            model_library_trim(library);
        }
        model_library_destroy(library);
    }
}

static void the_host_is_asked_only_for_relative_names(void **state) {
    (void)state;
    ModelLibrary *library = model_library_create(0, &LIMITS_DEFAULT);
    Host host = {.model = "mtllib /a/b\nmtllib %2Fa\nmtllib \\\\host\\c\nmtllib C:\\d\n"
                          "mtllib file:///e\nmtllib https://example.invalid/f\n" TRIANGLE};
    load(library, &host, NULL, 0);
    assert_non_null(strstr(host.asked, "<f>"));
    assert_null(strstr(host.asked, "</"));
    assert_null(strpbrk(host.asked, ":\\"));
    model_library_destroy(library);
}

static void triangles_past_the_limit_are_refused(void **state) {
    (void)state;
    Limits limits = LIMITS_DEFAULT;
    limits.triangles = 2;
    ModelLibrary *library = model_library_create(0, &limits);
    assert_int_equal(load(library, &(Host){.model = TRIANGLE TRIANGLE}, NULL, 0)->triangle_count,
                     2);
    Host host = {.model = TRIANGLE TRIANGLE TRIANGLE};
    Object object = {.kind = OBJECT_MODEL, .model = {.file = "model"}};
    Error error = {0};
    assert_null(model_library_load(library, &object, 0, &(FileSource){open_file, &host}, &error));
    assert_non_null(strstr(error.detail, "the limit is 2"));
    model_library_destroy(library);
}

static void terrain_height_lies_on_the_triangles(void **state) {
    (void)state;
    ModelLibrary *library = model_library_create(0, &LIMITS_DEFAULT);
    Terrain terrain = {.resolution = 29, .frequency = 5, .octaves = 4, .gain = 0.5, .valley = 0.5};
    Object object = {.kind = OBJECT_TERRAIN, .terrain = &terrain};
    const Mesh *mesh = load(library, NULL, &object, 0)->parts->mesh;
    uint32_t seed = 1;
    for (size_t i = 0; i < mesh->index_count; i += 3) {
        Vec3 point = vec3_load(mesh->positions + 3 * (size_t)mesh->indices[i]);
        for (size_t c = 1; c < 3; c++) {
            Vec3 corner = vec3_load(mesh->positions + 3 * (size_t)mesh->indices[i + c]);
            point = vec3_add(point, vec3_scale(vec3_sub(corner, point), chance(&seed)));
        }
        assert_true(fabs(terrain_height(mesh, point.x, point.z) - point.y) < 1e-5);
    }
    assert_true(isfinite(terrain_height(mesh, 0.5, 0.5)) && isnan(terrain_height(mesh, 0.501, 0)));
    model_library_destroy(library);
}

static double area_in_xy(const float *positions, const uint32_t *corners) {
    Vec3 a = vec3_load(positions + 3 * (size_t)corners[0]);
    Vec3 b = vec3_load(positions + 3 * (size_t)corners[1]);
    Vec3 c = vec3_load(positions + 3 * (size_t)corners[2]);
    return vec3_cross(vec3_sub(b, a), vec3_sub(c, a)).z / 2;
}

static void loose_triangles_are_welded_and_keep_their_sides(void **state) {
    (void)state;
    enum { CELLS = 30, CORNERS = 6 * CELLS * CELLS };
    static const int steps[][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    Arena arena = {0};
    float *positions = arena_alloc(&arena, CORNERS, 3 * sizeof(float));
    for (size_t c = 0; c < CORNERS; c++) {
        size_t row = c / 6 / CELLS;
        positions[3 * c] = (float)(c / 6 % CELLS + steps[c % 6][0]);
        positions[3 * c + 1] = (float)(row + steps[c % 6][1]);
    }
    MeshDraft draft = {
        .mesh = {.vertex_count = CORNERS, .index_count = CORNERS, .positions = positions}};
    const Mesh *mesh = mesh_finish(&draft, &arena, &(Error){0});
    assert_int_equal(mesh->vertex_count, (CELLS + 1) * (CELLS + 1));
    assert_int_equal(mesh->index_count, CORNERS);
    for (size_t i = 0; i < CORNERS; i += 3) {
        assert_true(area_in_xy(mesh->positions, mesh->indices + i) == 0.5);
    }
    arena_free(&arena);
}

// The signed areas always add up, so no triangle may be turned over.
static void star_shaped_polygons_are_covered_once(void **state) {
    (void)state;
    enum { MOST = 40 };
    uint32_t seed = 1;
    for (uint32_t round = 0; round < 2000; round++) {
        uint32_t count = 4 + round % (MOST - 3);
        float positions[3 * MOST];
        uint32_t vertices[MOST];
        uint32_t triangles[3 * MOST];
        for (uint32_t i = 0; i < count; i++) {
            Vec3 way = {cos(2 * M_PI * i / count), sin(2 * M_PI * i / count), 0};
            vec3_store(positions + 3 * (size_t)i, vec3_scale(way, 0.1 + chance(&seed)));
            vertices[i] = i;
        }
        polygon_triangulate(positions, vertices, count, triangles);
        for (size_t t = 0; t < count - 2; t++) {
            assert_true(area_in_xy(positions, triangles + 3 * t) >= 0);
        }
    }
}

static void numbers_are_read_as_strtod_reads_them(void **state) {
    (void)state;
    uint32_t seed = 1;
    for (int round = 0; round < 20000; round++) {
        char text[64];
        double wanted = (chance(&seed) - 0.5) * pow(10, round % 9);
        (void)snprintf(text, sizeof text, round % 7 ? "%.*f" : "%.*e", round % 16, wanted);
        double value = NAN;
        assert_true(word_number(bytes_of(text), &value) && value == strtod(text, NULL));
    }
    const char *others[] = {"", "-", ".", "-.", "1.2.3", "1-", "1,", "1e", "x"};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        assert_false(word_number(bytes_of(others[i]), &(double){0}));
    }
}

static void paths_are_tidied(void **state) {
    (void)state;
    const char *cases[][2] = {{" \".\\a\\\\b c.png\" ", "a/b c.png"},
                              {"a/../../b/./c/../d", "../b/d"},
                              {"/a/b/..", "/a"},
                              {"./", ""},
                              {"", ""}};
    Arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_string_equal(path_tidy(cases[i][0], &arena), cases[i][1]);
    }
    arena_free(&arena);
}

static void data_uris_in_each_spelling(void **state) {
    (void)state;
    const char *same[] = {"data:;base64,fn5+Pw==", "DATA:text/plain;BASE64,fn5-Pw",
                          "data:;base64,fn5%2BP\nw%3D%3D", "data:,%7e~~%3F"};
    const char *damaged[] = {"data:;base64", "data:;base64,f", "data:;base64,fn*+",
                             "data:;base64,fg==fg=="};
    Arena arena = {0};
    File file;
    Error error = {0};
    for (size_t i = 0; i < COUNT_OF(same); i++) {
        assert_true(file_from_data_uri(same[i], &arena, &file, &error));
        assert_int_equal(file.bytes.size, 4);
        assert_memory_equal(file.bytes.data, "~~~?", 4);
    }
    for (size_t i = 0; i < COUNT_OF(damaged); i++) {
        assert_false(file_from_data_uri(damaged[i], &arena, &file, &error));
        assert_int_equal(error.kind, ERROR_INVALID);
    }
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_host_is_asked_once_for_each_name),
        cmocka_unit_test(a_model_is_kept_until_a_side_file_differs),
        cmocka_unit_test(any_budget_gives_the_same_models),
        cmocka_unit_test(the_host_is_asked_only_for_relative_names),
        cmocka_unit_test(triangles_past_the_limit_are_refused),
        cmocka_unit_test(terrain_height_lies_on_the_triangles),
        cmocka_unit_test(loose_triangles_are_welded_and_keep_their_sides),
        cmocka_unit_test(star_shaped_polygons_are_covered_once),
        cmocka_unit_test(numbers_are_read_as_strtod_reads_them),
        cmocka_unit_test(paths_are_tidied),
        cmocka_unit_test(data_uris_in_each_spelling)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
