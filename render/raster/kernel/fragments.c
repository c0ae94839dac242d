// Sorts a tile's samples into fragments. The samples of a pixel that see one smooth surface at
// nearly one depth share a fragment, and so are shaded and fogged once.
#include "raster/kernel/kernel.h"

// How far apart in depth the samples of a fragment may lie: as a share of their depth within one
// triangle, and in pixels' widths across several.
#define TRIANGLE_DEPTH_SHARE 0.05F
#define SURFACE_DEPTH_PIXELS 4

INLINE void append(Fragments *list, unsigned lanes, Ints ids, Floats depths, Ints places) {
    store_chosen(list->ids + list->count, lanes, ids);
    store_chosen(list->depths + list->count, lanes, (Ints)depths);
    store_chosen(list->places + list->count, lanes, places);
    list->count += (size_t)__builtin_popcount(lanes);
}

// `lists` points to a surface's list, and the sky's comes two later.
INLINE void append_both(Fragments *lists, unsigned lanes, Ints ids, Floats depths, Ints places) {
    unsigned sky = lanes & mask_bits(ints_equal(ids, ints(0)));
    if (lanes != sky) {
        append(lists, lanes ^ sky, ids, depths, places);
    }
    if (sky) {
        Fragments *list = &lists[WHOLE_SKY - WHOLE_SURFACE];
        store_chosen(list->places + list->count, sky, places);
        list->count += (size_t)__builtin_popcount(sky);
    }
}

typedef struct Samples {
    Ints ids[4], surfaces[4];
    Floats depths[4];
    float apart, apart_share; // across triangles: in stored depth, and as a share of it
} Samples;

INLINE Mask belong_together(const Samples *s, int i, int j) {
    Floats size = absolute(s->depths[i]), gap = absolute(s->depths[i] - s->depths[j]);
    return (ints_equal(s->ids[i], s->ids[j]) & at_most(gap, size * TRIANGLE_DEPTH_SHARE)) |
           (ints_equal(s->surfaces[i], s->surfaces[j]) &
            at_most(gap, size * s->apart_share + s->apart));
}

// Most vectors lie well inside one surface. This gives them what group_samples would, sooner.
INLINE bool append_if_whole(const Samples *s, unsigned lanes, Ints pixels, Fragments *list) {
    Mask whole = ~ints_equal(s->ids[0], ints(0)) & belong_together(s, 0, 1) &
                 belong_together(s, 0, 2) & belong_together(s, 0, 3);
    if ((mask_bits(whole) & lanes) != ALL_LANES) {
        return false;
    }
    const Floats *d = s->depths;
    store_ints(list->ids + list->count, s->ids[0]);
    store_floats(list->depths + list->count,
                 d[0] + ((d[1] - d[0]) + (d[2] - d[0]) + (d[3] - d[0])) * 0.25F);
    store_ints(list->places + list->count, pixels | ALL_SAMPLES);
    list->count += LANES;
    return true;
}

// Each sample that is not yet taken starts a fragment, and takes the later ones that belong to it.
INLINE void group_samples(const Samples *s, unsigned lanes, Ints pixels,
                          Fragments lists[FRAGMENT_KINDS]) {
    Mask none = no_lanes(), taken[4] = {none, none, none, none};
#pragma GCC unroll 4
    for (int first = 0; first < 4; first++) {
        unsigned starting = lanes & ~mask_bits(taken[first]);
        if (!starting) {
            continue;
        }
        Ints bits = ints(1 << first);
        Floats count = floats(1), rest = floats(0);
#pragma GCC unroll 3
        for (int other = first + 1; other < 4; other++) {
            Mask joins = ~(taken[first] | taken[other]) & belong_together(s, first, other);
            taken[other] |= joins;
            bits = choose_ints(joins, bits | 1 << other, bits);
            count = choose(joins, count + 1, count);
            rest = choose(joins, rest + (s->depths[other] - s->depths[first]), rest);
        }
        Floats depths = s->depths[first] + rest / count;
        unsigned whole = first ? 0 : starting & mask_bits(ints_equal(bits, ints(ALL_SAMPLES)));
        append_both(&lists[WHOLE_SURFACE], whole, s->ids[first], depths, pixels | bits);
        append_both(&lists[PARTIAL_SURFACE], starting ^ whole, s->ids[first], depths,
                    pixels | bits);
    }
}

