// Fills triangles' samples by edge functions in whole numbers (Pineda, "A Parallel Algorithm for
// Polygon Rasterization", 1988), with the top-left rule. So triangles that share an edge share none
// of its samples and miss none.
//
// Samples lie on whole eighths of a pixel, and that is the unit of x and y here.
#include <stdlib.h>

#include "raster/kernel/project.h"

enum { EIGHTH_BITS = 5, SPAN_VECTORS = 6 };
_Static_assert(8 << EIGHTH_BITS == SUBPIXELS, "an eighth is a whole number of subpixels");

// A sample is inside where a · x + b · y + c is not negative for each edge. The sums wrap, but are
// right within the vectors that `cover` touches.
typedef struct Triangle {
    uint32_t a[3], b[3], c[3];
    Rectangle cover;
    Plane depth; // in eighths from the pixel (origin_x, origin_y)
    int origin_x, origin_y;
    float nearest, farthest;
    uint32_t id;
} Triangle;

// These are constants in each copy of the loops that the compiler makes.
typedef struct Filling {
    int samples;
    bool peeling, cut_out;
} Filling;

#define LANE_X(lane) ((lane) / 4 * 8 + SAMPLE_X((lane) % 4))
#define LANE_Y(lane) SAMPLE_Y((lane) % 4)

// For each row, the pixels that the triangle may touch.
static void find_spans(const Triangle *t, int32_t *starts, int32_t *ends) {
    for (int top = t->cover.top; top < t->cover.bottom; top += LANES) {
        Floats start = floats(0), end = floats((float)(t->cover.right - t->cover.left));
        for (int i = 0; i < 3; i++) {
            int32_t a = (int32_t)t->a[i], b = (int32_t)t->b[i];
            if (a == 0) {
                continue;
            }
            Words y = (Words)(LANE_NUMBERS + top) * 8 + (b > 0 ? 7U : 1U);
            Words at_left = t->b[i] * y + (t->a[i] * 8 * (uint32_t)t->cover.left + t->c[i]);
            Floats crossing = to_floats((Ints)at_left) * (-0.125F / (float)a);
            start = a > 0 ? maximum(crossing, start) : start;
            end = a < 0 ? minimum(crossing + 1, end) : end;
        }
        store_ints(starts + top, to_ints(minimum(start, floats(TILE_SIZE))) + t->cover.left);
        store_ints(ends + top, to_ints(maximum(end, floats(0))) + t->cover.left);
    }
}

// Gives the lanes that the triangle wins, of those `inside` it.
INLINE Mask fill_vector(Tile *tile, const Triangle *t, Filling how, int index, Mask inside,
                        Floats depth, Floats x, Floats y) {
    Floats before = load_floats(tile->depths + index);
    Ints id = ints((int32_t)t->id);
    depth = clamped(depth, t->farthest, t->nearest);
    Mask won = inside & at_most(before, depth);
    if (how.peeling) {
        Floats peeled = load_floats(tile->peeled_depths + index);
        won &= less(depth, peeled) |
               (at_most(depth, peeled) & ints_less(id, load_ints(tile->peeled_ids + index)));
    }
    if (how.cut_out && mask_bits(won)) {
        float cutoff = tile->clusters[t->id / CLUSTER_SIZE].draw->material->alpha_cutoff;
        won &= at_most(floats(cutoff),
                       KERNEL(triangle_alpha)(tile, t->id, x * 0.125F + (float)t->origin_x,
                                              y * 0.125F + (float)t->origin_y));
    }
    store_floats(tile->depths + index, choose(won, depth, before));
    store_ints(tile->ids + index, choose_ints(won, id, load_ints(tile->ids + index)));
    return won;
}

INLINE bool fill_rows(Tile *tile, const Triangle *t, Filling how, bool by_spans) {
    const int step = LANES / how.samples; // pixels
    int32_t starts[TILE_SIZE + LANES], ends[TILE_SIZE + LANES];
    if (by_spans) {
        find_spans(t, starts, ends);
    }
    int left = by_spans ? 0 : t->cover.left & -step, top = t->cover.top;
    Ints lane_x = (how.samples > 1 ? (Ints){EACH_LANE(LANE_X)} : LANE_NUMBERS * 8 + 4) + left * 8;
    Ints lane_y = (how.samples > 1 ? (Ints){EACH_LANE(LANE_Y)} : ints(4)) + top * 8;
    Words row[3];
    for (int i = 0; i < 3; i++) {
        row[i] = t->a[i] * (Words)lane_x + t->b[i] * (Words)lane_y + t->c[i];
    }
    Floats row_x = to_floats(lane_x - t->origin_x * 8), y = to_floats(lane_y - t->origin_y * 8);
    Mask won = no_lanes();
    for (int line = top; line < t->cover.bottom; line++) {
        int from = by_spans ? starts[line] & -step : left,
            to = by_spans ? ends[line] : t->cover.right;
        uint32_t skipped = 8 * (uint32_t)(from - left);
        Words e0 = row[0] + t->a[0] * skipped, e1 = row[1] + t->a[1] * skipped,
              e2 = row[2] + t->a[2] * skipped;
        Floats x = by_spans ? row_x + (float)skipped : row_x, at = t->depth.at + t->depth.dy * y;
        for (int pixel = from; pixel < to; pixel += step) {
            won |=
                fill_vector(tile, t, how, (line * TILE_SIZE + pixel) * how.samples,
                            ints_less(ints(-1), (Ints)(e0 | e1 | e2)), at + t->depth.dx * x, x, y);
            e0 += t->a[0] * 8 * step, e1 += t->a[1] * 8 * step, e2 += t->a[2] * 8 * step;
            x += (float)(8 * step);
        }
        row[0] += t->b[0] * 8, row[1] += t->b[1] * 8, row[2] += t->b[2] * 8;
        y += 8;
    }
    return mask_bits(won);
}

