#include "raster/tile.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/parallel.h"

extern const RasterKernel kernel_x4, kernel_x8, kernel_x16;

static const RasterKernel *chosen_kernel;

static const RasterKernel *kernel_of(int lanes) {
#ifdef __x86_64__
    if (lanes == 16 && __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512bw")) {
        return &kernel_x16;
    }
    if (lanes == 8 && __builtin_cpu_supports("avx2")) {
        return &kernel_x8;
    }
#endif
    return lanes == 4 ? &kernel_x4 : NULL;
}

const RasterKernel *kernel_in_use(void) {
    const RasterKernel *kernel = chosen_kernel;
    for (int lanes = 16; !kernel; lanes /= 2) {
        kernel = kernel_of(lanes);
    }
    return kernel;
}

bool kernel_choose(int lanes) {
    chosen_kernel = kernel_of(lanes);
    return chosen_kernel;
}

static void create_lists(Fragments lists[FRAGMENT_KINDS]) {
    for (FragmentKind kind = 0; kind < FRAGMENT_KINDS; kind++) {
        size_t room = (kind == PARTIAL_SURFACE ? 4 : 1) * TILE_PIXELS + FRAGMENT_GROUP;
        lists[kind] = (Fragments){.ids = memory_resize(NULL, room, sizeof(uint32_t)),
                                  .places = memory_resize(NULL, room, sizeof(uint32_t)),
                                  .depths = memory_resize(NULL, room, sizeof(float))};
    }
}

static void destroy_lists(Fragments lists[FRAGMENT_KINDS]) {
    for (FragmentKind kind = 0; kind < FRAGMENT_KINDS; kind++) {
        free(lists[kind].ids);
        free(lists[kind].places);
        free(lists[kind].depths);
    }
}

Tile *tile_create(void) {
    Tile *tile = memory_require(aligned_alloc(alignof(Tile), sizeof *tile));
    memset((char *)tile + offsetof(Tile, list), 0, sizeof *tile - offsetof(Tile, list));
    create_lists(tile->opaque);
    create_lists(tile->layer);
    tile_reserve_cluster(tile);
    tile->surfaces[0] = 0;
    return tile;
}

void tile_destroy(Tile *tile) {
    destroy_lists(tile->opaque);
    destroy_lists(tile->layer);
    free(tile->clusters);
    free(tile->surfaces);
    free(tile->record_starts);
    free(tile->records);
    free(tile);
}

void tile_reserve_cluster(Tile *tile) {
    if (tile->cluster_count < tile->cluster_capacity) {
        return;
    }
    size_t room = tile->cluster_capacity = 2 * tile->cluster_count + 256;
    tile->clusters = memory_resize(tile->clusters, room, sizeof *tile->clusters);
    tile->surfaces = memory_resize(tile->surfaces, room * CLUSTER_SIZE, sizeof(uint32_t));
    tile->record_starts = memory_resize(tile->record_starts, room * CLUSTER_SIZE, sizeof(uint32_t));
}

void tile_reserve_records(Tile *tile, size_t numbers) {
    if (tile->record_size + numbers <= tile->record_capacity) {
        return;
    }
    tile->record_capacity = 2 * (tile->record_size + numbers) / RECORD_BLOCK * RECORD_BLOCK;
    float *records = memory_require(aligned_alloc(64, tile->record_capacity * sizeof *records));
    if (tile->records) {
        memcpy(records, tile->records, tile->record_size * sizeof *records);
    }
    free(tile->records);
    tile->records = records;
}

void tile_draw(Tile *tile, const DrawList *list, size_t index) {
    int left = (int)index % tile_columns(list) * TILE_SIZE;
    int top = (int)index / tile_columns(list) * TILE_SIZE;
    tile->list = list;
    tile->pixels = (Rectangle){left, top, MIN(left + TILE_SIZE, list->view.width),
                               MIN(top + TILE_SIZE, list->view.height)};
    tile->cluster_count = 1;                                // the background's
    tile->record_size = (size_t)BLOCK_KINDS * RECORD_BLOCK; // a spare one
    kernel_in_use()->draw_opaque(tile);
}

typedef struct TileLoop {
    const DrawList *list;
    void (*finish)(void *context, Tile *tile);
    void *context;
    atomic_size_t next;
} TileLoop;

static void take_tiles(void *context, size_t thread) {
    (void)thread;
    TileLoop *loop = context;
    Tile *tile = tile_create();
    for (size_t index = loop->next++; index < tile_count(loop->list); index = loop->next++) {
        tile_draw(tile, loop->list, index);
        loop->finish(loop->context, tile);
    }
    tile_destroy(tile);
}

void tiles_draw(const DrawList *list, void (*finish)(void *context, Tile *tile), void *context) {
    TileLoop loop = {list, finish, context, 0};
    parallel_for(MIN(parallel_threads(), tile_count(list)), take_tiles, &loop);
}
