// What one render took. Plain numbers, so that they can cross to the daemon as they are.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum Stage {
    STAGE_LOAD,
    STAGE_PLAN,
    STAGE_DRAW,
    STAGE_FOG,
    STAGE_ENCODE,
    STAGE_COUNT
} Stage;

typedef struct RenderStats {
    double stage_seconds[STAGE_COUNT];
    uint64_t program_compiles, program_cache_hits; // during this call
    bool surfaces_reused;                          // colour and depth came from a render before
} RenderStats;
