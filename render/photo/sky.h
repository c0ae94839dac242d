// Finds the sky in a photo, from its colours, the horizon, and where a depth sensor saw nothing.
#pragma once

#include "photo/evidence.h"
#include "photo/ground.h"
#include "photo/guide.h"

enum { SKY_NIGHT_LEVEL = 48 }; // the brightest channel of a night sky stays under this

// Which measurements may be found to be sky after all.
typedef enum Trust {
    TRUST_ALL,      // none
    TRUST_SURFACES, // single returns, which land beside an outline when the calibration is off
    TRUST_TEXTURE   // any, because a stereo matcher finds matches in blank sky too
} Trust;

typedef struct SkySearch {
    const Image *guide;
    const Image *cells;      // the guide, shrunk by guide_cells
    const uint8_t *evidence; // an Evidence for each pixel of the guide; NULL: no sensor
    const float *depths;     // likewise; NAN where the evidence is less than EVIDENCE_NEARBY
    Trust trust;
    Ground ground; // for the guide's pixels
} SkySearch;

typedef enum Cell {
    CELL_DETAIL,  // undecided: it has texture or an edge
    CELL_SMOOTH,  // undecided: part of a smooth region
    CELL_SURFACE, // part of a smooth region that was measured elsewhere
    CELL_SOLID,   // measured, or below the horizon
    CELL_SKY
} Cell;

static inline bool is_sky_blue(Rgba color) {
    return color.b > 2 * SKY_NIGHT_LEVEL && color.b >= color.g && color.g >= color.r &&
           5 * (color.b - color.r) > color.b;
}

// A Cell for each of `search->cells`, in `arena`.
uint8_t *sky_find_cells(const SkySearch *search, Arena *arena);

// Follows the outline of those cells pixel by pixel, and into the gaps of trees. Gives 1 for each
// pixel of the guide that is sky, and else 0, in `arena`.
uint8_t *sky_trace(const SkySearch *search, const uint8_t *cells, Arena *arena);
