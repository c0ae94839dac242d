// The settings of every command that renders, with their flags.
#pragma once

#include "cli/flags.h"
#include "jobs/pool.h"

// A zero or NULL is chosen to suit the machine.
typedef struct RenderSettings {
    int workers, threads;
    Backend backend;
    double timeout;
    size_t worker_memory, worker_cache;
    const char *data_dir, *cache_dir;
    bool no_sandbox;
    bool is_service; // leaves more of the memory to this process
    Limits limits;
} RenderSettings;

#define RENDER_SETTINGS_DEFAULT ((RenderSettings){.limits = LIMITS_DEFAULT})

FlagGroup render_settings_flags(RenderSettings *settings);

// Fills in what was left to the machine, and gives the options of a pool for a command: with no
// warm-up and no log. Its timeout is infinite if none was set.
PoolOptions render_settings_resolve(RenderSettings *settings, Arena *arena);