INLINE void sort_four(const Tile *tile, int pixel, unsigned lanes, Ints pixels, Samples *s,
                      Fragments lists[FRAGMENT_KINDS]) {
    load_fours(tile->ids + 4 * pixel, s->ids);
    if (mask_bits(ints_equal(s->ids[0] | s->ids[1] | s->ids[2] | s->ids[3], ints(0))) ==
        ALL_LANES) {
        append_both(&lists[WHOLE_SURFACE], lanes, ints(0), floats(0), pixels | ALL_SAMPLES);
        return;
    }
    Ints depths[4];
    load_fours(tile->depths + 4 * pixel, depths);
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        s->depths[i] = (Floats)depths[i];
        s->surfaces[i] = s->ids[i];
    }
    unsigned mixed =
        ALL_LANES ^ mask_bits(ints_equal(s->ids[1], s->ids[0]) & ints_equal(s->ids[2], s->ids[0]) &
                              ints_equal(s->ids[3], s->ids[0]));
    if (!mixed && append_if_whole(s, lanes, pixels, &lists[WHOLE_SURFACE])) {
        return;
    }
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        s->depths[i] = choose(ints_equal(s->ids[i], ints(0)), floats(0), s->depths[i]);
    }
    if (__builtin_popcount(mixed) > LANES / 4) {
        for (int i = 0; i < 4; i++) {
            s->surfaces[i] = gather_ints(tile->surfaces, s->ids[i]);
        }
    } else {
        while (mixed) {
            int lane = next_lane(&mixed);
            const uint32_t *ids = tile->ids + 4 * (pixel + lane);
            for (int i = 0; i < 4; i++) {
                s->surfaces[i] = choose_ints(ints_equal(LANE_NUMBERS, ints(lane)),
                                             ints((int32_t)tile->surfaces[ids[i]]), s->surfaces[i]);
            }
        }
    }
    group_samples(s, lanes, pixels, lists);
}

static void pad(Fragments *list) {
    for (size_t i = list->count; i < padded_count(list); i++) {
        list->ids[i] = list->ids[i - 1];
        list->depths[i] = list->depths[i - 1];
        list->places[i] = list->places[i - 1];
    }
}

void KERNEL(sort_samples)(const Tile *tile, Fragments lists[FRAGMENT_KINDS]) {
    const View *view = &tile->list->view;
    float apart = (float)(SURFACE_DEPTH_PIXELS * view_pixel_size(view, 1));
    Samples samples = {.apart = view->orthographic ? apart : 0,
                       .apart_share = view->orthographic ? 0 : MIN(apart, 0.01F)};
    Fragments own[FRAGMENT_KINDS]; // whose counts no store can change
    for (FragmentKind kind = 0; kind < FRAGMENT_KINDS; kind++) {
        own[kind] = lists[kind];
        own[kind].count = 0;
    }
    Rectangle area = tile->pixels;
    bool multisampled = tile->list->samples > 1;
    for (int y = area.top; y < area.bottom; y++) {
        for (int x = area.left; x < area.right; x += LANES) {
            int pixel = (y - area.top) * TILE_SIZE + x - area.left;
            unsigned lanes = mask_bits(ints_less(LANE_NUMBERS + x, ints(area.right)));
            Ints pixels =
                (Ints)((Words)(LANE_NUMBERS + x) << PLACE_X_SHIFT | (uint32_t)y << PLACE_Y_SHIFT);
            if (multisampled) {
                sort_four(tile, pixel, lanes, pixels, &samples, own);
            } else {
                append_both(&own[WHOLE_SURFACE], lanes, load_ints(tile->ids + pixel),
                            load_floats(tile->depths + pixel), pixels | ALL_SAMPLES);
            }
        }
    }
    for (FragmentKind kind = 0; kind < FRAGMENT_KINDS; kind++) {
        lists[kind] = own[kind];
        pad(&lists[kind]);
    }
}
