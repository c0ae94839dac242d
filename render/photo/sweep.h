// Scattered depths and their triangles, while sparse_interpolate works on them.
#pragma once

#include "photo/delaunay.h"
#include "photo/evidence.h"
#include "photo/ground.h"
#include "photo/guide.h"

enum { ALIKE_LEVELS = 24 }; // between two colours of one surface

#define STEEPEST_SURFACE 1.15F // a ratio of two depths that may lie on one surface, seen at a slant

typedef struct Sample {
    float inverse; // of the depth
    Rgba color;
    bool on_ground;
} Sample;

typedef struct Sweep {
    const Image *map, *guide;
    const Ground *ground;
    uint8_t *evidence;
    Site *sites; // in the order of their pixels
    Sample *samples;
    size_t count;
    Triangles triangles;
    float usual_gap; // pixels; for a spinning LiDAR, from one ring to the next
} Sweep;

static inline size_t pixel_of(const Sweep *sweep, Site site) {
    return (size_t)site.y * (size_t)sweep->map->width + (size_t)site.x;
}

static inline float gap_between(Site a, Site b) {
    float across = (float)(a.x - b.x), down = (float)(a.y - b.y);
    return sqrtf(across * across + down * down);
}

// Gives points that the camera does not see at their pixel the depth of what it does see there.
void sweep_replace_strays(const Sweep *sweep, double focal, Arena *arena);