INLINE bool fill(Tile *tile, const Triangle *t, Filling how) {
    bool wide = t->cover.right - t->cover.left >= SPAN_VECTORS * (LANES / how.samples);
    return wide ? fill_rows(tile, t, how, true) : fill_rows(tile, t, how, false);
}

// For what is rare enough to share one copy of the loops.
static bool fill_any(Tile *tile, const Triangle *triangle, Filling how) {
    const Triangle t = *triangle;
    if (how.samples == 1) {
        return fill_rows(tile, &t, (Filling){1, how.peeling, how.cut_out}, true);
    }
    return how.peeling || how.cut_out
               ? fill_rows(tile, &t, (Filling){4, how.peeling, how.cut_out}, true)
               : fill_rows(tile, &t, (Filling){4, false, false}, true);
}

typedef struct LongEdge {
    int64_t a, b, c;
} LongEdge;

// Edges that miss the rectangle are settled at its corners. It is halved until the others fit.
// NOLINTNEXTLINE(misc-no-recursion): at most a dozen deep
static bool fill_exactly(Tile *tile, Triangle t, const LongEdge edges[3], Filling how) {
    int step = LANES / how.samples;
    int64_t left = t.cover.left & -step, top = t.cover.top;
    int64_t width = roundup(t.cover.right, step) - left, height = t.cover.bottom - top;
    bool fits = true;
    for (int i = 0; i < 3; i++) {
        LongEdge e = edges[i];
        int64_t at = e.c + 8 * (e.a * left + e.b * top), across = 8 * e.a * width,
                down = 8 * e.b * height;
        if (at + MAX(across, 0) + MAX(down, 0) < 0) {
            return false;
        }
        bool crosses = at + MIN(across, 0) + MIN(down, 0) < 0;
        fits &= !crosses || llabs(across) + llabs(down) < INT32_MAX;
        t.a[i] = crosses ? (uint32_t)e.a : 0;
        t.b[i] = crosses ? (uint32_t)e.b : 0;
        t.c[i] = crosses ? (uint32_t)e.c : 0;
    }
    if (fits) {
        return fill_any(tile, &t, how);
    }
    Triangle other = t;
    if (width > step && width >= height) {
        t.cover.right = other.cover.left = (int)(left + width / step / 2 * step);
    } else {
        t.cover.bottom = other.cover.top = (int)(top + height / 2);
    }
    bool won = fill_exactly(tile, t, edges, how);
    return fill_exactly(tile, other, edges, how) || won;
}

// `t` has all but its edges and its rectangle.
static bool fill_fan(Tile *tile, const RasterDraw *draw, const Outline *outline, Triangle t,
                     Filling how) {
    bool won = false;
    for (int last = 2; last < outline->count; last++) {
        int64_t x[] = {outline->x[0], outline->x[last - 1], outline->x[last]};
        int64_t y[] = {outline->y[0], outline->y[last - 1], outline->y[last]};
        int64_t area = (x[1] - x[0]) * (y[2] - y[0]) - (y[1] - y[0]) * (x[2] - x[0]);
        t.cover = (Rectangle){(int)MAX(MIN(x[0], MIN(x[1], x[2])) >> 8, 0),
                              (int)MAX(MIN(y[0], MIN(y[1], y[2])) >> 8, 0),
                              (int)MIN((MAX(x[0], MAX(x[1], x[2])) >> 8) + 1, tile_width(tile)),
                              (int)MIN((MAX(y[0], MAX(y[1], y[2])) >> 8) + 1, tile_height(tile))};
        bool culled = (area > 0) != draw->mirrored && !draw->show_backs && draw->margin == 0;
        if (area == 0 || culled || rectangle_is_empty(t.cover)) {
            continue;
        }
        LongEdge edges[3];
        for (int i = 0; i < 3; i++) {
            int next = (i + 1) % 3, sign = area > 0 ? 1 : -1;
            int64_t a = sign * (y[i] - y[next]), b = sign * (x[next] - x[i]);
            bool is_top_left = a > 0 || (a == 0 && b > 0);
            edges[i] = (LongEdge){a, b, (-a * x[i] - b * y[i] - !is_top_left) >> EIGHTH_BITS};
        }
        won |= fill_exactly(tile, t, edges, how);
    }
    return won;
}

