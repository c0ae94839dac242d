// `brume render`: one picture, with no server.
#include "base/memory.h"
#include "cli/commands.h"
#include "cli/conversion.h"
#include "cli/output_name.h"
#include "field/json_text.h"
#include "files/disk.h"
#include "files/supplied.h"
#include "jobs/format.h"
#include "json/merge_patch.h"
#include "json/owned.h"

typedef struct Changes {
    int width, height;
    const char *patch;
} Changes;

static const Flag flags[] = {
    {"width", FLAG_INTEGER, offsetof(Changes, width), "PIXELS", "In place of the scene's width",
     .min = 1, .max = OUTPUT_MAX_SIDE},
    {"height", FLAG_INTEGER, offsetof(Changes, height), "PIXELS", "In place of the scene's height",
     .min = 1, .max = OUTPUT_MAX_SIDE},
    {"patch", FLAG_TEXT, offsetof(Changes, patch), "JSON",
     .help = "A merge patch for the scene, such as '{\"fog\": {\"mode\": \"exp\"}}'"},
    {0}};

// Text that is nearly JSON, with a comment, a code fence or a UTF-16 mark in front, counts as a
// scene, so that the reader of scenes can say what is wrong with it.
static bool is_model(const char *path, Bytes content) {
    static const char *const models[] = {"gltf", "glb", "obj", "stl", "ply",
                                         "fbx",  "dae", "3mf", "zip"};
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        if (path_has_extension(path, models[i])) {
            return true;
        }
    }
    if (path_has_extension(path, "json")) {
        return false;
    }
    const char *text = (const char *)bytes_without_bom(content).data;
    text += strspn(text, " \t\r\n");
    return *text ? !strchr("{[/`'\"\xFF\xFE", *text) : content.size > 0 && !content.data[0];
}

// A scene of the model alone. One that came through a pipe is handed on from memory.
static json_t *scene_of_model(Conversion *conversion, JobFiles *files, Error *error) {
    const char *name = path_name(conversion->input_path);
    if (conversion->is_piped) {
        name = "stdin";
        SuppliedFiles *supplied = supplied_create(NULL, &conversion->arena);
        if (!supplied_add(supplied, name, NULL, conversion->input, error) ||
            !supplied_pin(supplied, name, error)) {
            return NULL;
        }
        *files = supplied_files(supplied);
    }
    return json_pack("{s[{so}]}", "objects", "model", json_string_nocheck(name));
}

static json_t *read_input(Conversion *conversion, JobFiles *files, Error *error) {
    if (!is_model(conversion->input_path, conversion->input)) {
        json_t *json = json_text_parse(conversion->input, &conversion->settings.limits, error);
        // Only a glTF has this, whatever the file is called.
        if (!json_object_get(json_object_get(json, "asset"), "version")) {
            return json;
        }
        json_decref(json);
    }
    // A model's errors name the file themselves.
    conversion->subject = NULL;
    return scene_of_model(conversion, files, error);
}

static json_t *apply_changes(json_t *json, const Changes *changes, const Limits *limits,
                             Arena *arena, Error *error) {
    if (changes->patch) {
        Bytes text = {(const uint8_t *)changes->patch, strlen(changes->patch)};
        json_t *patch = arena_json(arena, json_text_parse(text, limits, error));
        if (!patch) {
            error_set(error, error->kind, "--patch: %s", error->detail);
            return NULL;
        }
        json = arena_json(arena, merge_patch(json, patch));
    }
    if (changes->width || changes->height) {
        json_t *size = json_pack("{s{so* so*}}", "output", "width",
                                 changes->width ? json_integer(changes->width) : NULL, "height",
                                 changes->height ? json_integer(changes->height) : NULL);
        json = arena_json(arena, merge_patch(json, arena_json(arena, size)));
    }
    return json;
}

static const Scene *read_scene(Conversion *conversion, const Changes *changes, JobFiles *files,
                               Error *error) {
    Arena *arena = &conversion->arena;
    const Limits *limits = &conversion->settings.limits;
    json_t *json = arena_json(arena, read_input(conversion, files, error));
    json = json ? apply_changes(json, changes, limits, arena, error) : NULL;
    Format format = FORMAT_PNG;
    if (json && format_from_path(conversion->output_path, &format)) {
        json = arena_json(arena, format_as_default(json, format));
    }
    return json ? scene_read(json, limits, arena, error) : NULL;
}

static bool check_output_name(const char *path, Format format, Error *error) {
    Format named = format;
    return output_name_check(
        path, format_extension(format),
        format_from_path(path, &named)
            ? "change the name, or the scene's \"output.format\""
            : "Brume does not write that format; 'brume render --help' lists its own",
        error);
}

static bool render(Conversion *conversion, void *changes, Error *error) {
    Job job = {.files = local_files(&conversion->files)};
    const Scene *scene = read_scene(conversion, changes, &job.files, error);
    if (!scene || !check_output_name(conversion->output_path, scene->output.format, error)) {
        return false;
    }
    job.scene = scene_pack(scene, &conversion->arena);
    JobResult result;
    if (!pool_render(conversion->pool, &job, &conversion->arena, &result, error)) {
        // For a model, it would point into a scene that the user never saw.
        if (!conversion->subject) {
            error->pointer[0] = '\0';
        }
        return false;
    }
    if (!output_file_save(conversion->output_path, result.render.body, error)) {
        return false;
    }
    conversion_warn(&result.render.warnings);
    return true;
}

int render_main(int argc, char **argv) {
    Conversion conversion = {.settings = RENDER_SETTINGS_DEFAULT, .needs_one_worker = true};
    Changes changes = {0};
    CommandLine line = {
        .usage = "render FILE -o OUTPUT [flags]",
        .description =
            "Renders a scene, or a model in studio light. FILE may be -, standard input.\n"
            "File names in a scene are relative to it. Unless the scene names a format, the\n"
            "output's extension does: .png, .jpg, .webp, .npy, .exr or .json.\n",
        .groups = {conversion_flags(&conversion),
                   {flags, &changes, .has_twins = false},
                   render_settings_flags(&conversion.settings)},
        .min_operands = 1,
        .max_operands = 1};
    return conversion_main(&conversion, &line, argc, argv, render, &changes);
}
