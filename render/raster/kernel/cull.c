// Finds the clusters that show in a tile. Boxes are tested against the tile, and then against the
// depths that it has so far.
#include <float.h>

#include "raster/kernel/project.h"

// How far row · (p − center) can go either way within the boxes.
INLINE Floats spread_of(Vectors row, Vectors half_size) {
    return absolute(row.x) * half_size.x + absolute(row.y) * half_size.y +
           absolute(row.z) * half_size.z;
}

INLINE Vectors row_vectors(const float row[4]) {
    return (Vectors){floats(row[0]), floats(row[1]), floats(row[2])};
}

typedef struct ClipBoxes {
    Vectors center, half_size;
    Vectors w_row;
    Floats w, least_w;
} ClipBoxes;

// Along one axis of the picture: the pixels that the boxes may cover, from `from` up to `to`.
INLINE void cover_along(const ClipBoxes *boxes, const float row[4], float margin, float from,
                        float to, Ints *low, Ints *high) {
    Floats clip = by_row(row, boxes->center), middle = clip / boxes->w;
    Vectors sheared = vectors_sub(row_vectors(row), vectors_scale(boxes->w_row, middle));
    Floats radius = spread_of(sheared, boxes->half_size) / boxes->least_w * 1.001F + margin;
    Floats start = middle - radius - from, end = middle + radius - from;
    Mask reaches_eye = ~less(floats(0), boxes->least_w);
    if (mask_bits(reaches_eye)) {
        // Such a box has no outline, but may still lie wholly beyond a side.
        Floats first = floats(from - margin), last = floats(to + margin);
        Vectors first_side = vectors_sub(row_vectors(row), vectors_scale(boxes->w_row, first));
        Vectors last_side = vectors_sub(row_vectors(row), vectors_scale(boxes->w_row, last));
        Mask beyond = less(clip + spread_of(first_side, boxes->half_size), first * boxes->w) |
                      less(last * boxes->w, clip - spread_of(last_side, boxes->half_size));
        start = choose(reaches_eye, floats(0), start);
        end = choose(reaches_eye, choose(beyond, floats(-1), floats(to - from)), end);
    }
    *low = to_ints(clamped(start, 0, to - from));
    *high = to_ints(maximum(minimum(end + 1, floats(to - from)), floats(0)));
}

void KERNEL(cover_boxes)(const DrawList *list, const RasterDraw *draw, const Boxes *boxes,
                         int count, Rectangle within, BoxCovers *covers) {
    bool parallel = list->view.orthographic;
    float margin = draw->margin + 0.0625F;
    covers->visible = 0;
    for (int first = 0; first < count; first += LANES) {
        ClipBoxes clip = {.center =
                              from_pivot(draw, (Vectors){load_floats(boxes->center[0] + first),
                                                         load_floats(boxes->center[1] + first),
                                                         load_floats(boxes->center[2] + first)}),
                          .half_size = {load_floats(boxes->half_size[0] + first),
                                        load_floats(boxes->half_size[1] + first),
                                        load_floats(boxes->half_size[2] + first)}};
        Floats depth = by_row(draw->rows[2], clip.center);
        Floats spread = spread_of(row_vectors(draw->rows[2]), clip.half_size) +
                        (absolute(depth) + fabsf(draw->rows[2][3])) * (2 * BACK_FACE_BIAS);
        clip.w_row = vectors_scale(row_vectors(draw->rows[2]), floats(parallel ? 0 : 1));
        clip.w = parallel ? floats(1) : depth;
        clip.least_w = parallel ? floats(1) : depth - spread;
        Floats nearest = parallel ? spread - depth : 1 / maximum(depth - spread, floats(FLT_MIN));
        Floats farthest = parallel ? -spread - depth : 1 / maximum(depth + spread, floats(FLT_MIN));
        Ints left, top, right, bottom;
        cover_along(&clip, draw->rows[0], margin, (float)(within.left - list->middle_x),
                    (float)(within.right - list->middle_x), &left, &right);
        cover_along(&clip, draw->rows[1], margin, (float)(within.top - list->middle_y),
                    (float)(within.bottom - list->middle_y), &top, &bottom);
        store_ints(covers->left + first, left);
        store_ints(covers->top + first, top);
        store_ints(covers->right + first, right);
        store_ints(covers->bottom + first, bottom);
        store_floats(covers->nearest + first, nearest);
        store_floats(covers->farthest + first, farthest);
        covers->visible |=
            mask_bits(ints_less(left, right) & ints_less(top, bottom) &
                      at_most(farthest, floats(list->near)) & at_most(floats(list->far), nearest))
            << first;
    }
    covers->visible &= (1U << count) - 1;
}

