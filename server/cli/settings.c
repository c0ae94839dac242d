#include "cli/settings.h"

#include <math.h>
#include <pwd.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/vector.h"
#include "cli/machine.h"
#include "files/disk.h"

#define MIB (1024.0 * 1024.0)
#define AT(field) offsetof(RenderSettings, field)

// Of the memory. The rest is for this process, which as a service holds requests and replies.
#define COMMAND_WORKERS_SHARE 0.8
#define SERVICE_WORKERS_SHARE (2.0 / 3)

// Past these, more cores add only memory: llvmpipe sets up triangles on one thread.
enum { MAX_DEFAULT_WORKERS = 32, MAX_DEFAULT_THREADS = 8 };

static const char *const backends[] = {"auto", "osmesa", "egl", NULL};

static const Flag flags[] = {
    {"workers", FLAG_INTEGER, AT(workers), "N",
     "Renders at once, each in its own process; by default one for each core", .min = 1,
     .max = 1024},
    {"threads", FLAG_INTEGER, AT(threads), "N",
     "Threads of each worker; by default one for each core, up to 8", .min = 1, .max = 256},
    {"backend", FLAG_CHOICE, AT(backend), NULL, "Source of OpenGL; auto prefers OSMesa",
     .choices = backends},
    {"timeout", FLAG_NUMBER, AT(timeout), "SECONDS", "Time that one render may take", .min = 0.001,
     .max = 1e6},
    {"data-dir", FLAG_TEXT, AT(data_dir), "FOLDER",
     .help = "Home of the asset store; by default $XDG_DATA_HOME/brume or ~/.local/share/brume"},
    {"cache-dir", FLAG_TEXT, AT(cache_dir), "FOLDER",
     .help = "Home of compiled shaders; by default $XDG_CACHE_HOME/brume or ~/.cache/brume"},
    {"worker-memory", FLAG_BYTES, AT(worker_memory), "SIZE",
     "Memory that a worker may use; by default its share of the machine's", .min = 64 * MIB},
    {"worker-cache", FLAG_BYTES, AT(worker_cache), "SIZE",
     "Models and textures that a worker keeps; by default a quarter of its share, up to 1G",
     .min = 1},
    {"no-sandbox", FLAG_SWITCH, AT(no_sandbox), .help = "Let workers run unconfined"},
    {"max-json", FLAG_BYTES, AT(limits.json_bytes), "SIZE", "Largest JSON text", .min = 2},
    {"max-json-depth", FLAG_COUNT, AT(limits.json_depth), "N", "Deepest nesting in JSON", .min = 1,
     .max = 1000},
    {"max-pixels", FLAG_COUNT, AT(limits.pixels), "N", "Most pixels in a result or a photo",
     .min = 1, .max = 1 << 28},
    {"max-triangles", FLAG_COUNT, AT(limits.triangles), "N",
     "Most triangles in a scene's meshes and models", .min = 1},
    {"max-parts", FLAG_COUNT, AT(limits.parts), "N",
     "Most meshes placed, counting instances and scattering", .min = 1},
    {"max-texture-size", FLAG_COUNT, AT(limits.texture_size), "N",
     "Most pixels along a side of a texture", .min = 1, .max = 16384},
    {"max-unpacked", FLAG_BYTES, AT(limits.unpacked_bytes), "SIZE",
     "Largest content of a ZIP or of other compressed data", .min = 1},
    {0}};

FlagGroup render_settings_flags(RenderSettings *settings) {
    return (FlagGroup){flags, settings, .has_twins = true};
}

// NULL for a user without a home.
static const char *user_folder(const char *variable, const char *below_home, Arena *arena) {
    const char *base = getenv(variable);
    if (base && base[0] == '/') {
        return arena_printf(arena, "%s/brume", base);
    }
    const char *home = getenv("HOME");
    if (!home || !home[0]) {
        const struct passwd *user = getpwuid(getuid());
        home = user ? user->pw_dir : NULL;
    }
    return home ? arena_printf(arena, "%s/%s/brume", home, below_home) : NULL;
}

// Sets `path` to the absolute path of a writable folder `name` in `parent`, if there can be one.
static bool use_folder(const char *parent, const char *name, char path[PATH_MAX], Arena *arena) {
    const char *folder = parent ? arena_printf(arena, "%s/%s", parent, name) : NULL;
    if (folder && disk_make_folders(folder) && access(folder, W_OK) == 0 &&
        realpath(folder, path)) {
        return true;
    }
    path[0] = '\0';
    return false;
}

static void choose_folders(RenderSettings *settings, WorkerSetup *setup, Arena *arena) {
    if (!settings->data_dir) {
        const char *folder = user_folder("XDG_DATA_HOME", ".local/share", arena);
        settings->data_dir = folder ? folder : "brume-data";
    }
    const char *cache =
        settings->cache_dir ? settings->cache_dir : user_folder("XDG_CACHE_HOME", ".cache", arena);
    if (!use_folder(cache, "shaders", setup->shader_cache_dir, arena) &&
        !use_folder(settings->data_dir, "cache/shaders", setup->shader_cache_dir, arena)) {
        (void)fputs("brume: no folder for compiled shaders can be written; see --cache-dir\n",
                    stderr);
    }
}

// When a control group runs out of memory, Kubernetes has the kernel kill every process in it, so
// there the workers' limits must fit together. On a whole machine the kernel takes one worker, and
// they may be overcommitted: a limit counts reserved memory too, and few workers peak at once.
static void share_machine(RenderSettings *settings) {
    Machine machine = machine_measure();
    double budget = (settings->is_service ? SERVICE_WORKERS_SHARE : COMMAND_WORKERS_SHARE) *
                    machine.memory_bytes;
    if (!settings->workers) {
        double wanted = settings->worker_memory ? (double)settings->worker_memory : 1024 * MIB;
        double affordable =
            machine.is_confined ? budget / wanted : machine.memory_bytes / (400 * MIB);
        settings->workers = (int)clamp(lesser(machine.cores, affordable), 1, MAX_DEFAULT_WORKERS);
    }
    if (!settings->threads) {
        settings->threads = (int)lesser(machine.cores, MAX_DEFAULT_THREADS);
    }
    double share = budget / settings->workers;
    if (settings->worker_memory) {
        share = lesser(share, (double)settings->worker_memory);
    } else {
        settings->worker_memory = (size_t)greater(share, (machine.is_confined ? 320 : 2048) * MIB);
    }
    if (!settings->worker_cache) {
        settings->worker_cache = (size_t)lesser(share / 4, 1024 * MIB);
    }
}

PoolOptions render_settings_resolve(RenderSettings *settings, Arena *arena) {
    share_machine(settings);
    PoolOptions options = {.workers = settings->workers,
                           .queue_length = 1 << 20,
                           .queue_timeout = INFINITY,
                           .timeout = settings->timeout > 0 ? settings->timeout : INFINITY,
                           .setup = {.build = WIRE_BUILD,
                                     .backend = settings->backend,
                                     .threads = settings->threads,
                                     .cache_bytes = settings->worker_cache,
                                     .memory_bytes = settings->worker_memory,
                                     .limits = settings->limits,
                                     .unconfined = settings->no_sandbox}};
    choose_folders(settings, &options.setup, arena);
    return options;
}
