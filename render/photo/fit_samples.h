// The pixels that fog is fitted to.
#pragma once

#include "photo/photo.h"

// Colours are encoded, from 0 to 1, and are the mean of 3×3 pixels, which takes out most noise.
typedef struct FitSample {
    float distance; // metres along the ray; infinite for sky
    float foggy[3], clear[3];
} FitSample;

typedef LIST_OF(FitSample) FitSamples;

static inline double to_space(FogSpace space, double encoded) {
    return space == FOG_SPACE_SRGB ? encoded : srgb_to_linear(encoded);
}

static inline double encode(FogSpace space, double mixed) {
    return space == FOG_SPACE_SRGB ? mixed : linear_to_srgb(greater(mixed, 0));
}

// About `wanted` samples from the nearest to the farthest, in `arena`. They keep away from edges in
// depth, and from filled depth unless too little was measured. `clear` may be NULL.
FitSamples fit_samples_gather(const Photo *foggy, const Image *clear, FogSpace space, size_t wanted,
                              Arena *arena);
