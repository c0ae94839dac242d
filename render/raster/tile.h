// One thread's work on one square of the picture, which stays in that core's cache: which triangle
// each sample sees, and the fragments that follow from that.
#pragma once

#include <stdalign.h>

#include "raster/draw_list.h"

enum {
    TILE_PIXELS = TILE_SIZE * TILE_SIZE,
    FRAGMENT_GROUP = GBUFFER_GROUP, // lists of fragments are padded to a multiple of this
    RECORD_BLOCK = 16
};

// What sixteen boxes may cover of a rectangle: pixels from its corner, and stored depths.
typedef struct BoxCovers {
    alignas(64) int32_t left[CHUNK_CLUSTERS], top[CHUNK_CLUSTERS];
    int32_t right[CHUNK_CLUSTERS], bottom[CHUNK_CLUSTERS];
    float nearest[CHUNK_CLUSTERS], farthest[CHUNK_CLUSTERS];
    unsigned visible; // a bit for each box that covers anything
} BoxCovers;

// A cluster of one draw that shows in the tile. A triangle's id is CLUSTER_SIZE times its cluster's
// place in the tile's list, plus its own in the cluster. The background's is 0.
typedef struct TileCluster {
    const RasterDraw *draw;
    const Cluster *cluster;
    Rectangle cover;
    float nearest, farthest;
    uint16_t present, seen; // bits for its triangles, and for those that have won a sample
} TileCluster;

// A fragment is the samples of one pixel that see one surface. Its place holds that pixel and a bit
// for each sample, as interface.h lays it out.
typedef struct Fragments {
    uint32_t *ids, *places;
    float *depths; // stored, and the mean of its samples'
    size_t count;
} Fragments;

// The lists that a tile's fragments are sorted into.
typedef enum FragmentKind {
    WHOLE_SURFACE, // has all the samples of its pixel
    PARTIAL_SURFACE,
    WHOLE_SKY,
    PARTIAL_SKY,
    FRAGMENT_KINDS
} FragmentKind;

// What is kept of each fragment until the picture is finished.
typedef struct FragmentHeader {
    uint32_t place; // a translucent fragment has its alpha in place of its pixel
    uint32_t
        next; // 1 + the index of the next translucent fragment of its pixel, from the front; or 0
} FragmentHeader;

// Where interpolated fragments go. `texels` is laid out as interface.h says.
typedef struct GBufferSpan {
    FragmentHeader *headers;
    uint32_t *texels;
} GBufferSpan;

// Where the data channels go: the picture's first pixel in each.
typedef struct AovPlanes {
    float *depths;       // view depths
    uint32_t *normals;   // folded onto an octahedron, in two halves
    uint32_t *instances; // 1 + the index in the world, or 0
} AovPlanes;

typedef struct Tile {
    // By row, then by pixel, then by sample.
    alignas(64) float depths[4 * TILE_PIXELS];
    uint32_t ids[4 * TILE_PIXELS];
    // While peeling: the opaque surfaces, and the layer before. No later one lies behind −infinity.
    float opaque_depths[4 * TILE_PIXELS], peeled_depths[4 * TILE_PIXELS];
    uint32_t peeled_ids[4 * TILE_PIXELS];

    const DrawList *list;
    Rectangle pixels; // in the picture
    TileCluster *clusters;
    uint32_t *surfaces;      // by id: equal for the triangles of one smooth surface
    uint32_t *record_starts; // by id; 0 until the triangle has a record
    size_t cluster_count, cluster_capacity, first_translucent;
    float *records;
    size_t record_size, record_capacity;
    Fragments opaque[FRAGMENT_KINDS], layer[FRAGMENT_KINDS];
} Tile;

// The vector code, for one width.
typedef struct RasterKernel {
    int lanes;
    void (*cover_boxes)(const DrawList *list, const RasterDraw *draw, const Boxes *boxes, int count,
                        Rectangle within, BoxCovers *covers);
    // Fills `depths` and `ids` with the opaque surfaces.
    void (*draw_opaque)(Tile *tile);
    // Call it once the opaque surfaces are sorted. False if nothing translucent shows.
    bool (*begin_peeling)(Tile *tile);
    // Fills `depths` and `ids` with the nearest layer behind the peeled one. False if it is empty.
    bool (*draw_layer)(Tile *tile);
    // Sorts the samples into fragments, and pads each list with copies of its last.
    void (*sort_samples)(const Tile *tile, Fragments lists[FRAGMENT_KINDS]);
    // Gives the material at each fragment of a padded list. `alphas` may be NULL.
    void (*interpolate)(Tile *tile, const Fragments *fragments, GBufferSpan span, float *alphas);
    void (*interpolate_aovs)(Tile *tile, const Fragments *fragments, const AovPlanes *planes);
} RasterKernel;

// The widest that this processor runs, unless another has been chosen.
const RasterKernel *kernel_in_use(void);

// For tests. False if this processor cannot run that width.
bool kernel_choose(int lanes);

// Released with tile_destroy. One thread at a time.
Tile *tile_create(void);
void tile_destroy(Tile *tile);

// Turns to a tile of the picture, counted by rows, and draws its opaque surfaces.
void tile_draw(Tile *tile, const DrawList *list, size_t index);

// Draws every tile of the picture on all threads, and calls `finish` with each.
void tiles_draw(const DrawList *list, void (*finish)(void *context, Tile *tile), void *context);

// For the kernels. Each makes room for more.
void tile_reserve_cluster(Tile *tile);
void tile_reserve_records(Tile *tile, size_t numbers);

static inline size_t padded_count(const Fragments *fragments) {
    return roundup(fragments->count, FRAGMENT_GROUP);
}

// The index in its tile of a fragment's pixel.
static inline size_t tile_pixel(uint32_t place) {
    return (place >> PLACE_Y_SHIFT) % TILE_SIZE * TILE_SIZE + (place >> PLACE_X_SHIFT) % TILE_SIZE;
}

static inline int tile_width(const Tile *tile) {
    return tile->pixels.right - tile->pixels.left;
}

static inline int tile_height(const Tile *tile) {
    return tile->pixels.bottom - tile->pixels.top;
}

// The index in the picture of a fragment's pixel.
static inline size_t picture_pixel(uint32_t place, size_t width) {
    return (place >> PLACE_Y_SHIFT) * width + (place >> PLACE_X_SHIFT & PLACE_X_MASK);
}

// Where a fragment's texel starts in a G-buffer with so many for each.
static inline size_t gbuffer_word(size_t fragment, size_t texel, size_t texels) {
    return 4 *
           ((fragment / GBUFFER_GROUP * texels + texel) * GBUFFER_GROUP + fragment % GBUFFER_GROUP);
}