// Whether any sample of its rectangle could take a triangle of the cluster. While peeling, one that
// lies wholly before the peeled layer is done with.
INLINE bool may_show(const Tile *tile, TileCluster *cluster, bool peeling) {
    int samples = tile->list->samples;
    int start = cluster->cover.left * samples & -LANES, end = cluster->cover.right * samples;
    Mask open = no_lanes(), behind = no_lanes();
    for (int y = cluster->cover.top; y < cluster->cover.bottom; y++) {
        for (int i = y * TILE_SIZE * samples + start; i < y * TILE_SIZE * samples + end;
             i += LANES) {
            Mask here = at_most(load_floats(tile->depths + i), floats(cluster->nearest));
            if (peeling) {
                Mask unpeeled =
                    at_most(floats(cluster->farthest), load_floats(tile->peeled_depths + i));
                behind |= unpeeled;
                here &= unpeeled;
            }
            open |= here;
        }
        if (mask_bits(open)) {
            return true;
        }
    }
    cluster->present = peeling && !mask_bits(behind) ? 0 : cluster->present;
    return false;
}

// A translucent cluster is only listed, to be drawn once for each layer.
static void visit_chunk(Tile *tile, Chunk chunk, bool translucent) {
    const RasterDraw *draw = &tile->list->draws[chunk.draw];
    const ClusteredMesh *mesh = draw->clusters;
    size_t first = (size_t)chunk.index * CHUNK_CLUSTERS;
    BoxCovers covers;
    KERNEL(cover_boxes)
    (tile->list, draw, &mesh->cluster_boxes[chunk.index],
     (int)MIN(mesh->cluster_count - first, CHUNK_CLUSTERS), tile->pixels, &covers);
    while (covers.visible) {
        int box = next_lane(&covers.visible);
        size_t triangles = MIN(mesh->element_count - (first + box) * CLUSTER_SIZE, CLUSTER_SIZE);
        TileCluster cluster = {
            .draw = draw,
            .cluster = &mesh->clusters[first + box],
            .cover = {covers.left[box], covers.top[box], covers.right[box], covers.bottom[box]},
            .nearest = covers.nearest[box],
            .farthest = covers.farthest[box],
            .present = (uint16_t)((1U << triangles) - 1)};
        if (!may_show(tile, &cluster, false)) {
            continue;
        }
        tile_reserve_cluster(tile);
        size_t index = tile->cluster_count, records = tile->record_size;
        tile->clusters[index] = cluster;
        memset(tile->record_starts + index * CLUSTER_SIZE, 0, CLUSTER_SIZE * sizeof(uint32_t));
        if (!translucent && !KERNEL(draw_cluster)(tile, index, false)) {
            tile->record_size = records;
            continue;
        }
        tile->cluster_count++;
        // Odd, and so never the background's. Flat triangles are each a surface of their own.
        for (int lane = 0; lane < CLUSTER_SIZE; lane += LANES) {
            Words surfaces =
                draw->material->source->flat
                    ? (Words)LANE_NUMBERS + (uint32_t)((first + box) * CLUSTER_SIZE + lane)
                    : (Words)load_ints(cluster.cluster->surfaces + lane);
            store_ints(tile->surfaces + index * CLUSTER_SIZE + lane,
                       (Ints)(2 * (surfaces + chunk.draw * 0x9e3779b1U) + 1));
        }
    }
}

