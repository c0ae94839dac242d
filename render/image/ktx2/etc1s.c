// ETC1S under BasisLZ, after the appendix of that name in the KTX 2.0 specification. Each block is
// two indices: of an endpoint, which gives four colours, and of a selector, which picks among them.
#include "image/ktx2/blocks.h"
#include "image/ktx2/huffman.h"

enum { REPEAT_PREDICTIONS = 256, SHORTEST_RUN = 3, LONG_RUN = 63 };

typedef enum Prediction { FROM_LEFT, FROM_ABOVE, FROM_ABOVE_LEFT, FROM_DELTA } Prediction;

typedef struct Palette {
    uint8_t colors[4][4];
} Palette;

typedef struct Codebooks {
    const Etc1sData *data;
    Palette *endpoints;
    uint32_t *selectors; // two bits for each texel, the first lowest
    Huffman predictions, endpoint_deltas, selector_symbols, selector_runs;
    size_t history_size;
} Codebooks;

typedef struct Slice {
    const Codebooks *books;
    BitStream stream;
    uint32_t predictions; // the latest symbol, for a square of four blocks
    size_t prediction_run, selector_run;
    uint32_t *history; // of selectors, the most used drifting to the front
    size_t history_next;
} Slice;

static Palette palette_of(const uint32_t base[3], uint32_t intensity) {
    static const int modifiers[][2] = {{2, 8},   {5, 17},  {9, 29},   {13, 42},
                                       {18, 60}, {24, 80}, {33, 106}, {47, 183}};
    const int *modifier = modifiers[intensity];
    const int steps[] = {-modifier[1], -modifier[0], modifier[0], modifier[1]};
    Palette palette;
    for (size_t i = 0; i < 4; i++) {
        for (size_t c = 0; c < 3; c++) {
            int value = (int)(base[c] << 3 | base[c] >> 2) + steps[i];
            value = value < 0 ? 0 : value;
            palette.colors[i][c] = (uint8_t)(value > UINT8_MAX ? UINT8_MAX : value);
        }
        palette.colors[i][3] = UINT8_MAX;
    }
    return palette;
}

static bool read_endpoints(Codebooks *books, Arena *arena) {
    BitStream stream = {.bytes = books->data->endpoints};
    Huffman color_deltas[3];
    for (size_t i = 0; i < 3; i++) {
        color_deltas[i] = huffman_read(&stream, arena);
    }
    Huffman intensity_deltas = huffman_read(&stream, arena);
    bool is_grey = bits_take(&stream, 1);
    uint32_t base[] = {16, 16, 16};
    uint32_t intensity = 0;
    books->endpoints = ARENA_NEW(arena, Palette, books->data->endpoint_count);
    for (size_t i = 0; i < books->data->endpoint_count; i++) {
        intensity = (intensity + huffman_take(&stream, &intensity_deltas)) % 8;
        for (size_t c = 0; c < 3; c++) {
            const Huffman *deltas = &color_deltas[(base[c] > 9) + (base[c] > 21)];
            base[c] = c && is_grey ? base[0] : (base[c] + huffman_take(&stream, deltas)) % 32;
        }
        books->endpoints[i] = palette_of(base, intensity);
    }
    return !stream.damaged;
}

static bool read_selectors(Codebooks *books, Arena *arena) {
    BitStream stream = {.bytes = books->data->selectors};
    if (bits_take(&stream, 2)) {
        return false;
    }
    bool is_raw = bits_take(&stream, 1);
    Huffman changes = is_raw ? (Huffman){0} : huffman_read(&stream, arena);
    books->selectors = ARENA_NEW(arena, uint32_t, books->data->selector_count);
    for (size_t i = 0; i < books->data->selector_count; i++) {
        bool is_whole = is_raw || !i;
        uint32_t selector = is_whole ? 0 : books->selectors[i - 1];
        for (unsigned row = 0; row < BLOCK_SIDE; row++) {
            uint32_t byte = is_whole ? bits_take(&stream, 8) : huffman_take(&stream, &changes);
            selector ^= (byte & 0xff) << 8 * row;
        }
        books->selectors[i] = selector;
    }
    return !stream.damaged;
}

static bool read_tables(Codebooks *books, Arena *arena) {
    BitStream stream = {.bytes = books->data->tables};
    books->predictions = huffman_read(&stream, arena);
    books->endpoint_deltas = huffman_read(&stream, arena);
    books->selector_symbols = huffman_read(&stream, arena);
    books->selector_runs = huffman_read(&stream, arena);
    books->history_size = bits_take(&stream, 13);
    return !stream.damaged;
}

// In pieces of `width` bits, each followed by a bit that says whether another comes.
static size_t take_count(BitStream *stream, unsigned width) {
    size_t count = 0;
    bool more = true;
    for (unsigned shift = 0; more && shift < 32; shift += width) {
        count |= (size_t)bits_take(stream, width) << shift;
        more = bits_take(stream, 1);
    }
    return count;
}

