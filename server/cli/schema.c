// `brume schema`: what GET /v1/schema gives, for editors and for the field reference.
#include <stdlib.h>

#include "cli/commands.h"
#include "cli/flags.h"
#include "files/disk.h"
#include "scene/scene.h"
#include "json/owned.h"

int schema_main(int argc, char **argv) {
    CommandLine line = {.usage = "schema", .description = "Prints the JSON Schema of a scene."};
    Arena arena = {0};
    Operands operands;
    int status = EXIT_SUCCESS;
    Error error;
    if (flags_parse(&line, argc, argv, &arena, &operands, &status) &&
        !output_file_save("-", arena_json_text(&arena, arena_json(&arena, scene_schema())),
                          &error)) {
        status = command_fail(NULL, &error);
    }
    arena_free(&arena);
    return status;
}