// The lanes that are not plain, and may still touch the tile.
INLINE unsigned clipped_lanes(const Tile *tile, const RasterDraw *draw, const Projected *p) {
    const DrawList *list = tile->list;
    float margin = draw->margin + 1;
    float left = (float)(tile->pixels.left - list->middle_x) - margin;
    float top = (float)(tile->pixels.top - list->middle_y) - margin;
    float size = TILE_SIZE + 2 * margin;
    unsigned beyond[5] = {ALL_LANES, ALL_LANES, ALL_LANES, ALL_LANES, ALL_LANES};
    for (int i = 0; i < 3; i++) {
        beyond[0] &= mask_bits(less(p->clip_x[i], left * p->w[i]));
        beyond[1] &= mask_bits(less(p->clip_y[i], top * p->w[i]));
        beyond[2] &= mask_bits(less((left + size) * p->w[i], p->clip_x[i]));
        beyond[3] &= mask_bits(less((top + size) * p->w[i], p->clip_y[i]));
        beyond[4] &= mask_bits(less(p->w[i], floats(0)));
    }
    return ~(beyond[0] | beyond[1] | beyond[2] | beyond[3] | beyond[4]);
}

// Gives the lanes that win a sample.
static unsigned draw_clipped(Tile *tile, size_t index, const Projected *p, int first,
                             unsigned lanes, Filling how) {
    const TileCluster *shown = &tile->clusters[index];
    unsigned won = 0;
    while (lanes) {
        int lane = next_lane(&lanes);
        Interpolation planes;
        Outline outline;
        clip_lane(tile, shown, p, first, lane, &planes, &outline);
        if (outline.count < 3) {
            continue;
        }
        float bias = planes.is_back ? back_face_factor(tile->list) : 1;
        Triangle t = {.depth = {planes.depth.dx * bias / 8, planes.depth.dy * bias / 8,
                                planes.depth.at * bias},
                      .nearest = outline.nearest * bias,
                      .farthest = outline.farthest * bias,
                      .id = (uint32_t)(index * CLUSTER_SIZE) + (uint32_t)(first + lane)};
        won |= (unsigned)fill_fan(tile, shown->draw, &outline, t, how) << lane;
    }
    return won;
}

// Triangles ready to be filled, one in each lane.
typedef struct Setup {
    Words a[3], b[3], c[3];
    Ints left, top, right, bottom;
    Floats dx, dy, at, nearest, farthest;
} Setup;

// The pixels with samples from `low` to `high`, in subpixels. Gives the lanes that have any.
INLINE Mask pixels_between(Ints low, Ints high, int size, int samples, Ints *from, Ints *to) {
    // Four samples have one each in four columns and four rows.
    int pitch_bits = samples > 1 ? 6 : 8, half = 1 << (pitch_bits - 1);
    Ints first = difference(low, ints(1 - half)) >> pitch_bits;
    Ints last = difference(high, ints(half)) >> pitch_bits;
    *from = ints_maximum(first >> (8 - pitch_bits), ints(0));
    *to = ints_minimum((last >> (8 - pitch_bits)) + 1, ints(size));
    return ints_less(first, last + 1) & ints_less(*from, *to);
}

INLINE void set_edges(const Projected *p, Setup *s) {
    Mask clockwise = less(floats(0), p->area);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        Ints x = p->snapped_x[i], y = p->snapped_y[i];
        Ints next_x = p->snapped_x[(i + 1) % 3], next_y = p->snapped_y[(i + 1) % 3];
        Ints a = choose_ints(clockwise, difference(y, next_y), difference(next_y, y));
        Ints b = choose_ints(clockwise, difference(next_x, x), difference(x, next_x));
        Mask is_top_left = ints_less(ints(0), choose_ints(ints_equal(a, ints(0)), b, a));
        s->a[i] = (Words)a, s->b[i] = (Words)b;
        Words within_eighth = (Words)choose_ints(is_top_left, ints(0), ints(-1)) -
                              s->a[i] * (Words)(x & 31) - s->b[i] * (Words)(y & 31);
        s->c[i] = (Words)((Ints)within_eighth >> EIGHTH_BITS) -
                  s->a[i] * (Words)(x >> EIGHTH_BITS) - s->b[i] * (Words)(y >> EIGHTH_BITS);
    }
}

