// Rendered pictures are full of repeats, which ISA-L finds fast. A photo has nearly none, and
// coding its bytes one by one is several times as fast as searching, and no larger.
#include "image/deflate.h"

#include <endian.h>
#include <isa-l/igzip_lib.h>
#include <stdlib.h>

#include "base/memory.h"

enum {
    SAMPLE_SPACING = 61, // a prime, so that samples fall on every channel and column
    SAMPLE_BYTES = 8,
    LEAST_BYTES = 16384, // for a code's table to be worth its room
    END_OF_BLOCK = 256
};

// A piece is searched if at least this share of its samples repeat the pixel before.
#define REPEAT_SHARE 0.4

typedef struct Searcher {
    struct isal_zstream stream;
    uint8_t tables[ISAL_DEF_LVL1_LARGE];
} Searcher;

typedef struct BitWriter {
    uint8_t *out;
    uint64_t bits;
    unsigned count;
} BitWriter;

// A code has at most 15 bits.
size_t deflate_piece_bound(size_t size) {
    return 2 * size + 1024;
}

static bool is_noisy(Bytes rows, size_t step) {
    size_t samples = 0;
    size_t repeats = 0;
    for (size_t i = step; i + SAMPLE_BYTES <= rows.size; i += 4 * SAMPLE_SPACING, samples++) {
        repeats += memcmp(rows.data + i, rows.data + i - step, SAMPLE_BYTES) == 0;
    }
    return rows.size >= LEAST_BYTES && (double)repeats < REPEAT_SHARE * (double)samples;
}

static void feed(struct isal_zstream *stream, size_t size, uint16_t flush) {
    stream->avail_in = (uint32_t)size;
    stream->flush = flush;
    if (isal_deflate(stream) != COMP_OK || stream->avail_out == 0) {
        abort(); // only for want of room
    }
}

static uint8_t *deflate_repeats(Bytes rows, bool last, uint8_t *out) {
    Searcher *searcher = memory_resize(NULL, 1, sizeof *searcher);
    struct isal_zstream *stream = &searcher->stream;
    isal_deflate_init(stream);
    stream->level = 1;
    stream->level_buf = searcher->tables;
    stream->level_buf_size = sizeof searcher->tables;
    stream->next_in = (uint8_t *)rows.data;
    stream->next_out = out;
    stream->avail_out = (uint32_t)deflate_piece_bound(rows.size);
    // Where ISA-L 2.30's fast loop starts a stream, it hashes the stream's own address, and now and
    // then the same rows give other bytes. A first byte by itself takes another path.
    feed(stream, 1, SYNC_FLUSH);
    stream->end_of_stream = last;
    feed(stream, rows.size - 1, last ? NO_FLUSH : FULL_FLUSH);
    out = stream->next_out;
    free(searcher);
    return out;
}

static inline void put_bits(BitWriter *writer, uint64_t bits, unsigned count) {
    writer->bits |= bits << writer->count;
    writer->count += count;
}

// Leaves room for 56 more bits.
static inline void flush_bytes(BitWriter *writer) {
    uint64_t word = htole64(writer->bits);
    memcpy(writer->out, &word, sizeof word);
    writer->out += writer->count / 8;
    writer->bits >>= writer->count & ~7U;
    writer->count &= 7;
}

// ISA-L gives every byte a code, even one that the samples missed.
static void build_code(Bytes rows, struct isal_hufftables *code) {
    struct isal_huff_histogram histogram = {0};
    for (size_t i = 0; i + SAMPLE_BYTES <= rows.size; i += SAMPLE_SPACING) {
        for (size_t j = 0; j < SAMPLE_BYTES; j++) {
            histogram.lit_len_histogram[rows.data[i + j]]++;
        }
    }
    isal_create_hufftables(code, &histogram);
}

static inline BitWriter join_three(const struct isal_hufftables *code, const uint8_t *in) {
    BitWriter three = {0};
    for (int i = 2; i >= 0; i--) {
        unsigned length = code->lit_table_sizes[in[i]];
        three.bits = three.bits << length | code->lit_table[in[i]];
        three.count += length;
    }
    return three;
}

static uint8_t *deflate_literals(Bytes rows, bool last, uint8_t *out) {
    struct isal_hufftables code;
    build_code(rows, &code);
    const uint16_t *codes = code.lit_table;
    const uint8_t *lengths = code.lit_table_sizes;
    code.deflate_hdr[0] &= ~1; // not the final block
    BitWriter writer = {.out = mempcpy(out, code.deflate_hdr, code.deflate_hdr_count)};
    put_bits(&writer, code.deflate_hdr[code.deflate_hdr_count], code.deflate_hdr_extra_bits);
    const uint8_t *in = rows.data;
    const uint8_t *end = in + rows.size;
    for (; end - in >= 6; in += 6) {
        BitWriter first = join_three(&code, in);
        BitWriter second = join_three(&code, in + 3);
        put_bits(&writer, first.bits, first.count);
        if (writer.count + second.count >= 64) { // seldom, as most codes are short
            flush_bytes(&writer);
        }
        put_bits(&writer, second.bits, second.count);
        flush_bytes(&writer);
    }
    for (; in < end; in++) {
        put_bits(&writer, codes[*in], lengths[*in]);
        flush_bytes(&writer);
    }
    put_bits(&writer, codes[END_OF_BLOCK], lengths[END_OF_BLOCK]);
    flush_bytes(&writer);
    // An empty stored block reaches the next byte.
    put_bits(&writer, last, 3);
    put_bits(&writer, 0, -writer.count & 7);
    put_bits(&writer, 0xFFFF0000, 32);
    flush_bytes(&writer);
    return writer.out;
}

uint8_t *deflate_piece(Bytes rows, size_t step, bool last, uint8_t *out) {
    return is_noisy(rows, step) ? deflate_literals(rows, last, out)
                                : deflate_repeats(rows, last, out);
}
