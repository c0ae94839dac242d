#include "field/json_text.h"
#include "fuzz.h"
#include "scene/resolve.h"
#include "scene/scene.h"

static bool check_name(void *context, const char *name, Error *error) {
    (void)context, (void)error;
    require_utf8(name);
    return true;
}

// The worker must see the scene that the daemon read, with the daemon's copy gone.
static void check_packing(const Scene *scene, Arena *arena) {
    json_t *fog = fog_to_json(&scene->fog);
    Bytes packed = scene_pack(scene, arena);
    Hash key = hash_bytes(packed.data, packed.size);
    Arena worker = {0};
    void *copy = arena_copy(&worker, packed.data, packed.size);
    arena_free(arena);

    const Scene *unpacked = scene_unpack(copy);
    json_t *unpacked_fog = fog_to_json(&unpacked->fog);
    packed = scene_pack(unpacked, &worker);
    REQUIRE(hash_equal(key, hash_bytes(packed.data, packed.size)));
    REQUIRE(json_equal(fog, unpacked_fog));
    REQUIRE(scene_visit_files(unpacked, check_name, NULL, &(Error){0}));
    json_decref(fog);
    json_decref(unpacked_fog);
    arena_free(&worker);
}

// What is in force is worked out for faulty scenes too.
static void check_resolving(Bytes text, const Limits *limits) {
    json_t *json = json_text_parse(text, limits, &(Error){0});
    json_t *resolution = json ? scene_resolve(json, limits) : NULL;
    REQUIRE(!json || json_is_object(json_object_get(resolution, "values")));
    json_decref(resolution);
    json_decref(json);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Limits limits = LIMITS_DEFAULT;
    Arena arena = {0};
    Error error = {0};
    const Scene *scene = scene_parse((Bytes){data, size}, &limits, &arena, &error);
    if (scene) {
        check_packing(scene, &arena);
    } else {
        require_explained(&error);
    }
    arena_free(&arena);
    check_resolving((Bytes){data, size}, &limits);
    return 0;
}
