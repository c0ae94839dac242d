#include "photo/false_color.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

// A comparison is the photo, a white gap and the map; the first version puts captions above them.
enum { GAP = 50, CAPTION = 60, LEVELS = 256, ROUNDING = 3 };

// By Nathaniel J. Smith and Stefan van der Walt, under CC0.
static const uint32_t inferno[LEVELS] = {
    0x000004, 0x010005, 0x010106, 0x010108, 0x02010a, 0x02020c, 0x02020e, 0x030210, 0x040312,
    0x040314, 0x050417, 0x060419, 0x07051b, 0x08051d, 0x09061f, 0x0a0722, 0x0b0724, 0x0c0826,
    0x0d0829, 0x0e092b, 0x10092d, 0x110a30, 0x120a32, 0x140b34, 0x150b37, 0x160b39, 0x180c3c,
    0x190c3e, 0x1b0c41, 0x1c0c43, 0x1e0c45, 0x1f0c48, 0x210c4a, 0x230c4c, 0x240c4f, 0x260c51,
    0x280b53, 0x290b55, 0x2b0b57, 0x2d0b59, 0x2f0a5b, 0x310a5c, 0x320a5e, 0x340a5f, 0x360961,
    0x380962, 0x390963, 0x3b0964, 0x3d0965, 0x3e0966, 0x400a67, 0x420a68, 0x440a68, 0x450a69,
    0x470b6a, 0x490b6a, 0x4a0c6b, 0x4c0c6b, 0x4d0d6c, 0x4f0d6c, 0x510e6c, 0x520e6d, 0x540f6d,
    0x550f6d, 0x57106e, 0x59106e, 0x5a116e, 0x5c126e, 0x5d126e, 0x5f136e, 0x61136e, 0x62146e,
    0x64156e, 0x65156e, 0x67166e, 0x69166e, 0x6a176e, 0x6c186e, 0x6d186e, 0x6f196e, 0x71196e,
    0x721a6e, 0x741a6e, 0x751b6e, 0x771c6d, 0x781c6d, 0x7a1d6d, 0x7c1d6d, 0x7d1e6d, 0x7f1e6c,
    0x801f6c, 0x82206c, 0x84206b, 0x85216b, 0x87216b, 0x88226a, 0x8a226a, 0x8c2369, 0x8d2369,
    0x8f2469, 0x902568, 0x922568, 0x932667, 0x952667, 0x972766, 0x982766, 0x9a2865, 0x9b2964,
    0x9d2964, 0x9f2a63, 0xa02a63, 0xa22b62, 0xa32c61, 0xa52c60, 0xa62d60, 0xa82e5f, 0xa92e5e,
    0xab2f5e, 0xad305d, 0xae305c, 0xb0315b, 0xb1325a, 0xb3325a, 0xb43359, 0xb63458, 0xb73557,
    0xb93556, 0xba3655, 0xbc3754, 0xbd3853, 0xbf3952, 0xc03a51, 0xc13a50, 0xc33b4f, 0xc43c4e,
    0xc63d4d, 0xc73e4c, 0xc83f4b, 0xca404a, 0xcb4149, 0xcc4248, 0xce4347, 0xcf4446, 0xd04545,
    0xd24644, 0xd34743, 0xd44842, 0xd54a41, 0xd74b3f, 0xd84c3e, 0xd94d3d, 0xda4e3c, 0xdb503b,
    0xdd513a, 0xde5238, 0xdf5337, 0xe05536, 0xe15635, 0xe25734, 0xe35933, 0xe45a31, 0xe55c30,
    0xe65d2f, 0xe75e2e, 0xe8602d, 0xe9612b, 0xea632a, 0xeb6429, 0xeb6628, 0xec6726, 0xed6925,
    0xee6a24, 0xef6c23, 0xef6e21, 0xf06f20, 0xf1711f, 0xf1731d, 0xf2741c, 0xf3761b, 0xf37819,
    0xf47918, 0xf57b17, 0xf57d15, 0xf67e14, 0xf68013, 0xf78212, 0xf78410, 0xf8850f, 0xf8870e,
    0xf8890c, 0xf98b0b, 0xf98c0a, 0xf98e09, 0xfa9008, 0xfa9207, 0xfa9407, 0xfb9606, 0xfb9706,
    0xfb9906, 0xfb9b06, 0xfb9d07, 0xfc9f07, 0xfca108, 0xfca309, 0xfca50a, 0xfca60c, 0xfca80d,
    0xfcaa0f, 0xfcac11, 0xfcae12, 0xfcb014, 0xfcb216, 0xfcb418, 0xfbb61a, 0xfbb81d, 0xfbba1f,
    0xfbbc21, 0xfbbe23, 0xfac026, 0xfac228, 0xfac42a, 0xfac62d, 0xf9c72f, 0xf9c932, 0xf9cb35,
    0xf8cd37, 0xf8cf3a, 0xf7d13d, 0xf7d340, 0xf6d543, 0xf6d746, 0xf5d949, 0xf5db4c, 0xf4dd4f,
    0xf4df53, 0xf4e156, 0xf3e35a, 0xf3e55d, 0xf2e661, 0xf2e865, 0xf2ea69, 0xf1ec6d, 0xf1ed71,
    0xf1ef75, 0xf1f179, 0xf2f27d, 0xf2f482, 0xf3f586, 0xf3f68a, 0xf4f88e, 0xf5f992, 0xf6fa96,
    0xf8fb9a, 0xf9fc9d, 0xfafda1, 0xfcffa4};

