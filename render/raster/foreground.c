#include "raster/foreground.h"

#include <stdlib.h>

#include "base/parallel.h"
#include "image/pyramid.h"

enum { CELL = 8, TILE_CELLS = TILE_SIZE / CELL }; // a cell lies within one tile
enum { DEPTH, HEIGHT };                           // a cell's channels

Foreground foreground_create(const View *view, Arena *arena) {
    int columns = howmany(view->width, CELL), rows = howmany(view->height, CELL);
    return (Foreground){view_data(view),
                        view->orthographic,
                        image_create(view->width, view->height, 1, SAMPLE_F32, arena),
                        image_create(view->width, view->height, 1, SAMPLE_U8, arena),
                        image_create(columns, rows, 4, SAMPLE_F32, arena),
                        image_create(columns, rows, 1, SAMPLE_U8, arena)};
}

// Above the camera.
static float height_at(const Foreground *foreground, int x, int y, float depth) {
    const ViewData *view = &foreground->view;
    float spread =
        view->corner.y + ((float)x + 0.5F) * view->across.y + ((float)y + 0.5F) * view->down.y;
    return foreground->orthographic ? spread + depth * view->forward.y : spread * depth;
}

// These read the G-buffer, as interface.h lays it out.

static const uint32_t *texel_of(const Batch *batch, size_t fragment, size_t texel) {
    return batch->span.texels + gbuffer_word(fragment, texel, LOBED_TEXELS);
}

static float depth_of(const Batch *batch, size_t fragment) {
    float depth = 0;
    memcpy(&depth, texel_of(batch, fragment, 0) + 1, sizeof depth);
    return depth;
}

// Within about 30°. The normal's x and z are folded onto an octahedron.
static bool is_level(const Batch *batch, size_t fragment) {
    uint32_t normal = texel_of(batch, fragment, 0)[2];
    return abs((int16_t)normal) + abs((int16_t)(normal >> 16)) < INT16_MAX * 2 / 5;
}

typedef enum LayerKind { BLENDED, THIN_GLASS, REFRACTING_GLASS } LayerKind;

static LayerKind kind_of(const Batch *batch, size_t fragment) {
    const uint32_t *lobes = texel_of(batch, fragment, EXTENDED_TEXELS);
    bool transmits = lobes[2] >> 16, is_thick = lobes[3],
         is_rough = texel_of(batch, fragment, 2)[3];
    return !transmits ? BLENDED : is_thick || is_rough ? REFRACTING_GLASS : THIN_GLASS;
}

typedef struct Adding {
    Foreground *foreground;
    const Batch *batch;
} Adding;

typedef struct TileDepths {
    float nearest[TILE_PIXELS];
    bool is_level[TILE_PIXELS];
    float glass[TILE_CELLS][TILE_CELLS], counts[TILE_CELLS][TILE_CELLS]; // sums
} TileDepths;

static void note_surface(TileDepths *tile, size_t pixel, const Batch *batch, size_t fragment) {
    if (depth_of(batch, fragment) < tile->nearest[pixel]) {
        tile->nearest[pixel] = depth_of(batch, fragment);
        tile->is_level[pixel] = is_level(batch, fragment);
    }
}

// Gives the samples that reach the opaque surface without being refracted.
static uint32_t note_layers(TileDepths *tile, const Batch *batch, FragmentHeader opaque) {
    const FragmentHeader *headers = batch->span.headers;
    size_t pixel = tile_pixel(opaque.place);
    uint32_t open = opaque.place & ALL_SAMPLES;
    for (uint32_t next = opaque.next; next && open;
         next = headers[next - 1].next & ~HEADER_IS_LAYER) {
        uint32_t samples = headers[next - 1].place & open;
        LayerKind kind = kind_of(batch, next - 1);
        if (samples && kind == BLENDED) {
            note_surface(tile, pixel, batch, next - 1);
        } else if (samples && kind == REFRACTING_GLASS) {
            size_t row = pixel / TILE_SIZE / CELL, column = pixel % TILE_SIZE / CELL;
            tile->glass[row][column] += depth_of(batch, next - 1);
            tile->counts[row][column]++;
            open &= ~samples;
        }
    }
    return open;
}

