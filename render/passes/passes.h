// The passes that turn a frame into pixels, in order: shadow, march, surfaces, blended, fog.
#pragma once

#include "frame/frame.h"
#include "gl/device.h"
#include "passes/fog_resources.h"
#include "photo/photo.h"
#include "render.h"

// Opaque surfaces as they were drawn, for the next frame that differs only in fog or channel.
typedef struct Surfaces {
    Hash identity;
    Target color, depth;
    Coverage coverage;
    Arena arena; // holds that
} Surfaces;

enum { KEPT_SURFACES = 4 };

// What the passes keep between frames. It starts zeroed, apart from the first two.
typedef struct Passes {
    Device device;
    Cache *details;
    Surfaces surfaces[KEPT_SURFACES]; // the latest first
    Target shadow_maps;
    Hash shadow_identities[SHADOW_LEVELS];
    FogResources fog;
    Target blended, refined, output;
    Target photo;
} Passes;

// One frame being drawn. A very large picture is drawn in bands of rows, to bound memory.
typedef struct Drawing {
    Passes *passes;
    const Frame *frame;
    const Photo *photo; // NULL for objects; else already given to passes_set_photo
    const Refine *refine;
    Arena *arena;
    RenderStats *stats;
    int band_top, band_height;
} Drawing;

void passes_set_photo(Passes *passes, const Photo *photo);

// The frame's channel, as image_encode takes it.
bool passes_draw(Drawing drawing, Image *image, Error *error);

// Call between renders.
void passes_trim(Passes *passes);
void passes_destroy(Passes *passes);

bool shadow_pass(const Drawing *drawing, Error *error);
bool march_pass(const Drawing *drawing, Error *error);

// Leaves them first in `passes->surfaces`.
bool surface_pass(const Drawing *drawing, Error *error);

// Adds its own tiles to the coverage.
bool blended_pass(const Drawing *drawing, Coverage *coverage, Error *error);

// Writes the band's rows of `image`: colours if it has four channels, else data.
bool fog_pass(const Drawing *drawing, const Coverage *coverage, Image *image, Error *error);
