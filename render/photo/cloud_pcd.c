// A text header names each point's fields. The points follow as text, as binary rows, or as binary
// columns compressed with LZF.
#include "photo/cloud.h"

#include "model/words.h"

enum { MOST_FIELDS = 1024 };

typedef struct Header {
    Bytes fields, sizes, types, counts, encoding; // what follows each keyword
    double points;
    Bytes data;
} Header;

// Where x, y and z lie in a point.
typedef struct Layout {
    size_t word[3], byte[3];
    size_t row_bytes, number_size;
} Layout;

static Header read_header(Bytes file) {
    Header header = {.points = -1};
    for (Bytes line; !header.encoding.size && text_take_line(&file, &line);) {
        Bytes key = text_take_word(&line);
        if (word_is(key, "points")) {
            word_number(text_take_word(&line), &header.points);
        }
        header.fields = word_is(key, "fields") ? line : header.fields;
        header.sizes = word_is(key, "size") ? line : header.sizes;
        header.types = word_is(key, "type") ? line : header.types;
        header.counts = word_is(key, "count") ? line : header.counts;
        header.encoding = word_is(key, "data") ? text_take_word(&line) : header.encoding;
    }
    header.data = file;
    return header;
}

static bool find_layout(Header header, Layout *layout) {
    static const char *const axes[] = {"x", "y", "z"};
    unsigned found = 0;
    size_t words = 0;
    for (Bytes name; (name = text_take_word(&header.fields)).size;) {
        double size = 0, count = 1;
        word_number(text_take_word(&header.sizes), &size);
        word_number(text_take_word(&header.counts), &count);
        bool is_float = word_is(text_take_word(&header.types), "f") && (size == 4 || size == 8);
        if (!(size >= 1 && size <= 8 && count >= 1 && count <= MOST_FIELDS)) {
            return false;
        }
        for (int axis = 0; axis < 3; axis++) {
            if (word_is(name, axes[axis]) && is_float &&
                (!found || layout->number_size == (size_t)size)) {
                layout->word[axis] = words;
                layout->byte[axis] = layout->row_bytes;
                layout->number_size = (size_t)size;
                found |= 1U << axis;
            }
        }
        words += (size_t)count;
        layout->row_bytes += (size_t)size * (size_t)count;
    }
    return found == 7;
}

static bool read_text(Bytes text, const Layout *layout, size_t count, Arena *arena, Cloud *cloud) {
    if (count > text.size / 5) {
        return false;
    }
    double *numbers = ARENA_NEW(arena, double, 3 * count);
    size_t read = 0;
    Bytes line;
    for (size_t point = 0; point < count && text_take_line(&text, &line); point++) {
        Bytes word;
        for (size_t column = 0; (word = text_take_word(&line)).size; column++) {
            for (size_t axis = 0; axis < 3; axis++) {
                read +=
                    layout->word[axis] == column && word_number(word, &numbers[3 * point + axis]);
            }
        }
    }
    *cloud = cloud_at(numbers, count, 3 * sizeof(double), sizeof(double), NUMBER_F64);
    return read == 3 * count;
}

// A control byte under 32 counts literal bytes. Any other repeats earlier output.
static bool expand_lzf(Bytes in, uint8_t *out, size_t size) {
    size_t at = 0, done = 0;
    while (at < in.size && done < size) {
        size_t control = in.data[at++], length = control >> 5;
        if (!length) {
            length = control + 1;
            if (length > in.size - at || length > size - done) {
                return false;
            }
            memcpy(out + done, in.data + at, length);
            at += length;
            done += length;
            continue;
        }
        if (in.size - at < (length == 7 ? 2U : 1U)) {
            return false;
        }
        length += 2 + (length == 7 ? in.data[at++] : 0);
        size_t back = ((control & 31) << 8) + in.data[at++] + 1;
        if (back > done || length > size - done) {
            return false;
        }
        for (; length; length--, done++) {
            out[done] = out[done - back];
        }
    }
    return done == size;
}

static bool read_binary(const Header *header, const Layout *layout, size_t count, Arena *arena,
                        Cloud *cloud) {
    enum { SIZES = 8, GREATEST_GAIN = 88 };
    Bytes data = header->data;
    size_t size = count * layout->row_bytes;
    bool columns = word_is(header->encoding, "binary_compressed");
    if (columns && data.size >= SIZES && size / GREATEST_GAIN <= data.size) {
        uint8_t *expanded = arena_alloc_raw(arena, size, 1);
        if (!expand_lzf((Bytes){data.data + SIZES, data.size - SIZES}, expanded, size)) {
            return false;
        }
        data = (Bytes){expanded, size};
    }
    if (data.size < size) {
        return false;
    }
    *cloud = (Cloud){.count = count,
                     .stride = columns ? layout->number_size : layout->row_bytes,
                     .type = layout->number_size == sizeof(float) ? NUMBER_F32 : NUMBER_F64};
    for (int axis = 0; axis < 3; axis++) {
        cloud->first[axis] = data.data + layout->byte[axis] * (columns ? count : count > 0);
    }
    return true;
}

bool cloud_read_pcd(Bytes file, const Limits *limits, Arena *arena, Cloud *cloud, Error *error) {
    Header header = read_header(file);
    Layout layout = {0};
    if (!header.encoding.size || !(header.points >= 0) || !find_layout(header, &layout)) {
        return FAIL(
            error, ERROR_INVALID,
            "the PCD file's header must have POINTS, DATA, and FIELDS x, y and z as floats");
    }
    if (header.points * (double)layout.row_bytes > (double)limits->unpacked_bytes) {
        return FAIL(error, ERROR_INVALID, "the PCD file's %.0f points take more than %zu bytes",
                    header.points, limits->unpacked_bytes);
    }
    size_t count = (size_t)header.points;
    return (word_is(header.encoding, "ascii")
                ? read_text(header.data, &layout, count, arena, cloud)
                : read_binary(&header, &layout, count, arena, cloud)) ||
           FAIL(error, ERROR_INVALID,
                "the PCD file is cut short or damaged: it does not hold its %zu points", count);
}
