#include "raster/gbuffer.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "raster/layers.h"

// One thread's. A tile that does not fit in a batch waits here for the next.
typedef struct TileWorker {
    Tile *tile;
    Layers layers;
    bool waiting;
} TileWorker;

static const FragmentHeader BLANK = {ALL_SAMPLES, 0}; // the first pixel

struct GBufferWriter {
    const DrawList *list;
    TileWorker *workers;
    size_t worker_count;
    uint32_t *order;          // of the tiles: first those that nothing translucent touches
    size_t opaque_count, end; // places in that order; the second is where this batch must stop
    atomic_size_t next_tile;
    atomic_bool too_deep;
    pthread_mutex_t lock; // for the batch's counts
    Batch *batch;
    TileRuns *runs;
};

static void order_tiles(GBufferWriter *writer) {
    const DrawList *list = writer->list;
    size_t count = tile_count(list), columns = (size_t)tile_columns(list), last = count;
    bool *touched = memory_zeroed(count, sizeof *touched);
    for (size_t i = 0; i < list->translucent.count; i++) {
        uint32_t tiles = list->translucent.tiles[i];
        size_t left = tiles & 255, right = tiles >> 16 & 255;
        for (size_t row = tiles >> 8 & 255; row <= tiles >> 24; row++) {
            memset(touched + row * columns + left, true, right - left + 1);
        }
    }
    writer->order = memory_resize(NULL, count, sizeof *writer->order);
    for (uint32_t index = 0; index < count; index++) {
        writer->order[touched[index] ? --last : writer->opaque_count++] = index;
    }
    writer->end = writer->opaque_count;
    free(touched);
}

GBufferWriter *gbuffer_begin(const DrawList *list) {
    GBufferWriter *writer = memory_zeroed(1, sizeof *writer);
    writer->list = list;
    writer->worker_count = MIN(parallel_threads(), tile_count(list));
    writer->workers = memory_zeroed(writer->worker_count, sizeof *writer->workers);
    writer->runs = memory_resize(NULL, tile_count(list), sizeof *writer->runs);
    for (size_t i = 0; i < writer->worker_count; i++) {
        writer->workers[i].tile = tile_create();
    }
    order_tiles(writer);
    pthread_mutex_init(&writer->lock, NULL);
    return writer;
}

void gbuffer_end(GBufferWriter *writer) {
    for (size_t i = 0; i < writer->worker_count; i++) {
        tile_destroy(writer->workers[i].tile);
        layers_free(&writer->workers[i].layers);
    }
    pthread_mutex_destroy(&writer->lock);
    free(writer->workers);
    free(writer->runs);
    free(writer->order);
    free(writer);
}

static size_t surfaces_of(const TileWorker *worker) {
    const Fragments *lists = worker->tile->opaque;
    return padded_count(&lists[WHOLE_SURFACE]) + padded_count(&lists[PARTIAL_SURFACE]) +
           worker->layers.count;
}

static size_t sky_of(const TileWorker *worker) {
    return worker->tile->opaque[WHOLE_SKY].count + worker->tile->opaque[PARTIAL_SKY].count;
}

static size_t room_for(size_t surfaces, size_t sky) {
    return roundup(surfaces, BATCH_BLOCK) + roundup(sky, BATCH_BLOCK);
}

size_t gbuffer_needs(const GBufferWriter *writer) {
    size_t needed = writer->next_tile < tile_count(writer->list) ? 2 * BATCH_BLOCK : 0;
    for (size_t i = 0; i < writer->worker_count; i++) {
        const TileWorker *worker = &writer->workers[i];
        needed =
            MAX(needed, worker->waiting ? room_for(surfaces_of(worker), sky_of(worker) + 1) : 0);
    }
    return needed;
}

// NULL if the batch is too full. The tile's layers follow its partial surfaces.
static const TileRuns *reserve(GBufferWriter *writer, const TileWorker *worker) {
    const Fragments *lists = worker->tile->opaque;
    Batch *batch = writer->batch;
    TileRuns *runs = NULL;
    pthread_mutex_lock(&writer->lock);
    size_t surfaces = batch->surface_count + surfaces_of(worker),
           sky = batch->sky_count + sky_of(worker);
    if (room_for(surfaces, sky) <= batch->capacity) {
        runs = &writer->runs[batch->tile_count++];
        size_t starts[] = {[WHOLE_SURFACE] = batch->surface_count,
                           [PARTIAL_SURFACE] =
                               batch->surface_count + padded_count(&lists[WHOLE_SURFACE]),
                           [WHOLE_SKY] = batch->capacity - sky,
                           [PARTIAL_SKY] = batch->capacity - sky + lists[WHOLE_SKY].count};
        for (FragmentKind kind = 0; kind < FRAGMENT_KINDS; kind++) {
            runs->starts[kind] = (uint32_t)starts[kind];
            runs->counts[kind] = (uint32_t)lists[kind].count;
        }
        batch->surface_count = surfaces;
        batch->sky_count = sky;
    }
    pthread_mutex_unlock(&writer->lock);
    return runs;
}

static GBufferSpan span_from(const GBufferWriter *writer, size_t first) {
    GBufferSpan whole = writer->batch->span;
    return (GBufferSpan){whole.headers + first,
                         whole.texels +
                             gbuffer_word(first, 0, (size_t)writer->list->fragment_texels)};
}

