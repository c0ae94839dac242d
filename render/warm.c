// llvmpipe makes a program's machine code at its first draw, so the common ones are really drawn.
#include "base/memory.h"
#include "render.h"

static const char SCENE[] =
    "{\"output\": {\"width\": 48, \"height\": 48, \"samples\": %d}, %s \"fog\": %s,"
    " \"camera\": {\"position\": [0, 0, 9]},"
    " \"objects\": [{\"position\": [1, 0, 0]}, {\"material\": {\"unlit\": true}}]}";

static const char SUN[] = "\"lights\": [{\"type\": \"ambient\"}, {\"type\": \"directional\"}],";

static const struct {
    int samples;
    const char *lights, *fog;
} COMMON[] = {
    {4, "", "[]"},
    {4, SUN, "{\"mode\": \"smoothstep\"}"},
    {4, SUN, "{\"mode\": \"linear\"}"},
    {4, SUN, "{\"mode\": \"exp\"}"},
    {4, SUN, "{\"mode\": \"exp2\"}"},
    {4, SUN, "{\"mode\": \"height\"}"},
    {4, SUN, "{\"mode\": \"ground\"}"},
    {4, SUN, "[{\"mode\": \"exp\"}, {\"mode\": \"ground\"}]"},
    {4, SUN, "[{\"mode\": \"exp\"}, {\"mode\": \"height\"}]"},
    {1, "", "{\"mode\": \"smoothstep\"}"},
    {1, SUN, "{\"mode\": \"exp\"}"},
};

bool renderer_warm(Renderer *renderer, RenderStats *stats, Error *error) {
    bool good = true;
    for (size_t i = 0; good && i < COUNT_OF(COMMON); i++) {
        Arena arena = {0};
        const char *text =
            arena_printf(&arena, SCENE, COMMON[i].samples, COMMON[i].lights, COMMON[i].fog);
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
