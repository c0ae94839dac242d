#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

#include "base/memory.h"
#include "scene/scene.h"

#define JSON(...) #__VA_ARGS__
#define assert_near(value, expected) assert_true(fabs((value) - (expected)) < 1e-9)

// clang-format off
static const char EVERY_POINTER[] = JSON({
    "camera": {"pose": [[0, 0, 1, 4], [0, 1, 0, 5], [-1, 0, 0, 6]],
               "intrinsics": {"fx": 500, "cx": 1, "cy": 2}},
    "background": {"panorama": "sky.hdr"},
    "lights": [{"type": "spot"}, {"type": "environment", "panorama": "light.hdr"}],
    "objects": [
        {"name": "hills", "terrain": {"height_map": "hills.png"}},
        {"scatter": {"on": "hills", "count": 7}, "children": [
            {"mesh": {"positions": [[0, 0, 0], [1, 0, 0], [0, 9, 0]]}, "instances": []},
            {"model": "tree.glb", "animation": 2, "material": {"texture": "bark.png"}}]}],
    "fog": [{"preset": "dry_ice", "lamps": true},
            {"engine": "godot", "fog_sun_scatter": 0.5, "fog_height_density": 3}]});
// clang-format on

static const Scene *parse(const char *text, Arena *arena) {
    Error error = {0};
    const Scene *scene =
        scene_parse((Bytes){(const uint8_t *)text, strlen(text)}, &LIMITS_DEFAULT, arena, &error);
    assert_string_equal(error.detail, "");
    return scene;
}

static void an_empty_scene_has_defaults(void **state) {
    const Scene *scene = parse("{}", *state);
    assert_int_equal(scene->output.width, 1280);
    assert_int_equal(scene->output.samples, 4);
    assert_true(isnan(scene->camera.position.z) && isnan(scene->camera.turn));
    assert_near(scene->camera.fov, 45);
    assert_true(scene->default_lights);
    assert_int_equal(scene->lights.count, 2);
    assert_int_equal(scene->fog.count, 0);
    assert_false(parse("{\"lights\": []}", *state)->default_lights);
}

static void material_fields_stay_unset(void **state) {
    const Scene *scene = parse(JSON({"objects" : [ {"material" : {"unlit" : false}} ]}), *state);
    const Material *material = &scene->objects.items[0].material;
    assert_true(isnan(material->color.r) && isnan(material->texture_repeat[1]));
    assert_int_equal(material->unlit, TOGGLE_OFF);
    assert_int_equal(material->flat, TOGGLE_UNSET);
}

static void visibility_leaves_a_twentieth(void **state) {
    const Scene *scene = parse("{\"fog\": [{\"mode\": \"exp\", \"visibility\": 80},"
                               "{\"mode\": \"exp2\", \"visibility\": 80}]}",
                               *state);
    assert_near(exp(-scene->fog.items[0].density * 80), 0.05);
    assert_near(exp(-pow(scene->fog.items[1].density * 80, 2)), 0.05);
}

static void a_packed_scene_stands_alone(void **state) {
    Arena first = {0};
    Bytes packed = scene_pack(parse(EVERY_POINTER, &first), &first);
    void *moved = arena_copy(*state, packed.data, packed.size);
    arena_free(&first);

    const Scene *scene = scene_unpack(moved);
    assert_near(scene->camera.pose->origin.y, 5);
    assert_near(scene->camera.pose->x.z, -1);
    assert_near(scene->camera.intrinsics->fy, 500);
    assert_near(scene->lights.items[0].direction.x, 0);
    const Object *group = &scene->objects.items[1];
    assert_int_equal(group->kind, OBJECT_GROUP);
    assert_string_equal(group->scatter->on, "hills");
    assert_null(group->instances.items);
    assert_non_null(group->children.items[0].instances.items);
    assert_near(group->children.items[0].mesh->positions.items[7], 9);
    assert_string_equal(group->children.items[1].model.animation, "2");
    assert_true(scene->fog.items[0].lamps->dim);
    assert_near(scene->fog.items[1].pool->density, 3);
    assert_near(scene->fog.items[1].sun->strength, 0.5);
}

static void equal_scenes_pack_to_equal_bytes(void **state) {
    Bytes first = scene_pack(parse(EVERY_POINTER, *state), *state);
    Bytes second = scene_pack(parse(EVERY_POINTER, *state), *state);
    assert_int_equal(first.size, second.size);
    assert_memory_equal(first.data, second.data, first.size);
}

static bool count_until_bark(void *context, const char *name, Error *error) {
    ++*(int *)context;
    return strcmp(name, "bark.png") != 0 || FAIL(error, ERROR_INVALID, "missing");
}

static void a_file_error_gets_its_pointer(void **state) {
    int count = 0;
    Error error = {0};
    assert_false(scene_visit_files(parse(EVERY_POINTER, *state), count_until_bark, &count, &error));
    assert_int_equal(count, 5);
    assert_string_equal(error.pointer, "/objects/1/children/1/material/texture");
}

static int open_arena(void **state) {
    *state = memory_zeroed(1, sizeof(Arena));
    return 0;
}

static int close_arena(void **state) {
    arena_free(*state);
    free(*state);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_empty_scene_has_defaults),
        cmocka_unit_test(material_fields_stay_unset),
        cmocka_unit_test(visibility_leaves_a_twentieth),
        cmocka_unit_test(a_packed_scene_stands_alone),
        cmocka_unit_test(equal_scenes_pack_to_equal_bytes),
        cmocka_unit_test(a_file_error_gets_its_pointer),
    };
    return cmocka_run_group_tests(tests, open_arena, close_arena);
}
