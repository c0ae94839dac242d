#include "raster/aovs.h"

static void write_tile(void *context, Tile *tile) {
    const AovPlanes *planes = context;
    const RasterKernel *kernel = kernel_in_use();
    kernel->sort_samples(tile, tile->opaque);
    kernel->interpolate_aovs(tile, &tile->opaque[WHOLE_SURFACE], planes);
    const Fragments *sky = &tile->opaque[WHOLE_SKY];
    for (size_t i = 0; i < sky->count; i++) {
        size_t pixel = picture_pixel(sky->places[i], (size_t)tile->list->view.width);
        planes->depths[pixel] = INFINITY;
        planes->normals[pixel] = planes->instances[pixel] = 0;
    }
}

AovPlanes aovs_draw(const DrawList *list, Arena *arena) {
    size_t area = (size_t)list->view.width * (size_t)list->view.height;
    AovPlanes planes = {arena_alloc_raw(arena, area, sizeof(float)),
                        arena_alloc_raw(arena, area, sizeof(uint32_t)),
                        arena_alloc_raw(arena, area, sizeof(uint32_t))};
    tiles_draw(list, write_tile, &planes);
    return planes;
}

Vec3 aov_normal(uint32_t packed) {
    double x = (int16_t)packed, z = (int16_t)(packed >> 16), y = INT16_MAX - fabs(x) - fabs(z);
    double folded = greater(-y, 0);
    return vec3_unit((Vec3){x - copysign(folded, x), y, z - copysign(folded, z)});
}
