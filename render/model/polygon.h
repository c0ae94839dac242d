// Cutting a polygon into triangles.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { MOST_CORNERS = 4096 };

// `vertices` are `count` indices into `positions`, from 3 to MOST_CORNERS. Writes count − 2
// triangles, as places in `vertices`. The polygon may be concave.
void polygon_triangulate(const float *positions, const uint32_t *vertices, size_t count,
                         uint32_t *triangles);