static void write_layers(const GBufferWriter *writer, const TileWorker *worker,
                         const TileRuns *runs) {
    const Layers *layers = &worker->layers;
    uint32_t start =
        runs->starts[PARTIAL_SURFACE] + roundup(runs->counts[PARTIAL_SURFACE], FRAGMENT_GROUP);
    GBufferSpan span = span_from(writer, start);
    memcpy(span.texels, layers->span.texels,
           gbuffer_word(layers->count, 0, (size_t)writer->list->fragment_texels) *
               sizeof(uint32_t));
    for (size_t i = 0; i < layers->count; i++) {
        FragmentHeader header = layers->span.headers[i];
        // A layer is never finished by itself, so the shader must not follow its chain from it.
        span.headers[i] = (FragmentHeader){header.place, (header.next ? header.next + start : 0) |
                                                             HEADER_IS_LAYER};
    }
    for (FragmentKind kind = 0; kind < FRAGMENT_KINDS; kind++) {
        FragmentHeader *headers = writer->batch->span.headers + runs->starts[kind];
        const uint32_t *places = worker->tile->opaque[kind].places;
        for (size_t i = 0; i < runs->counts[kind]; i++) {
            uint32_t first = layers->firsts[tile_pixel(places[i])];
            headers[i].next = first ? first + start : 0;
        }
    }
}

static void write_tile(const GBufferWriter *writer, const TileWorker *worker,
                       const TileRuns *runs) {
    Tile *tile = worker->tile;
    for (FragmentKind kind = WHOLE_SURFACE; kind <= PARTIAL_SURFACE; kind++) {
        kernel_in_use()->interpolate(tile, &tile->opaque[kind],
                                     span_from(writer, runs->starts[kind]), NULL);
    }
    for (FragmentKind kind = WHOLE_SKY; kind <= PARTIAL_SKY; kind++) {
        FragmentHeader *restrict headers = writer->batch->span.headers + runs->starts[kind];
        const uint32_t *places = tile->opaque[kind].places;
        for (size_t i = 0, count = runs->counts[kind]; i < count; i++) {
            headers[i] = (FragmentHeader){places[i], 0};
        }
    }
    if (worker->layers.count) {
        write_layers(writer, worker, runs);
    }
}

static bool draw_next_tile(GBufferWriter *writer, TileWorker *worker) {
    size_t index = writer->next_tile++;
    if (index >= writer->end || writer->too_deep) {
        return false;
    }
    tile_draw(worker->tile, writer->list, writer->order[index]);
    kernel_in_use()->sort_samples(worker->tile, worker->tile->opaque);
    worker->waiting = layers_peel(&worker->layers, worker->tile);
    if (!worker->waiting) {
        writer->too_deep = true;
    }
    return worker->waiting;
}

static void take_tiles(void *context, size_t index) {
    GBufferWriter *writer = context;
    TileWorker *worker = &writer->workers[index];
    while (worker->waiting || draw_next_tile(writer, worker)) {
        const TileRuns *runs = reserve(writer, worker);
        if (!runs) {
            return;
        }
        write_tile(writer, worker, runs);
        worker->waiting = false;
    }
}

// With fragments at the first pixel, since stale ones could send a shader's loops astray.
static void pad_batch(const GBufferWriter *writer, Batch *batch) {
    size_t texels = (size_t)writer->list->fragment_texels;
    for (; batch->surface_count % BATCH_BLOCK; batch->surface_count++) {
        batch->span.headers[batch->surface_count] = BLANK;
        for (size_t texel = 0; texel < texels; texel++) {
            memcpy(batch->span.texels + gbuffer_word(batch->surface_count, texel, texels),
                   (uint32_t[4]){0}, 4 * sizeof(uint32_t));
        }
    }
    while (batch->sky_count % BATCH_BLOCK) {
        batch->span.headers[batch->capacity - ++batch->sky_count] = BLANK;
    }
}

bool gbuffer_fill(GBufferWriter *writer, Batch *batch, Arena *arena, Error *error) {
    bool is_idle = writer->next_tile == writer->end;
    for (size_t i = 0; i < writer->worker_count; i++) {
        is_idle &= !writer->workers[i].waiting;
    }
    writer->end = is_idle ? tile_count(writer->list) : writer->end;
    batch->has_layers = writer->end > writer->opaque_count;
    writer->batch = batch;
    batch->surface_count = batch->tile_count = 0;
    batch->sky_count = 1;
    batch->span.headers[batch->capacity - 1] = BLANK;
    parallel_for(writer->worker_count, take_tiles, writer);
    writer->next_tile = MIN(writer->next_tile, writer->end);
    if (writer->too_deep) {
        error_set(error, ERROR_INVALID,
                  "more than %d translucent surfaces show through each other in part of the "
                  "picture: use fewer, or make them more opaque",
                  MOST_LAYER_FRAGMENTS / TILE_PIXELS);
        error_locate(error, "/objects");
        return false;
    }
    pad_batch(writer, batch);
    batch->tiles = arena_copy(arena, writer->runs, batch->tile_count * sizeof *writer->runs);
    return true;
}
