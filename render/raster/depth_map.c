#include "raster/depth_map.h"

#include "raster/tile.h"

static void copy_depths(void *context, Tile *tile) {
    const View *view = &tile->list->view;
    double span = view->far - view->near;
    float scale = (float)(view->orthographic ? 1 / span : view->near);
    float far = tile->list->far, offset = view->orthographic ? far : 0;
    for (int y = 0; y < tile_height(tile); y++) {
        const float *from = tile->depths + (size_t)y * TILE_SIZE;
        float *to = (float *)context + (size_t)(tile->pixels.top + y) * (size_t)view->width +
                    tile->pixels.left;
        for (int x = 0, width = tile_width(tile); x < width; x++) {
            float depth = (from[x] - offset) * scale;
            to[x] = from[x] <= far ? 0 : depth < 1 ? depth : 1;
        }
    }
}

bool depth_map_draw(const DrawSources *sources, const View *view, const DrawOptions *options,
                    float *depths, Error *error) {
    Arena arena = {0};
    const DrawList *list = draw_list_create(sources, view, options, &arena, error);
    if (list) {
        tiles_draw(list, copy_depths, depths);
    }
    arena_free(&arena);
    return list;
}

void depth_map_dilate(float *depths, size_t size) {
    for (float *row = depths; row < depths + size * size; row += size) {
        const float *below = row + size < depths + size * size ? row + size : row;
        for (size_t x = 0; x < size; x++) {
            row[x] = MAX(row[x], below[x]);
        }
        for (size_t x = 0; x + 1 < size; x++) {
            row[x] = MAX(row[x], row[x + 1]);
        }
    }
}
