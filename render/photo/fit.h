// Fits even fog to a foggy photo with depth, and perhaps to the same view in clear air.
#pragma once

#include "photo/photo.h"

// An `exp` layer.
typedef struct FogFit {
    double visibility; // metres
    Color color;
    FogSpace space;
} FogFit;

// `clear` is as Photo.color, and NULL for a single photo. Fails if the two differ in size, or if
// the depths span too little to tell fog from the scene's own colours. Warnings go into `arena`.
bool photo_fit_fog(const Photo *foggy, const Image *clear, FitSpace space, Arena *arena,
                   FogFit *fit, Warnings *warnings, Error *error);
