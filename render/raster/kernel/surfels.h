// Places on a surface of one material, and what its textures hold there.
#pragma once

#include "raster/kernel/record.h"
#include "raster/kernel/texture.h"

enum { RED = 1, GREEN = 2, BLUE = 4, ALPHA = 8, RGB = RED | GREEN | BLUE };

// One in each lane.
typedef struct Surfels {
    const RasterMaterial *material;
    const LaneRecords *records;
    Floats x, y;
    Floats uv_block[RECORD_BLOCK];
    Floats per_weight;
    int uv_set; // that `coordinates` is of, or −1
    Coordinates coordinates;
} Surfels;

INLINE void load(const Surfels *at, RecordBlock block, Floats numbers[RECORD_BLOCK]) {
    load_block(at->records, block_start(at->material->blocks, block), RECORD_BLOCK, numbers);
}

// Every lane's record is of this material, and has BLOCK_UVS. `x` and `y` are pixels from the
// tile's corner.
void KERNEL(surfels_begin)(Surfels *at, const RasterMaterial *material, const LaneRecords *records,
                           Floats x, Floats y);

void KERNEL(find_coordinates)(Surfels *at, int uv_set);

// A direction in the world, from its parts along the right, the top and the normal of a slot's
// texture. The material has BLOCK_TANGENTS.
Vectors KERNEL(from_tangent_space)(const Surfels *at, TextureSlot slot, Vectors normal,
                                   Vectors local);

// `normal` as the slot's normal map turns it, if there is one.
Vectors KERNEL(mapped_normal)(Surfels *at, TextureSlot slot, double scale, Vectors normal);

// An empty slot is white.
INLINE void look_up(Surfels *at, TextureSlot slot, unsigned channels, Floats rgba[4]) {
    const Texture *texture = at->material->textures[slot];
    if (!texture) {
        rgba[0] = rgba[1] = rgba[2] = rgba[3] = floats(1);
        return;
    }
    const TextureUse *use = &at->material->source->maps->slots[slot];
    if (use->uv_set != at->uv_set) {
        KERNEL(find_coordinates)(at, use->uv_set);
    }
    KERNEL(filter_texture)(texture, use, &at->coordinates, channels, rgba);
}

// Folds a direction onto an octahedron: Cigolle and others, "A Survey of Efficient Representations
// for Independent Unit Vectors", 2014.
INLINE Ints pack_normal(Vectors normal) {
    Floats scale = (float)INT16_MAX / vectors_taxicab_length(normal);
    Floats x = normal.x * scale, z = normal.z * scale;
    Mask below = less(normal.y, floats(0));
    Floats folded_x = (Floats)((Ints)((float)INT16_MAX - absolute(z)) | ((Ints)x & INT32_MIN));
    Floats folded_z = (Floats)((Ints)((float)INT16_MAX - absolute(x)) | ((Ints)z & INT32_MIN));
    return (Ints)(((Words)rounded(choose(below, folded_x, x)) & 0xffff) |
                  (Words)rounded(choose(below, folded_z, z)) << 16);
}
