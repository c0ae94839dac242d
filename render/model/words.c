#include "model/words.h"

#include <stdlib.h>

static bool is_space(uint8_t byte) {
    return byte <= ' ' && (byte == ' ' || (byte >= '\t' && byte <= '\r'));
}

static void skip(Bytes *text, size_t count) {
    *text = (Bytes){text->data + count, text->size - count};
}

bool text_take_line(Bytes *text, Bytes *line) {
    if (!text->size) {
        return false;
    }
    size_t size = 0;
    while (size < text->size && text->data[size] != '\n' && text->data[size] != '\r') {
        size++;
    }
    *line = (Bytes){text->data, size};
    skip(text, size);
    skip(text, bytes_start_with(*text, "\r\n") ? 2 : text->size > 0);
    return true;
}

Bytes text_take_word(Bytes *text) {
    size_t start = 0;
    while (start < text->size && is_space(text->data[start])) {
        start++;
    }
    size_t end = start;
    while (end < text->size && !is_space(text->data[end])) {
        end++;
    }
    Bytes word = {text->data + start, end - start};
    skip(text, end);
    return word;
}

Bytes text_trim(Bytes text) {
    while (text.size && is_space(text.data[0])) {
        skip(&text, 1);
    }
    while (text.size && is_space(text.data[text.size - 1])) {
        text.size--;
    }
    return text;
}

bool word_is(Bytes word, const char *keyword) {
    size_t i = 0;
    for (; i < word.size && keyword[i]; i++) {
        uint8_t byte = word.data[i];
        if ((byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte) != keyword[i]) {
            return false;
        }
    }
    return i == word.size && !keyword[i];
}

// Nearly all numbers in a model are these. With up to 15 digits, one division is as exact as
// strtod, and several times faster.
static bool read_short_decimal(Bytes word, double *value) {
    size_t first = word.data[0] == '-';
    int64_t digits = 0;
    int64_t divisor = 0; // until the point
    if (word.size > 15 || word.data[word.size - 1] < '0') {
        return false;
    }
    for (size_t i = first; i < word.size; i++) {
        if (word.data[i] >= '0' && word.data[i] <= '9') {
            digits = digits * 10 + (word.data[i] - '0');
            divisor *= 10;
        } else if (word.data[i] == '.' && !divisor) {
            divisor = 1;
        } else {
            return false;
        }
    }
    *value = (double)(first ? -digits : digits) / (double)(divisor ? divisor : 1);
    return true;
}

bool word_number(Bytes word, double *value) {
    char text[128];
    if (!word.size || word.size >= sizeof text) {
        return false;
    }
    if (read_short_decimal(word, value)) {
        return true;
    }
    for (size_t i = 0; i < word.size; i++) {
        text[i] = (char)(word.data[i] == ',' && i + 1 < word.size ? '.' : word.data[i]);
    }
    text[word.size] = '\0';
    char *end = NULL;
    double number = strtod(text, &end);
    // "1.#IND" and the like are how Microsoft's C library once wrote what is not finite.
    if (end != text + word.size && (end == text || *end != '#')) {
        return false;
    }
    *value = *end ? NAN : number;
    return true;
}

char *word_copy(Bytes word, Arena *arena) {
    char *copy = ARENA_NEW(arena, char, word.size + 1);
    return word.size ? memcpy(copy, word.data, word.size) : copy;
}

static uint8_t *put_utf8(uint8_t *out, uint32_t code) {
    int trailing = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *out++ = (uint8_t)((trailing ? 0xff80U >> trailing : 0) | code >> 6 * trailing);
    while (trailing--) {
        *out++ = 0x80 | (code >> 6 * trailing & 0x3f);
    }
    return out;
}

// Not by iconv, whose converters are modules that a sandboxed worker cannot load.
Bytes text_as_utf8(Bytes file, Arena *arena) {
    size_t high = bytes_start_with(file, "\xff\xfe");
    if (!high && !bytes_start_with(file, "\xfe\xff")) {
        return file;
    }
    uint8_t *start = arena_alloc_raw(arena, file.size / 2, 3), *out = start;
    uint32_t surrogate = 0;
    for (size_t i = 2; i + 1 < file.size; i += 2) {
        uint32_t unit = (uint32_t)file.data[i + high] << 8 | file.data[i + 1 - high];
        bool leads = (unit & 0xfc00) == 0xd800;
        if (!leads) {
            out = put_utf8(out, surrogate ? 0x10000 + ((surrogate & 0x3ff) << 10 | (unit & 0x3ff))
                                          : unit);
        }
        surrogate = leads ? unit : 0;
    }
    return (Bytes){start, (size_t)(out - start)};
}

bool text_check(Import *import, Bytes file) {
    // Some writers leave zeros at the very end.
    while (file.size && !file.data[file.size - 1]) {
        file.size--;
    }
    const uint8_t *zero = memchr(file.data, 0, file.size);
    return !zero ||
           REFUSE(import, "the text is damaged: byte %zu is zero", (size_t)(zero - file.data));
}
