// A guide is the photo as 8-bit RGBA, which depth is made to follow.
#pragma once

#include <stdlib.h>

#include "image/image.h"

typedef struct Rgba {
    uint8_t r, g, b, a;
} Rgba;

// The greatest difference in any of red, green and blue.
static inline int rgba_difference(Rgba p, Rgba q) {
    int red = abs(p.r - q.r), green = abs(p.g - q.g), blue = abs(p.b - q.b);
    int most = red > green ? red : green;
    return most > blue ? most : blue;
}

static inline int rgba_brightest(Rgba p) {
    return rgba_difference(p, (Rgba){0});
}

static inline int rgba_darkest(Rgba p) {
    int least = p.r < p.g ? p.r : p.g;
    return least < p.b ? least : p.b;
}