// From the corners before they were snapped, which keeps depth exact at grazing angles.
INLINE void set_depths(const Tile *tile, const Projected *p, Floats bias, Setup *s) {
    Floats x1 = p->x[1] - p->x[0], y1 = p->y[1] - p->y[0], z1 = p->depth[1] - p->depth[0];
    Floats x2 = p->x[2] - p->x[0], y2 = p->y[2] - p->y[0], z2 = p->depth[2] - p->depth[0];
    Floats scale = bias / (x1 * y2 - y1 * x2);
    Floats dx = (z1 * y2 - z2 * y1) * scale, dy = (z2 * x1 - z1 * x2) * scale;
    Floats left = to_floats(s->left + (tile->pixels.left - tile->list->middle_x));
    Floats top = to_floats(s->top + (tile->pixels.top - tile->list->middle_y));
    s->at = p->depth[0] * bias + (dx * (left - p->x[0]) + dy * (top - p->y[0]));
    s->dx = dx * 0.125F, s->dy = dy * 0.125F;
    s->nearest = maximum(p->depth[0], maximum(p->depth[1], p->depth[2])) * bias;
    s->farthest = minimum(p->depth[0], minimum(p->depth[1], p->depth[2])) * bias;
}

// Gives the lanes that win a sample. `lanes` is narrowed to those that could.
INLINE unsigned draw_lanes(Tile *tile, size_t index, int first, unsigned *lanes, Filling how) {
    const RasterDraw *draw = tile->clusters[index].draw;
    Projected p;
    project(tile, &tile->clusters[index], first, &p);
    Setup s;
    Mask back = faces_away(&p, draw);
    unsigned plain = mask_bits(
        p.is_plain & less(floats(0), absolute(p.area)) &
        pixels_between(p.left, p.right, tile_width(tile), how.samples, &s.left, &s.right) &
        pixels_between(p.top, p.bottom, tile_height(tile), how.samples, &s.top, &s.bottom));
    plain &= *lanes & (draw->show_backs ? ALL_LANES : ~mask_bits(back));
    unsigned clipped = *lanes & ~mask_bits(p.is_plain), won = 0;
    clipped &= clipped ? clipped_lanes(tile, draw, &p) : 0;
    *lanes = plain | clipped;
    if (how.cut_out && *lanes) {
        KERNEL(write_records)(tile, index, *lanes << first);
    }
    if (plain) {
        set_edges(&p, &s);
        set_depths(tile, &p, choose(back, floats(back_face_factor(tile->list)), floats(1)), &s);
    }
    // In the order of their ids, which settles equal depths.
    for (unsigned left = *lanes; left;) {
        int i = next_lane(&left);
        if (__builtin_expect(clipped >> i & 1, 0)) {
            Projected copy = p; // so that `p` itself can stay in registers
            won |= draw_clipped(tile, index, &copy, first, 1U << i, how);
            continue;
        }
        Triangle t = {{s.a[0][i], s.a[1][i], s.a[2][i]},
                      {s.b[0][i], s.b[1][i], s.b[2][i]},
                      {s.c[0][i], s.c[1][i], s.c[2][i]},
                      {s.left[i], s.top[i], s.right[i], s.bottom[i]},
                      {s.dx[i], s.dy[i], s.at[i]},
                      s.left[i],
                      s.top[i],
                      s.nearest[i],
                      s.farthest[i],
                      (uint32_t)(index * CLUSTER_SIZE) + (uint32_t)(first + i)};
        won |= (unsigned)fill(tile, &t, how) << i;
    }
    return won;
}

INLINE bool draw_all_lanes(Tile *tile, size_t index, Filling how) {
    TileCluster *shown = &tile->clusters[index];
    unsigned won = 0, present = 0;
    for (int first = 0; first < CLUSTER_SIZE && shown->present >> first; first += LANES) {
        unsigned lanes = shown->present >> first & ALL_LANES;
        won |= draw_lanes(tile, index, first, &lanes, how) << first;
        present |= lanes << first;
    }
    shown->present = (uint16_t)present;
    shown->seen |= (uint16_t)won;
    return won;
}

bool KERNEL(draw_cluster)(Tile *tile, size_t index, bool peeling) {
    bool cut_out = tile->clusters[index].draw->material->cut_out;
    if (tile->list->samples == 1) {
        return peeling || cut_out ? draw_all_lanes(tile, index, (Filling){1, peeling, cut_out})
                                  : draw_all_lanes(tile, index, (Filling){1, false, false});
    }
    return peeling   ? draw_all_lanes(tile, index, (Filling){4, true, false})
           : cut_out ? draw_all_lanes(tile, index, (Filling){4, false, true})
                     : draw_all_lanes(tile, index, (Filling){4, false, false});
}