static uint32_t take_predictions(Slice *slice) {
    if (slice->prediction_run) {
        slice->prediction_run--;
        return slice->predictions;
    }
    uint32_t symbol = huffman_take(&slice->stream, &slice->books->predictions);
    if (symbol == REPEAT_PREDICTIONS) {
        slice->prediction_run = take_count(&slice->stream, 4) + SHORTEST_RUN - 1;
    } else {
        slice->predictions = symbol;
    }
    return slice->predictions;
}

// The place in the history, or in the codebook below that.
static size_t take_selector_symbol(Slice *slice) {
    const Codebooks *books = slice->books;
    size_t first_recalled = books->data->selector_count;
    if (!slice->selector_run) {
        size_t symbol = huffman_take(&slice->stream, &books->selector_symbols);
        if (symbol != first_recalled + books->history_size) {
            return symbol;
        }
        size_t run = huffman_take(&slice->stream, &books->selector_runs);
        slice->selector_run =
            (run == LONG_RUN ? take_count(&slice->stream, 7) : run) + SHORTEST_RUN;
    }
    slice->selector_run--;
    return first_recalled;
}

static uint32_t take_selector(Slice *slice) {
    const Codebooks *books = slice->books;
    size_t symbol = take_selector_symbol(slice);
    if (symbol < books->data->selector_count) {
        slice->history[slice->history_next++] = (uint32_t)symbol;
        if (slice->history_next >= books->history_size) {
            slice->history_next = books->history_size / 2;
        }
        return books->selectors[symbol];
    }
    size_t place = symbol - books->data->selector_count;
    if (place >= books->history_size) {
        slice->stream.damaged = true;
        return 0;
    }
    uint32_t index = slice->history[place];
    slice->history[place] = slice->history[place / 2];
    slice->history[place / 2] = index;
    return books->selectors[index];
}

// `above` starts one block to the left of this one.
static size_t take_endpoint(Slice *slice, Prediction prediction, size_t before,
                            const size_t *above) {
    if (prediction == FROM_DELTA) {
        size_t delta = huffman_take(&slice->stream, &slice->books->endpoint_deltas);
        return (before + delta) % slice->books->data->endpoint_count;
    }
    return prediction == FROM_LEFT ? before : above[prediction == FROM_ABOVE];
}

static bool decode_slice(const Codebooks *books, Bytes bytes, const Image *image, Arena *arena) {
    size_t columns = blocks_along(image->width);
    Slice slice = {books,
                   {.bytes = bytes},
                   .history = ARENA_NEW(arena, uint32_t, books->history_size + 1),
                   .history_next = books->history_size / 2};
    uint32_t *squares = ARENA_NEW(arena, uint32_t, columns / 2 + 1);
    size_t *rows[] = {ARENA_NEW(arena, size_t, columns + 1), ARENA_NEW(arena, size_t, columns + 1)};
    size_t endpoint = 0;
    for (size_t y = 0; y < blocks_along(image->height) && !slice.stream.damaged; y++) {
        for (size_t x = 0; x < columns; x++) {
            if (x % 2 == 0 && y % 2 == 0) {
                squares[x / 2] = take_predictions(&slice);
            }
            Prediction prediction = squares[x / 2] >> (y % 2 * 4 + x % 2 * 2) & 3;
            endpoint = take_endpoint(&slice, prediction, endpoint, rows[(y + 1) % 2] + x);
            rows[y % 2][x + 1] = endpoint;
            Block block;
            uint32_t selector = take_selector(&slice);
            for (size_t i = 0; i < BLOCK_TEXELS; i++, selector >>= 2) {
                memcpy(block.texels[i], books->endpoints[endpoint].colors[selector & 3], 4);
            }
            block_store(&block, image, x, y);
        }
    }
    return !slice.stream.damaged;
}

bool etc1s_decode(const Etc1sData *data, const Image *image, Arena *scratch) {
    Codebooks books = {.data = data};
    if (!data->endpoint_count || !data->selector_count || !read_endpoints(&books, scratch) ||
        !read_selectors(&books, scratch) || !read_tables(&books, scratch) ||
        !decode_slice(&books, data->color, image, scratch)) {
        return false;
    }
    if (!data->alpha.size) {
        return true;
    }
    Image alpha = image_create(image->width, image->height, 4, SAMPLE_U8, scratch);
    if (!decode_slice(&books, data->alpha, &alpha, scratch)) {
        return false;
    }
    for (size_t i = 0; i < image_area(image); i++) {
        ((uint8_t *)image->pixels)[4 * i + 3] = ((const uint8_t *)alpha.pixels)[4 * i + 1];
    }
    return true;
}
