// Lights and the background.
#pragma once

#include <stdbool.h>

#include "base/color.h"
#include "base/vector.h"

enum { MAX_LIGHTS = 64, MAX_SHADOWING_SUNS = 4 };

typedef enum LightType {
    LIGHT_AMBIENT,
    LIGHT_DIRECTIONAL,
    LIGHT_POINT,
    LIGHT_SPOT,
    LIGHT_ENVIRONMENT
} LightType;

// The first directional light is the sun: it alone lights a layer's `sun` and shows in the sky.
typedef struct Light {
    LightType type;   // directional
    Color color;      // white
    double intensity; // 1; lux, or candela for point and spot; a multiplier for the environment
    Vec3 direction;   // [-1, -2, -1], or [0, -1, 0] for a spot; the way the light travels
    Vec3 position;    // [0, 0, 0]
    double range;     // unset: unlimited; else faded by clamp(1 − (distance / range)⁴)
    double inner_angle, outer_angle; // 0, 45; from a spot's axis, with glTF's falloff between
    bool shadows;                    // false
    const char *panorama; // of an environment light; NULL: the background's sky, or a daylight sky
    double rotation;      // 0; of the panorama about Y
    bool studio;          // false; the environment is a photographer's studio
} Light;

// In JSON a background is a colour, "transparent", "sky", or an object with the fields below.
typedef enum BackgroundType {
    BACKGROUND_COLOR,
    BACKGROUND_TRANSPARENT,
    BACKGROUND_SKY,
    BACKGROUND_PANORAMA
} BackgroundType;

typedef struct Background {
    BackgroundType type;
    Color color;                   // #dfe4ea
    Color zenith, horizon, ground; // #4a7fc8, #cfdeee, #8c8a84; of a sky
    double sun_size;               // 1.5; degrees across the sun's disc, 0 for none
    const char *panorama;          // an equirectangular image
    double rotation;               // 0; of the panorama about Y
    double intensity;              // 1; of a sky or panorama
} Background;
