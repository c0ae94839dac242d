// What `brume render` and `brume batch` share: one file in, workers, one file out.
#pragma once

#include "cli/settings.h"
#include "files/local.h"

typedef struct Conversion {
    Arena arena;
    RenderSettings settings;
    bool needs_one_worker;
    const char *input_path, *output_path;
    const char *subject; // what a failure is said to be about, or NULL
    bool is_piped;       // the input can be read only once, and lies in no folder
    Bytes input;
    LocalFiles files; // beside the input
    Pool *pool;
} Conversion;

FlagGroup conversion_flags(Conversion *conversion);

// Parses the command line, starts the workers, reads the input and calls `convert`. `conversion`
// holds the defaults. Gives the exit status.
int conversion_main(Conversion *conversion, const CommandLine *line, int argc, char **argv,
                    bool (*convert)(Conversion *conversion, void *context, Error *error),
                    void *context);

void conversion_warn(const Warnings *warnings);
