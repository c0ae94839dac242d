// Colours inside Brume are linear light with sRGB primaries.
#pragma once

#include <math.h>

typedef struct Color {
    double r, g, b;
} Color;

static inline double srgb_to_linear(double encoded) {
    return encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
}

static inline double linear_to_srgb(double linear) {
    return linear <= 0.0031308 ? linear * 12.92 : 1.055 * pow(linear, 1 / 2.4) - 0.055;
}

static inline Color color_add(Color a, Color b) {
    return (Color){a.r + b.r, a.g + b.g, a.b + b.b};
}

static inline Color color_multiply(Color a, Color b) {
    return (Color){a.r * b.r, a.g * b.g, a.b * b.b};
}

static inline Color color_scale(Color color, double factor) {
    return (Color){color.r * factor, color.g * factor, color.b * factor};
}
