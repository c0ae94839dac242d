#include "raster/resolve.h"

#include <pthread.h>

#include "base/parallel.h"

// Four samples' light adds up within 16 bits, and gives back every byte that went in.
enum { LINEAR_BITS = 14, LINEAR_WHITE = (1 << LINEAR_BITS) - 1, TILES_AT_ONCE = 8 };

static uint16_t decoded[256];
static uint8_t encoded[LINEAR_WHITE + 1];

static void fill_tables(void) {
    for (int byte = 0; byte < 256; byte++) {
        decoded[byte] = (uint16_t)lround(srgb_to_linear(byte / 255.0) * LINEAR_WHITE);
    }
    for (int light = 0; light <= LINEAR_WHITE; light++) {
        encoded[light] = (uint8_t)lround(linear_to_srgb((double)light / LINEAR_WHITE) * 255);
    }
}

// One list of a tile's fragments.
typedef struct Run {
    const FragmentHeader *headers;
    size_t count;
    size_t first, step; // of its colours
} Run;

static Run run_of(const Resolve *resolve, const TileRuns *runs, FragmentKind kind) {
    bool shared = kind >= WHOLE_SKY && resolve->one_sky_color;
    return (Run){resolve->batch.span.headers + runs->starts[kind], runs->counts[kind],
                 shared ? resolve->batch.capacity - 1 : runs->starts[kind], !shared};
}

static unsigned samples_in(uint32_t place) {
    return 0x4332322132212110U >> 4 * (place & ALL_SAMPLES) & 7;
}

// A list is in the order of the picture, so the ends of a stretch show whether it has gaps.
static inline void copy_whole(const Resolve *resolve, Run run, size_t size) {
    enum { STRETCH = 16 };
    const char *colors = (const char *)resolve->colors + run.first * size;
    char *pixels = resolve->picture->pixels;
    size_t width = (size_t)resolve->picture->width;
    char shared[STRETCH * sizeof(float[4])];
    for (size_t i = 0; !run.step && i < STRETCH; i++) {
        memcpy(shared + i * size, colors, size);
    }
    for (size_t i = 0; i < run.count;) {
        uint32_t place = run.headers[i].place;
        char *pixel = pixels + picture_pixel(place, width) * size;
        bool is_gapless = i + STRETCH <= run.count && run.headers[i + STRETCH - 1].place ==
                                                          place + ((STRETCH - 1) << PLACE_X_SHIFT);
        const char *color = run.step ? colors + i * size : shared;
        if (is_gapless) {
            memcpy(pixel, color, STRETCH * size);
        } else {
            memcpy(pixel, color, size);
        }
        i += is_gapless ? STRETCH : 1;
    }
}

static void clear_sums(const Run runs[2], void *sums, size_t size) {
    for (const Run *run = runs; run < runs + 2; run++) {
        for (size_t i = 0; i < run->count; i++) {
            memset((char *)sums + tile_pixel(run->headers[i].place) * size, 0, size);
        }
    }
}

// The usual case. Each sum has 16 bits for each of red, green and blue.
static void average_opaque_bytes(const Resolve *resolve, const Run runs[2]) {
    uint64_t sums[TILE_PIXELS];
    clear_sums(runs, sums, sizeof *sums);
    uint32_t *pixels = resolve->picture->pixels;
    size_t width = (size_t)resolve->picture->width;
    for (const Run *run = runs; run < runs + 2; run++) {
        const uint8_t *color = (const uint8_t *)resolve->colors + 4 * run->first;
        for (size_t i = 0; i < run->count; i++, color += 4 * run->step) {
            uint32_t place = run->headers[i].place;
            uint64_t light = decoded[color[0]] | (uint64_t)decoded[color[1]] << 16 |
                             (uint64_t)decoded[color[2]] << 32;
            // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): clear_sums has set it
            uint64_t sum = sums[tile_pixel(place)] += light * samples_in(place);
            // Written each time, which is quicker than finding the last.
            pixels[picture_pixel(place, width)] =
                encoded[sum >> 2 & LINEAR_WHITE] | encoded[sum >> 18 & LINEAR_WHITE] << 8 |
                encoded[sum >> 34 & LINEAR_WHITE] << 16 | 0xffU << 24;
        }
    }
}

