// Point cloud files: raw float32 as in KITTI and nuScenes, NPY, NPZ, PCD and PLY.
#pragma once

#include "base/arena.h"
#include "base/bytes.h"
#include "base/error.h"
#include "base/limits.h"
#include "base/vector.h"
#include "model/number.h"

// A view of the file's bytes, or of numbers in the arena that it was read with.
typedef struct Cloud {
    const uint8_t *first[3]; // the first point's x, y and z
    size_t count, stride;    // points, and bytes from one to the next
    NumberType type;
} Cloud;

// The format is known by content. `columns` is for a raw file, and 0 to work it out. Thread-safe.
bool cloud_read(Bytes file, size_t columns, const Limits *limits, Arena *arena, Cloud *cloud,
                Error *error);

// The Point Cloud Library's format, for cloud_read.
bool cloud_read_pcd(Bytes file, const Limits *limits, Arena *arena, Cloud *cloud, Error *error);

// A cloud whose points lie one after another, with x, y and z `step` bytes apart.
static inline Cloud cloud_at(const void *data, size_t count, size_t stride, size_t step,
                             NumberType type) {
    const uint8_t *x = data;
    return (Cloud){{x, x + step, x + 2 * step}, count, stride, type};
}

// May not be finite.
static inline Vec3 cloud_point(const Cloud *cloud, size_t index) {
    size_t offset = index * cloud->stride;
    return (Vec3){number_load(cloud->type, cloud->first[0] + offset),
                  number_load(cloud->type, cloud->first[1] + offset),
                  number_load(cloud->type, cloud->first[2] + offset)};
}
