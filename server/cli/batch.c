// `brume batch`: what POST /v1/batch does, with no server.
#include "batch/stream.h"
#include "cli/commands.h"
#include "cli/conversion.h"
#include "cli/output_name.h"
#include "field/json_text.h"
#include "files/disk.h"
#include "json/owned.h"

enum { MAX_VARIANTS = 1000000 };

static void take_format_from_path(json_t *json, const char *path) {
    bool is_webp = path_has_extension(path, "webp");
    if (!json_object_get(json, "format") &&
        (is_webp || path_has_extension(path, "png") || path_has_extension(path, "apng"))) {
        json_object_set_new(json, "format", json_string(is_webp ? "webp" : "apng"));
    }
}

static bool check_output_name(const Conversion *conversion, const Batch *batch, Error *error) {
    static const char *const extensions[] = {
        [BATCH_ZIP] = "zip", [BATCH_APNG] = "png", [BATCH_WEBP] = "webp"};
    return output_name_check(conversion->output_path, extensions[batch->format],
                             "a batch is written as .zip, or as an animated .png or .webp, and its "
                             "\"format\" must agree",
                             error);
}

static bool copy_stream(BatchStream *stream, OutputFile *output, Error *error) {
    Bytes piece;
    do {
        if (!batch_stream_next(stream, &piece, error) || !output_file_write(output, piece, error)) {
            return false;
        }
    } while (piece.size);
    conversion_warn(batch_stream_warnings(stream));
    return output_file_commit(output, error);
}

static bool render_batch(Conversion *conversion, void *unused, Error *error) {
    (void)unused;
    Arena *arena = &conversion->arena;
    BatchRules rules = {.limits = conversion->settings.limits, .max_variants = MAX_VARIANTS};
    json_t *json = arena_json(arena, json_text_parse(conversion->input, &rules.limits, error));
    if (!json) {
        return false;
    }
    take_format_from_path(json, conversion->output_path);
    BatchJob job = {.batch = batch_read(json, &rules, arena, error),
                    .pool = conversion->pool,
                    .lanes = conversion->settings.workers,
                    .files = local_files(&conversion->files),
                    .max_ahead = BATCH_MAX_AHEAD};
    if (!job.batch || !check_output_name(conversion, job.batch, error)) {
        return false;
    }
    OutputFile *output = output_file_open(conversion->output_path, arena, error);
    return output && copy_stream(batch_stream_start(&job, arena), output, error);
}

int batch_main(int argc, char **argv) {
    Conversion conversion = {.settings = RENDER_SETTINGS_DEFAULT};
    CommandLine line = {
        .usage = "batch FILE -o OUTPUT [flags]",
        .description =
            "Renders {\"scene\": ..., \"variants\": [...]} or {\"scene\": ..., \"frames\": N} on "
            "all\n"
            "cores. FILE may be -, standard input. The result is a ZIP, or an animation if the\n"
            "batch or the output's extension (.png, .apng, .webp) asks for one.\n",
        .groups = {conversion_flags(&conversion), render_settings_flags(&conversion.settings)},
        .min_operands = 1,
        .max_operands = 1};
    return conversion_main(&conversion, &line, argc, argv, render_batch, NULL);
}