// `place` is that of any of its fragments.
static void store_tile(Foreground *foreground, const TileDepths *tile, uint32_t place) {
    int left = (int)(place >> PLACE_X_SHIFT & PLACE_X_MASK) / TILE_SIZE * TILE_SIZE,
        top = (int)(place >> PLACE_Y_SHIFT) / TILE_SIZE * TILE_SIZE;
    size_t width = (size_t)MIN(TILE_SIZE, foreground->depths.width - left),
           height = (size_t)MIN(TILE_SIZE, foreground->depths.height - top);
    for (size_t y = 0; y < height; y++) {
        memcpy((float *)image_row(&foreground->depths, top + y) + left,
               tile->nearest + y * TILE_SIZE, width * sizeof(float));
        memcpy((bool *)image_row(&foreground->is_level, top + y) + left,
               tile->is_level + y * TILE_SIZE, width);
    }
    for (size_t y = 0; y * CELL < height; y++) {
        Rgba *glass = (Rgba *)image_row(&foreground->glass, top / CELL + y) + left / CELL;
        bool *has_glass = (bool *)image_row(&foreground->has_glass, top / CELL + y) + left / CELL;
        for (size_t x = 0; x * CELL < width; x++) {
            float depth = tile->glass[y][x] / MAX(tile->counts[y][x], 1);
            glass[x] = (Rgba){depth, height_at(foreground, left + (int)x * CELL + CELL / 2,
                                               top + (int)y * CELL + CELL / 2, depth)};
            has_glass[x] = tile->counts[y][x] > 0;
        }
    }
}

static void add_tile(void *context, size_t index) {
    const Adding *adding = context;
    const Batch *batch = adding->batch;
    const TileRuns *runs = &batch->tiles[index];
    TileDepths tile = {0};
    for (size_t i = 0; i < TILE_PIXELS; i++) {
        tile.nearest[i] = INFINITY;
    }
    FragmentHeader header = {0};
    for (FragmentKind kind = 0; kind < FRAGMENT_KINDS; kind++) {
        for (size_t i = runs->starts[kind]; i < runs->starts[kind] + runs->counts[kind]; i++) {
            header = batch->span.headers[i];
            if ((!header.next || note_layers(&tile, batch, header)) && kind < WHOLE_SKY) {
                note_surface(&tile, tile_pixel(header.place), batch, i);
            }
        }
    }
    store_tile(adding->foreground, &tile, header.place);
}

void foreground_add(Foreground *foreground, const Batch *batch) {
    parallel_for(batch->tile_count, add_tile, &(Adding){foreground, batch});
}

typedef struct Masking {
    const Foreground *foreground;
    Image mask;
} Masking;

static void mask_row(void *context, size_t y) {
    const Masking *masking = context;
    const Foreground foreground = *masking->foreground;
    const Rgba *cells = image_row(&foreground.glass, y / CELL);
    const float *depths = image_row(&foreground.depths, y);
    const bool *level = image_row(&foreground.is_level, y);
    uint8_t *out = image_row(&masking->mask, y);
    for (int x = 0; x < foreground.depths.width; x++) {
        Rgba glass = cells[x / CELL];
        out[x] = depths[x] >= glass[DEPTH] ||
                 (level[x] && height_at(&foreground, x, (int)y, depths[x]) < glass[HEIGHT]);
    }
}

Image foreground_mask(const Foreground *foreground, Arena *arena) {
    Arena scratch = {0};
    pyramid_fill(&foreground->glass, &foreground->has_glass, &scratch);
    arena_free(&scratch);
    Masking masking = {foreground, image_create(foreground->depths.width, foreground->depths.height,
                                                1, SAMPLE_U8, arena)};
    parallel_for((size_t)masking.mask.height, mask_row, &masking);
    return masking.mask;
}
