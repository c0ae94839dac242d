// brume: the service and its commands. It never draws; brume-worker does.
#include <fcntl.h>
#include <jansson.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "cli/commands.h"
#include "cli/flags.h"
#include "dataset/dataset.h"

static const struct {
    const char *name, *summary;
    int (*run)(int argc, char **argv);
} commands[] = {
    {"serve", "Run the HTTP service and the studio", serve_main},
    {"render", "Render a scene or a model file", render_main},
    {"batch", "Render variants of a scene into a ZIP or an animation", batch_main},
    {"dataset", "Fog a folder of photos with depth maps", dataset_main},
    {"schema", "Print the JSON Schema of a scene", schema_main},
    {"health", "Exit with 0 if a running service is ready", health_main},
};

static void print_usage(FILE *out) {
    (void)fputs("Usage: brume COMMAND [flags]\n\nRenders scenes and photos with exact fog.\n\n",
                out);
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        (void)fprintf(out, "  %-9s%s\n", commands[i].name, commands[i].summary);
    }
    (void)fputs(
        "\n'brume COMMAND --help' lists a command's flags; 'brume --version' the version.\n", out);
}

// If one were closed, an upload or a socket would get its number, and be written to with the log.
// Read-only, so that a result that is sent there still fails.
static void occupy_standard_descriptors(void) {
    for (int descriptor = 0; descriptor <= STDERR_FILENO; descriptor++) {
        if (fcntl(descriptor, F_GETFD) < 0) {
            (void)!open("/dev/null", O_RDONLY);
        }
    }
}

int main(int argc, char **argv) {
    occupy_standard_descriptors();
    // These come back as errors from the write that caused them.
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    // If this were inherited as ignored, a worker's exit status would be lost.
    (void)signal(SIGCHLD, SIG_DFL);
    json_object_seed(0);

    const char *word = argc > 1 ? argv[1] : "";
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(word, commands[i].name) == 0) {
            return commands[i].run(argc - 1, argv + 1);
        }
    }
    if (strcmp(word, "--version") == 0) {
        puts("brume " BRUME_VERSION);
        return EXIT_SUCCESS;
    }
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0) {
        print_usage(stdout);
        return EXIT_SUCCESS;
    }
    if (*word) {
        (void)fprintf(stderr, "brume: there is no command \"%s\"\n", word);
    }
    print_usage(stderr);
    return EXIT_USAGE;
}
