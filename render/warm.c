// llvmpipe makes a program's machine code at its first draw, so the common ones are really drawn.
#include "base/memory.h"
#include "render.h"

// It has a tile of each kind that opaque surfaces make.
static const char SCENE[] =
    "{\"output\": {\"width\": 96, \"height\": 192, \"samples\": %d}, %s \"fog\": %s,"
    " \"camera\": {\"position\": [0, 9, 20], \"target\": [0, 0, 0]}, \"objects\": ["
    "{\"shape\": \"plane\", \"scale\": 30}, {\"material\": {\"unlit\": true}}]}";

static const char *const LIGHTS[] = {
    "", "\"lights\": [{\"type\": \"ambient\"}, {\"type\": \"directional\"}],"};

static const char *const FOGS[] = {
    "[]",
    "{\"mode\": \"smoothstep\"}",
    "{\"mode\": \"linear\"}",
    "{\"mode\": \"exp\"}",
    "{\"mode\": \"exp2\"}",
    "{\"mode\": \"height\"}",
    "{\"mode\": \"ground\"}",
    "[{\"mode\": \"exp\"}, {\"mode\": \"ground\"}]",
    "[{\"mode\": \"exp\"}, {\"mode\": \"height\"}]",
};

bool renderer_warm(Renderer *renderer, RenderStats *stats, Error *error) {
    bool good = true;
    for (size_t i = 0; good && i < 2 * COUNT_OF(FOGS); i++) {
        Arena arena = {0};
        const char *text =
            arena_printf(&arena, SCENE, i % 2 ? 1 : 4, LIGHTS[i / 2 % 2], FOGS[i / 2]);
        const Scene *scene = scene_parse((Bytes){(const uint8_t *)text, strlen(text)},
                                         &LIMITS_DEFAULT, &arena, error);
        RenderResult result = {0};
        good = scene && renderer_render(renderer, scene, NULL, &arena, &result, error);
        stats->program_compiles += result.stats.program_compiles;
        stats->program_cache_hits += result.stats.program_cache_hits;
        arena_free(&arena);
    }
    return good;
}
