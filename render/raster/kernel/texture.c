#include "raster/kernel/texture.h"

// From a byte. Between the straight part and white, a minimax fit within 0.02 of a level.
INLINE Floats srgb_decoded(Floats byte) {
    Floats e = byte * (1.0F / 255);
    Floats curve =
        0.00092422F +
        e * (0.03257186F +
             e * (0.52061674F + e * (0.66370150F + e * (-0.30330469F + e * 0.08559490F))));
    return choose(less(byte, floats(10.5F)), e * (1 / 12.92F), minimum(curve, floats(1)));
}

// Within 0.005: the float's exponent, and a parabola for the rest.
INLINE Floats rough_log2(Floats value) {
    Floats rest = (Floats)(((Ints)value & 0x7fffff) | 0x3f800000) - 1;
    return to_floats(((Ints)value >> 23) - 127) + rest + 0.3466F * rest * (1 - rest);
}

// To between 0 and 1.
INLINE Floats wrapped(Floats coordinate, Wrap wrap) {
    coordinate = clamped(coordinate, -1e9F, 1e9F);
    if (wrap == WRAP_MIRROR) {
        return 1 - absolute(coordinate - 2 * floored(coordinate * 0.5F) - 1);
    }
    return wrap == WRAP_REPEAT ? coordinate - floored(coordinate) : clamped(coordinate, 0, 1);
}

// Along one axis: the texels on either side of a coordinate, and the second's share.
typedef struct Taps {
    Ints first, second;
    Floats share;
} Taps;

INLINE Taps taps_of(Floats coordinate, Ints size, Wrap wrap, Mask nearest) {
    Floats place = coordinate * to_floats(size) + 0.5F;
    Ints second = to_ints(place), first = second - 1;
    Floats share = place - to_floats(second);
    bool repeats = wrap == WRAP_REPEAT;
    return (Taps){choose_ints(ints_less(first, ints(0)), repeats ? size - 1 : ints(0), first),
                  choose_ints(ints_less(second, size), second, repeats ? ints(0) : size - 1),
                  choose(nearest, to_floats(to_ints(share + 0.5F)), share)};
}

// In proportion to light, on a scale on which white is white_of(encoding, channel).
INLINE Floats channel_of(Ints texels, int channel, TexelEncoding encoding) {
    if (encoding == TEXELS_ROOTS) {
        Floats root = to_floats(texels >> ROOT_BITS * channel & WHITE_ROOT);
        return root * root;
    }
    Floats byte = to_floats(texels >> 8 * channel & 255);
    return encoding == TEXELS_SRGB && channel < 3 ? srgb_decoded(byte) : byte;
}

INLINE float white_of(TexelEncoding encoding, int channel) {
    if (encoding == TEXELS_ROOTS) {
        return WHITE_ROOT * WHITE_ROOT;
    }
    return encoding == TEXELS_SRGB && channel < 3 ? 1 : 255;
}

INLINE Floats mixed(Floats a, Floats b, Floats share) {
    return a + (b - a) * share;
}

// Except at the texture's edges, the two lie side by side.
INLINE void fetch_taps(const Texture *texture, Ints row, Taps x, Ints texels[2]) {
    if (mask_bits(ints_equal(x.first + 1, x.second)) == ALL_LANES) {
        gather_pairs(texture->texels, row + x.first, texels);
    } else {
        texels[0] = gather_ints(texture->texels, row + x.first);
        texels[1] = gather_ints(texture->texels, row + x.second);
    }
}

typedef struct Lookup {
    const Texture *texture;
    const TextureUse *use;
    Floats u, v;
    Mask nearest;
    unsigned channels;
} Lookup;

INLINE void filter_level(const Lookup *lookup, Ints level, TexelEncoding encoding, Floats rgba[4]) {
    const Texture *texture = lookup->texture;
    Ints width = ints_maximum(ints(texture->width) >> level, ints(1));
    Ints height = ints_maximum(ints(texture->height) >> level, ints(1));
    Ints start = mask_bits(ints_equal(level, ints(level[0]))) == ALL_LANES
                     ? ints((int32_t)texture->level_starts[level[0]])
                     : gather_ints(texture->level_starts, level);
    Taps x = taps_of(lookup->u, width, lookup->use->wrap_u, lookup->nearest);
    Taps y = taps_of(lookup->v, height, lookup->use->wrap_v, lookup->nearest);
    Ints upper = start + y.first * width, lower = start + y.second * width;
    Ints texels[4];
    fetch_taps(texture, upper, x, texels);
    fetch_taps(texture, lower, x, texels + 2);
#pragma GCC unroll 4
    for (int c = 0; c < 4; c++) {
        rgba[c] = floats(1);
        if (lookup->channels >> c & 1 && (c < 3 || encoding != TEXELS_ROOTS)) {
            rgba[c] = mixed(mixed(channel_of(texels[0], c, encoding),
                                  channel_of(texels[1], c, encoding), x.share),
                            mixed(channel_of(texels[2], c, encoding),
                                  channel_of(texels[3], c, encoding), x.share),
                            y.share) /
                      white_of(encoding, c);
        }
    }
}

INLINE void filter_levels(const Lookup *lookup, Floats lod, TexelEncoding encoding,
                          Floats rgba[4]) {
    Ints level = to_ints(lod);
    Floats share = lod - to_floats(level);
    filter_level(lookup, level, encoding, rgba);
    if (mask_bits(less(floats(0), share))) {
        Floats coarser[4];
        filter_level(lookup, ints_minimum(level + 1, ints(lookup->texture->level_count - 1)),
                     encoding, coarser);
        for (int c = 0; c < 4; c++) {
            rgba[c] = mixed(rgba[c], coarser[c], share);
        }
    }
}

void KERNEL(filter_texture)(const Texture *texture, const TextureUse *use, const Coordinates *at,
                            unsigned channels, Floats rgba[4]) {
    const float *t = use->transform;
    float width = (float)texture->width, height = (float)texture->height;
    Floats du_dx = (t[0] * at->du_dx + t[1] * at->dv_dx) * width;
    Floats dv_dx = (t[3] * at->du_dx + t[4] * at->dv_dx) * height;
    Floats du_dy = (t[0] * at->du_dy + t[1] * at->dv_dy) * width;
    Floats dv_dy = (t[3] * at->du_dy + t[4] * at->dv_dy) * height;
    Floats texels2 = maximum(du_dx * du_dx + dv_dx * dv_dx, du_dy * du_dy + dv_dy * dv_dy);
    float coarsest = use->no_mipmaps ? 0 : (float)texture->level_count - 1;
    Floats lod = clamped(0.5F * rough_log2(texels2), 0, coarsest);
    Lookup lookup = {texture,
                     use,
                     wrapped(t[0] * at->u + t[1] * at->v + t[2], use->wrap_u),
                     wrapped(t[3] * at->u + t[4] * at->v + t[5], use->wrap_v),
                     at_most(lod, floats(use->nearest ? 0 : -1)),
                     texture->translucent ? channels : channels & 7};
    if (texture->encoding == TEXELS_ROOTS) {
        filter_levels(&lookup, lod, TEXELS_ROOTS, rgba);
    } else if (texture->encoding == TEXELS_SRGB) {
        filter_levels(&lookup, lod, TEXELS_SRGB, rgba);
    } else {
        filter_levels(&lookup, lod, TEXELS_LINEAR, rgba);
    }
}
