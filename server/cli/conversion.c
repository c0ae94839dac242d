#include "cli/conversion.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const Flag flags[] = {
    {"output", FLAG_TEXT, offsetof(Conversion, output_path), "FILE",
     "Where the result goes; by default -, standard output", .letter = 'o'},
    {"allow-folder", FLAG_TEXT, offsetof(Conversion, files.allowed), "FOLDER",
     .help = "One more folder in which a model's own files may lie"},
    {0}};

FlagGroup conversion_flags(Conversion *conversion) {
    return (FlagGroup){flags, conversion, .has_twins = false};
}

static bool check_output(const char *input_path, const char *output_path, Error *error) {
    if (strcmp(output_path, "-") == 0) {
        return !isatty(STDOUT_FILENO) ||
               FAIL(error, ERROR_INVALID, "name the output with -o, or redirect it");
    }
    struct stat input;
    struct stat output;
    return stat(input_path, &input) != 0 || stat(output_path, &output) != 0 ||
           input.st_dev != output.st_dev || input.st_ino != output.st_ino ||
           FAIL(error, ERROR_INVALID, "the output would replace the input, %s", input_path);
}

static bool is_piped(const char *path) {
    struct stat status;
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdin") == 0 ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode));
}

static void destroy_pool(void *pool) {
    pool_destroy(pool);
}

static bool begin(Conversion *conversion, Error *error) {
    Arena *arena = &conversion->arena;
    if (!conversion->output_path) {
        conversion->output_path = "-";
    }
    if (!check_output(conversion->input_path, conversion->output_path, error)) {
        return false;
    }
    if (conversion->needs_one_worker) {
        conversion->settings.workers = 1;
    }
    // The workers start while the input is read and parsed.
    PoolOptions options = render_settings_resolve(&conversion->settings, arena);
    conversion->pool = pool_create(&options);
    arena_defer(arena, destroy_pool, conversion->pool);
    conversion->is_piped = is_piped(conversion->input_path);
    conversion->files.folder =
        conversion->is_piped ? "." : path_folder(conversion->input_path, arena);
    conversion->files.data_dir = conversion->settings.data_dir;
    return local_read(conversion->input_path, arena, &conversion->input, error);
}

int conversion_main(Conversion *conversion, const CommandLine *line, int argc, char **argv,
                    bool (*convert)(Conversion *conversion, void *context, Error *error),
                    void *context) {
    Operands operands;
    int status = EXIT_SUCCESS;
    if (flags_parse(line, argc, argv, &conversion->arena, &operands, &status)) {
        const char *path = conversion->input_path = operands.items[0];
        conversion->subject = strcmp(path, "-") == 0 ? "stdin" : path;
        Error error;
        if (!begin(conversion, &error)) {
            status = command_fail(NULL, &error);
        } else if (!convert(conversion, context, &error)) {
            status = command_fail(conversion->subject, &error);
        }
    }
    arena_free(&conversion->arena);
    return status;
}

void conversion_warn(const Warnings *warnings) {
    for (size_t i = 0; i < warnings->count; i++) {
        (void)fprintf(stderr, "brume: warning: %s\n", warnings->items[i]);
    }
}