typedef struct Sum {
    float light[3], alpha; // premultiplied
    unsigned samples;
} Sum;

static void add_color(const Resolve *resolve, size_t fragment, unsigned samples, Sum *sum) {
    const uint8_t *bytes = (const uint8_t *)resolve->colors + 4 * fragment;
    bool is_bytes = resolve->picture->type == SAMPLE_U8;
    const float *floats = (const float *)resolve->colors + (is_bytes ? 0 : 4 * fragment);
    float weight = (is_bytes ? (float)bytes[3] / 255 : floats[3]) * (float)samples / 4;
    for (int c = 0; c < 3; c++) {
        sum->light[c] += weight * (is_bytes             ? (float)decoded[bytes[c]] / LINEAR_WHITE
                                   : resolve->is_linear ? floats[c]
                                                        : (float)srgb_to_linear(floats[c]));
    }
    sum->alpha += weight;
    sum->samples += samples;
}

static void store_color(const Resolve *resolve, size_t pixel, const Sum *sum) {
    for (size_t c = 0; c < 4; c++) {
        float value = c < 3 ? sum->light[c] / MAX(sum->alpha, 1e-9F) : sum->alpha;
        if (resolve->picture->type == SAMPLE_U8) {
            ((uint8_t *)resolve->picture->pixels)[4 * pixel + c] =
                c < 3 ? encoded[lroundf(MIN(value, 1) * LINEAR_WHITE)]
                      : (uint8_t)lroundf(value * 255);
        } else {
            ((float *)resolve->picture->pixels)[4 * pixel + c] =
                c < 3 && !resolve->is_linear ? (float)linear_to_srgb(value) : value;
        }
    }
}

static void average_any(const Resolve *resolve, const Run runs[2]) {
    Sum sums[TILE_PIXELS];
    clear_sums(runs, sums, sizeof *sums);
    for (const Run *run = runs; run < runs + 2; run++) {
        for (size_t i = 0; i < run->count; i++) {
            uint32_t place = run->headers[i].place;
            Sum *sum = &sums[tile_pixel(place)];
            add_color(resolve, run->first + i * run->step, samples_in(place), sum);
            if (sum->samples == 4) {
                store_color(resolve, picture_pixel(place, (size_t)resolve->picture->width), sum);
            }
        }
    }
}

static void resolve_tiles(void *context, size_t index) {
    const Resolve *resolve = context;
    bool is_bytes = resolve->picture->type == SAMPLE_U8;
    size_t end = MIN((index + 1) * TILES_AT_ONCE, resolve->batch.tile_count);
    for (size_t tile = index * TILES_AT_ONCE; tile < end; tile++) {
        const TileRuns *runs = &resolve->batch.tiles[tile];
        Run whole[] = {run_of(resolve, runs, WHOLE_SURFACE), run_of(resolve, runs, WHOLE_SKY)};
        Run partial[] = {run_of(resolve, runs, PARTIAL_SURFACE),
                         run_of(resolve, runs, PARTIAL_SKY)};
        for (size_t i = 0; i < 2; i++) {
            if (is_bytes) {
                copy_whole(resolve, whole[i], 4);
            } else {
                copy_whole(resolve, whole[i], 4 * sizeof(float));
            }
        }
        (is_bytes && !resolve->has_alpha ? average_opaque_bytes : average_any)(resolve, partial);
    }
}

void resolve_batch(const Resolve *resolve) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_tables);
    parallel_for(howmany(resolve->batch.tile_count, TILES_AT_ONCE), resolve_tiles, (void *)resolve);
}
