// PFM, PGM and PPM: three numbers in text, then the samples.
#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#include "image/array.h"

// Skips white space and comments. NAN if there is no number.
static double next_number(Bytes file, size_t *offset) {
    bool comment = false;
    for (; *offset < file.size; ++*offset) {
        uint8_t letter = file.data[*offset];
        comment = letter == '#' || (comment && letter != '\n');
        if (!comment && !isspace(letter)) {
            break;
        }
    }
    char word[64] = {0};
    for (size_t i = 0; i + 1 < sizeof word && *offset < file.size && !isspace(file.data[*offset]);
         i++) {
        word[i] = (char)file.data[(*offset)++];
    }
    char *end = NULL;
    double number = strtod(word, &end);
    return end == word || *end ? NAN : number;
}

static bool is_count(double number) {
    return number >= 1 && number <= INT32_MAX && number == floor(number);
}

bool read_netpbm(const Reader *reader) {
    Bytes file = reader->file;
    bool floats = tolower(file.data[1]) == 'f';
    size_t offset = 2;
    double width = next_number(file, &offset);
    double height = next_number(file, &offset);
    // For floats only its sign counts, which is the byte order; else it is the greatest value.
    double range = next_number(file, &offset);
    if (offset++ == file.size) {
        return FAIL_TRUNCATED(reader);
    }
    if (!is_count(width) || !is_count(height) || !(floats ? fabs(range) > 0 : is_count(range))) {
        return FAIL_DAMAGED(reader, "its header does not give a width, a height and a range");
    }
    size_t channels = file.data[1] == 'F' || file.data[1] == '6' ? 3 : 1;
    size_t integer_size = range > UINT8_MAX ? 2 : 1;
    Array array = {.width = (size_t)width,
                   .height = (size_t)height,
                   .channels = (int)channels,
                   .kind = floats ? 'f' : 'u',
                   .size = floats ? sizeof(float) : integer_size,
                   .big_endian = range > 0,
                   .bottom_up = floats,
                   .x_stride = channels,
                   .y_stride = channels * (size_t)width,
                   .channel_stride = 1};
    // A header written on Windows ends in CR LF; the length tells that from a sample of 10.
    bool crlf = offset < file.size && file.data[offset - 1] == '\r' && file.data[offset] == '\n' &&
                (double)(file.size - offset) > width * height * (double)(channels * array.size);
    array.offset = offset + crlf;
    reader->tags->bottom_up = array.bottom_up;
    return read_array(reader, &array);
}