static void visit_chunks(Tile *tile, const Chunks *chunks, bool translucent) {
    Ints column = ints(tile->pixels.left / TILE_SIZE), row = ints(tile->pixels.top / TILE_SIZE);
    for (size_t first = 0; first < chunks->count; first += LANES) {
        Ints tiles = load_ints(chunks->tiles + first);
        Mask elsewhere = ints_less(column, tiles & 255) | ints_less(row, tiles >> 8 & 255) |
                         ints_less(tiles >> 16 & 255, column) | ints_less(tiles >> 24 & 255, row);
        for (unsigned here = mask_bits(elsewhere) ^ ALL_LANES; here;) {
            visit_chunk(tile, chunks->items[first + next_lane(&here)], translucent);
        }
    }
}

INLINE int sample_count(const Tile *tile) {
    return (tile->pixels.bottom - tile->pixels.top) * TILE_SIZE * tile->list->samples;
}

void KERNEL(draw_opaque)(Tile *tile) {
    Floats far = floats(tile->list->far);
    for (int i = 0, count = sample_count(tile); i < count; i += LANES) {
        store_floats(tile->depths + i, far);
        store_ints(tile->ids + i, ints(0));
    }
    visit_chunks(tile, &tile->list->opaque, false);
}

bool KERNEL(begin_peeling)(Tile *tile) {
    tile->first_translucent = tile->cluster_count;
    visit_chunks(tile, &tile->list->translucent, true);
    if (tile->cluster_count == tile->first_translucent) {
        return false;
    }
    for (int i = 0, count = sample_count(tile); i < count; i += LANES) {
        store_floats(tile->opaque_depths + i, load_floats(tile->depths + i));
        store_floats(tile->depths + i, floats(INFINITY));
        store_ints(tile->ids + i, ints(INT32_MAX));
    }
    return true;
}

// The farthest depth so far of the samples that can take another layer.
static float farthest_open_depth(const Tile *tile) {
    Floats farthest = floats(INFINITY);
    for (int i = 0, count = sample_count(tile); i < count; i += LANES) {
        Mask open = less(floats(-INFINITY), load_floats(tile->peeled_depths + i));
        farthest = minimum(choose(open, load_floats(tile->depths + i), farthest), farthest);
    }
    float least = farthest[0];
    for (int lane = 1; lane < LANES; lane++) {
        least = MIN(least, farthest[lane]);
    }
    return least;
}

// Depth peeling: Everitt, "Interactive Order-Independent Transparency", 2001.
bool KERNEL(draw_layer)(Tile *tile) {
    for (int i = 0, count = sample_count(tile); i < count; i += LANES) {
        Ints ids = load_ints(tile->ids + i);
        store_floats(tile->peeled_depths + i, choose(ints_equal(ids, ints(0)), floats(-INFINITY),
                                                     load_floats(tile->depths + i)));
        store_ints(tile->peeled_ids + i, ids);
        store_floats(tile->depths + i, load_floats(tile->opaque_depths + i));
        store_ints(tile->ids + i, ints(0));
    }
    // In a deep stack most clusters lie far behind this layer, and one number says so.
    enum { MISSES_BETWEEN_BOUNDS = 16 };
    float bound = -INFINITY;
    bool drawn = false, is_stale = false;
    for (size_t index = tile->first_translucent, misses = 0; index < tile->cluster_count; index++) {
        TileCluster *cluster = &tile->clusters[index];
        if (!cluster->present || cluster->nearest < bound) {
            continue;
        }
        if (may_show(tile, cluster, true)) {
            bool won = KERNEL(draw_cluster)(tile, index, true);
            drawn |= won, is_stale |= won;
        } else if (++misses >= MISSES_BETWEEN_BOUNDS && is_stale) {
            bound = farthest_open_depth(tile);
            misses = 0, is_stale = false;
        }
    }
    return drawn;
}