// ColorBrewer's Spectral, by Cynthia Brewer, from violet to red.
static const uint32_t spectral[] = {0x5e4fa2, 0x3288bd, 0x66c2a5, 0xabdda4, 0xe6f598, 0xffffbf,
                                    0xfee08b, 0xfdae61, 0xf46d43, 0xd53e4f, 0x9e0142};

typedef struct Palette {
    uint8_t colors[LEVELS][3];
} Palette;

static Palette palette_of(const uint32_t *stops, size_t count) {
    Palette palette;
    for (size_t level = 0; level < LEVELS; level++) {
        double place = (double)(level * (count - 1)) / (LEVELS - 1);
        size_t low = (size_t)fmin(place, (double)count - 2);
        for (int c = 0; c < 3; c++) {
            double from = stops[low] >> (16 - 8 * c) & 0xFF;
            double to = stops[low + 1] >> (16 - 8 * c) & 0xFF;
            palette.colors[level][c] = (uint8_t)(from + (to - from) * (place - (double)low));
        }
    }
    return palette;
}

// -1 if the colour is not the palette's.
static int level_of(const Palette *palette, const uint8_t *color) {
    int best = -1;
    for (int level = 0, least = ROUNDING + 1; level < LEVELS && least; level++) {
        const uint8_t *entry = palette->colors[level];
        int difference =
            abs(entry[0] - color[0]) + abs(entry[1] - color[1]) + abs(entry[2] - color[2]);
        best = difference < least ? level : best;
        least = difference < least ? difference : least;
    }
    return best;
}

static bool to_levels(const Image *image, const Palette *palette, uint8_t *levels) {
    enum { SLOTS = 4093 };
    struct {
        uint32_t color; // with a bit above it, once the slot is in use
        int level;
    } seen[SLOTS] = {0};
    const uint8_t *pixel = image->pixels;
    for (size_t i = 0, count = image_area(image); i < count; i++, pixel += image->channels) {
        uint32_t color = 1U << 24 | (uint32_t)pixel[0] << 16 | (uint32_t)pixel[1] << 8 | pixel[2];
        size_t slot = color % SLOTS;
        if (seen[slot].color != color) {
            seen[slot].color = color;
            seen[slot].level = level_of(palette, pixel);
        }
        if (seen[slot].level < 0) {
            return false;
        }
        levels[i] = (uint8_t)seen[slot].level;
    }
    return true;
}

static bool is_white(const Image *image, int left, int top, int width, int height) {
    for (int y = top; y < top + height; y++) {
        const uint8_t *row =
            (const uint8_t *)image_row(image, (size_t)y) + (size_t)left * image->channels;
        for (int i = 0; i < width * image->channels; i++) {
            if (row[i] != UINT8_MAX) {
                return false;
            }
        }
    }
    return true;
}

static Image right_half(const Image *image, Arena *arena) {
    int width = (image->width - GAP) / 2;
    // Captions can run into the gap of a narrow picture.
    int below = image->height > CAPTION ? CAPTION : 0;
    if (width < 1 || image->width % 2 ||
        !is_white(image, width, below, GAP, image->height - below) ||
        is_white(image, width + GAP, below, 1, image->height - below)) {
        return *image;
    }
    bool captioned = below && is_white(image, 0, 0, image->width, 1) &&
                     is_white(image, 0, CAPTION - 1, image->width, 1);
    int top = captioned ? CAPTION : 0;
    Image half = image_create(width, image->height - top, image->channels, SAMPLE_U8, arena);
    for (size_t y = 0; y < (size_t)half.height; y++) {
        memcpy(image_row(&half, y),
               (const uint8_t *)image_row(image, top + y) + (size_t)(width + GAP) * image->channels,
               image_row_bytes(&half));
    }
    return half;
}

Image false_color_undo(const Image *stored, Arena *arena) {
    if (stored->type != SAMPLE_U8 || stored->channels < 3) {
        return *stored;
    }
    Image map = right_half(stored, arena);
    Image grey = image_create(map.width, map.height, 1, SAMPLE_U8, arena);
    const Palette palettes[] = {palette_of(inferno, COUNT_OF(inferno)),
                                palette_of(spectral, COUNT_OF(spectral))};
    for (size_t i = 0; i < COUNT_OF(palettes); i++) {
        if (to_levels(&map, &palettes[i], grey.pixels)) {
            return grey;
        }
    }
    return map;
}
