// Pairs a client's files by their names, as `brume dataset` does, without their pixels.
#include "dataset/json.h"
#include "dataset/pair_scene.h"
#include "dataset/pairing.h"
#include "field/json_text.h"
#include "http/routes.h"

// Each photo reads its camera file anew, so their product bounds the work.
enum { MOST_FILES = 20000, LONGEST_NAME = 1024, MOST_BYTES_READ = 1 << 26 };

static bool read_files(const json_t *files, json_t *texts, Error *error) {
    if (!json_is_array(files) || json_array_size(files) > MOST_FILES) {
        error_set(error, ERROR_INVALID, "\"files\" must be a list of at most %d files", MOST_FILES);
        error_locate(error, "/files");
        return false;
    }
    for (size_t i = 0; i < json_array_size(files); i++) {
        const char *name = NULL;
        const char *text = NULL;
        if (json_unpack(json_array_get(files, i), "{sss?s!}", "name", &name, "text", &text) != 0 ||
            !name[0] || strlen(name) > LONGEST_NAME) {
            error_set(error, ERROR_INVALID,
                      "a file has a \"name\" of 1 to %d bytes, and may have a \"text\"",
                      LONGEST_NAME);
            error_locate(error, "/files/%zu", i);
            return false;
        }
        json_object_set_new(texts, name, text ? json_string(text) : json_null());
    }
    return true;
}

static json_t *scene_of(const Pair *pair, const Calibration *calibration, const char *preset) {
    json_t *scene = json_pack("{s{ss*}}", "photo", "preset", preset);
    pair_fill_scene(pair, calibration, (FogNeeds){0}, scene);
    for (const char *const *field = PAIR_FILE_FIELDS; *field; field++) {
        const Entry *entry = pair_file(pair, *field);
        if (entry) {
            json_object_set_new(json_object_get(scene, "photo"), *field, json_string(entry->path));
        }
    }
    return scene;
}

static void add_pair(const Listing *listing, const Pair *pair, const char *preset, json_t *reply) {
    Arena arena = {0};
    Calibration calibration;
    Error error = {0};
    const char *photo = pair->photo->path;
    if (pair->problem || !calibration_read(listing, pair, false, &arena, &calibration, &error)) {
        json_array_append_new(
            json_object_get(reply, pair->skipped ? "skipped" : "failed"),
            json_pack("{ssso}", "photo", photo, pair->skipped ? "reason" : "error",
                      json_printable(pair->problem ? pair->problem : error.detail)));
    } else {
        json_array_append_new(json_object_get(reply, "pairs"),
                              json_pack("{sssos[s*]}", "photo", photo, "scene",
                                        scene_of(pair, &calibration, preset), "warnings",
                                        calibration.warning));
    }
    arena_free(&arena);
}

static bool check_work(const Listing *listing, const Pairs *pairs, Error *error) {
    size_t bytes = 0;
    for (size_t i = 0; i < pairs->count; i++) {
        const Entry *files[] = {pairs->items[i].camera, pairs->items[i].lidar_camera};
        for (size_t j = 0; j < 2; j++) {
            bytes += files[j]
                         ? json_string_length(json_object_get(listing->texts, files[j]->relative))
                         : 0;
        }
    }
    return bytes <= MOST_BYTES_READ ||
           FAIL(
               error, ERROR_INVALID,
               "the photos' camera files add up to %zu bytes, counted once for each photo, and the "
               "limit is %d",
               bytes, MOST_BYTES_READ);
}

static bool find_chosen(const Listing *listing, const char *name, Arena *arena, Entry **entry,
                        Error *error) {
    *entry = name ? listing_find(listing, arena_printf(arena, "%s%s", listing->root, name), arena)
                  : NULL;
    return !name || *entry || FAIL(error, ERROR_INVALID, "\"%.200s\" is not among the files", name);
}

bool handle_pairs(Request *request, Error *error) {
    Arena *arena = &request->arena;
    json_t *body =
        arena_json(arena, json_text_parse(request->body, &request->service->options.limits, error));
    if (!body) {
        return false;
    }
    const json_t *files = NULL;
    const char *preset = NULL;
    const char *photo = NULL;
    const char *depth = NULL;
    if (json_unpack(body, "{sos?ss?ss?s!}", "files", &files, "preset", &preset, "photo", &photo,
                    "depth", &depth) != 0 ||
        (depth && !photo)) {
        return FAIL(error, ERROR_INVALID,
                    "the body has \"files\", and may name a \"preset\", a \"photo\" and that "
                    "photo's \"depth\"");
    }
    json_t *texts = arena_json(arena, json_object());
    if (!read_files(files, texts, error)) {
        return false;
    }
    Listing listing = listing_of_texts(texts, arena);
    PairingOptions options = {.disparity = preset_is_stereo(preset), .estimate = photo != NULL};
    Pairing pairing;
    if (!find_chosen(&listing, photo, arena, &options.chosen_photo, error) ||
        !find_chosen(&listing, depth, arena, &options.chosen_depth, error) ||
        !pairing_make(&listing, &options, arena, &pairing, error) ||
        !check_work(&listing, &pairing.pairs, error)) {
        return false;
    }
    json_t *reply = json_pack("{s[]s[]s[]s[]}", "pairs", "skipped", "failed", "unused");
    for (size_t i = 0; i < pairing.pairs.count; i++) {
        add_pair(&listing, &pairing.pairs.items[i], preset, reply);
    }
    for (size_t i = 0; i < pairing.unused.count; i++) {
        json_array_append_new(json_object_get(reply, "unused"),
                              json_string(pairing.unused.items[i]));
    }
    reply_json(request, "application/json", reply);
    return true;
}
