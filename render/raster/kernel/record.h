// What is worked out once for each triangle that shows in a tile. An attribute is three numbers: a
// Plane of its value times the perspective weight. Whole numbers keep their bits.
#pragma once

#include "raster/kernel/kernel.h"

enum { PLANE = 3 };

typedef int32_t AnyInt __attribute__((may_alias));

// BLOCK_BASIC
enum {
    RECORD_NORMAL = 0, // x, y and z in the world, on the side that is seen
    RECORD_COLOR = 3 * PLANE,
    RECORD_INSTANCE = RECORD_COLOR, // for the data channels, in its place: 1 + its index
    RECORD_ALPHA = RECORD_COLOR + 3,
    RECORD_ORM,     // the word of roughness, metalness and flags that the G-buffer takes
    RECORD_REACH,   // how far past its edges its planes can be trusted; negative on a back face
    RECORD_MATERIAL // 1 + its index, if it has further blocks
};

// BLOCK_UVS. BLOCK_FURTHER_UVS has the third and fourth sets in the same places. The scale is the
// instance's along its shortest axis.
enum { RECORD_WEIGHT = 0, RECORD_UVS = PLANE, RECORD_SCALE = 5 * PLANE };

// BLOCK_TANGENTS: those of the mesh and their handedness, or else the gradients of u and v.
enum {
    RECORD_TANGENT = 0,
    RECORD_HANDEDNESS = 3 * PLANE,
    RECORD_U_GRADIENT = 0,
    RECORD_V_GRADIENT = 3
};

// BLOCK_COLORS has red, green, blue and alpha from the start.

// Where a block starts in a record of these blocks.
INLINE size_t block_start(unsigned blocks, RecordBlock block) {
    return (size_t)__builtin_popcount(blocks & ((1U << block) - 1)) * RECORD_BLOCK;
}

INLINE Floats plane_at(const Floats plane[PLANE], Floats x, Floats y) {
    return plane[0] * x + plane[1] * y + plane[2];
}

INLINE Vectors planes_at(const Floats planes[3 * PLANE], Floats x, Floats y) {
    return (Vectors){plane_at(planes, x, y), plane_at(planes + PLANE, x, y),
                     plane_at(planes + 2 * PLANE, x, y)};
}

// A number from 0 to 1, in so many bits.
INLINE Ints unit_bits(Floats value, int bits) {
    return rounded(clamped(value, 0, 1) * (float)((1 << bits) - 1));
}

INLINE Ints pack_orm(Floats roughness, Floats metallic, Floats occlusion,
                     const DrawMaterial *material) {
    uint32_t flags = (material->unlit ? ORM_UNLIT : 0) | (material->clear_of_fog ? ORM_CLEAR : 0);
    return (
        Ints)((Words)(unit_bits(roughness, ROUGHNESS_BITS) |
                      unit_bits(metallic, METALLIC_BITS) << ROUGHNESS_BITS |
                      unit_bits(occlusion, OCCLUSION_BITS) << (ROUGHNESS_BITS + METALLIC_BITS)) |
              flags);
}

// The records of one fragment in each lane.
typedef struct LaneRecords {
    const float *first; // the tile's
    uint32_t starts[LANES];
    bool all_same;
} LaneRecords;

// Loads the first `count` numbers of a block, `offset` numbers into each record.
INLINE void load_block(const LaneRecords *records, size_t offset, int count,
                       Floats numbers[RECORD_BLOCK]) {
    const float *first = records->first + offset;
    if (records->all_same) {
#pragma GCC unroll 16
        for (int i = 0; i < count; i++) {
            numbers[i] = (Floats)ints(((const AnyInt *)first + records->starts[0])[i]);
        }
        return;
    }
    load_rows(first, records->starts, count, numbers);
}
