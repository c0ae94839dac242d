#include "warm.h"

#include <stdbool.h>

#include "base/memory.h"

static const char *const FOGS[] = {
    "[]",
    "{\"mode\": \"exp\"}",
    "{\"mode\": \"smoothstep\"}",
    "{\"mode\": \"height\"}",
    "{\"mode\": \"linear\"}",
    "{\"mode\": \"exp2\"}",
    "{\"mode\": \"ground\"}",
    "[{\"mode\": \"exp\"}, {\"mode\": \"ground\"}]",
    "[{\"mode\": \"exp\"}, {\"mode\": \"height\"}]",
    "\"haze\"",
    "\"underwater\"",
    "{\"mode\": \"ramp\"}",
    "{\"mode\": \"volume\"}",
    "\"ground_fog\"",
    "\"smoke\"",
};

static const char *const OUTPUTS[] = {"", ", \"channel\": \"transmittance\"",
                                      ", \"tone_mapping\": \"aces\""};

#define SUN "{\"type\": \"directional\"}"
#define CASTING_SUN "{\"type\": \"directional\", \"shadows\": true}"
#define SKY "{\"type\": \"environment\"}"
#define STUDIO "{\"type\": \"environment\", \"studio\": true}"
#define LAMP "{\"type\": \"point\"}"
#define GLOWING "\"emissive\": \"red\""

typedef struct WarmScene {
    const char *fog, *output, *lights, *material, *background;
} WarmScene;

static const WarmScene OTHERS[] = {
    {.lights = SUN},
    {.lights = STUDIO "," SUN},
    {.background = "sky", .lights = SKY "," CASTING_SUN},
    {.lights = CASTING_SUN},
    {.material = "\"opacity\": 0.5"},
    {.material = GLOWING},
    {.material = GLOWING, .lights = STUDIO "," SUN},
    {.material = GLOWING, .lights = CASTING_SUN},
    {.lights = LAMP},
    {.lights = CASTING_SUN "," LAMP},
    {.material = GLOWING, .lights = LAMP},
    {.material = GLOWING, .lights = CASTING_SUN "," LAMP},
    {.output = ", \"bit_depth\": 16"},
};

// The first fogs, the other scenes, and then every fog for every output.
static bool find_scene(size_t step, WarmScene *scene) {
    enum { FIRST_FOGS = 4 };
    if (step >= FIRST_FOGS && step < FIRST_FOGS + COUNT_OF(OTHERS)) {
        *scene = OTHERS[step - FIRST_FOGS];
        return true;
    }
    step -= step < FIRST_FOGS ? 0 : COUNT_OF(OTHERS);
    if (step >= COUNT_OF(FOGS) * COUNT_OF(OUTPUTS)) {
        return false;
    }
    *scene =
        (WarmScene){.fog = FOGS[step % COUNT_OF(FOGS)], .output = OUTPUTS[step / COUNT_OF(FOGS)]};
    return true;
}

static const char *text_or(const char *text, const char *fallback) {
    return text ? text : fallback;
}

const char *warm_scene(size_t step, Arena *arena) {
    WarmScene warm;
    return !find_scene(step, &warm)
               ? NULL
               : arena_printf(
                     arena,
                     "{\"output\": {\"width\": 8, \"height\": 8%s}, \"fog\": %s, \"lights\": [%s],"
                     " \"background\": \"%s\", \"objects\": [{\"material\": {%s}}]}",
                     text_or(warm.output, ""), text_or(warm.fog, "[]"),
                     text_or(warm.lights, SKY "," SUN), text_or(warm.background, "white"),
                     text_or(warm.material, ""));
}
