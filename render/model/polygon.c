#include "model/polygon.h"

#include <string.h>

#include "base/vector.h"

// The corners that are left.
typedef struct Ring {
    const float *positions;
    const uint32_t *vertices;
    uint32_t places[MOST_CORNERS];
    size_t count;
    Vec3 normal;
} Ring;

static Vec3 corner(const Ring *ring, size_t i) {
    return vec3_load(ring->positions + 3 * (size_t)ring->vertices[ring->places[i % ring->count]]);
}

// Positive where the way from a over b to c bends as the polygon does.
static double bend(const Ring *ring, Vec3 a, Vec3 b, Vec3 c) {
    return vec3_dot(ring->normal, vec3_cross(vec3_sub(b, a), vec3_sub(c, a)));
}

// Whether the triangle of the three corners from `first` on lies inside the polygon.
static bool is_ear(const Ring *ring, size_t first) {
    Vec3 a = corner(ring, first);
    Vec3 b = corner(ring, first + 1);
    Vec3 c = corner(ring, first + 2);
    bool ear = bend(ring, a, b, c) >= 0;
    for (size_t i = 3; ear && i < ring->count; i++) {
        Vec3 p = corner(ring, first + i);
        ear = bend(ring, a, b, p) <= 0 || bend(ring, b, c, p) <= 0 || bend(ring, c, a, p) < 0;
    }
    return ear;
}

void polygon_triangulate(const float *positions, const uint32_t *vertices, size_t count,
                         uint32_t *triangles) {
    Ring ring; // not zeroed: most polygons use three of its places
    ring.positions = positions;
    ring.vertices = vertices;
    ring.count = count;
    ring.normal = (Vec3){0};
    for (uint32_t i = 0; i < count; i++) {
        ring.places[i] = i;
    }
    for (size_t i = 1; count > 3 && i + 1 < count; i++) {
        Vec3 start = corner(&ring, 0);
        ring.normal = vec3_add(ring.normal, vec3_cross(vec3_sub(corner(&ring, i), start),
                                                       vec3_sub(corner(&ring, i + 1), start)));
    }
    for (size_t first = 0; ring.count >= 3; triangles += 3) {
        // A polygon that crosses itself may have no ear, and then any corner will do.
        for (size_t tries = 0; ring.count > 3 && tries < ring.count && !is_ear(&ring, first);
             tries++) {
            first++;
        }
        for (size_t c = 0; c < 3; c++) {
            triangles[c] = ring.places[(first + c) % ring.count];
        }
        size_t tip = (first + 1) % ring.count--;
        memmove(ring.places + tip, ring.places + tip + 1, (ring.count - tip) * sizeof(uint32_t));
        first = tip ? tip - 1 : ring.count - 1;
    }
}
