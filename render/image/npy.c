// NumPy's file for one array: a Python dictionary that describes it, then the numbers.
#include "image/npy.h"

#include <ctype.h>
#include <endian.h>
#include <stdlib.h>

enum { MOST_CHANNELS = 4 };

// The text after `'key':`, or an empty one.
static const char *value_of(const char *header, const char *key) {
    const char *found = strstr(header, key);
    return found ? found + strlen(key) + strspn(found + strlen(key), "'\": ") : "";
}

static bool parse_type(const Reader *reader, const char *header, Array *array) {
    const char *type = value_of(header, "descr");
    size_t length = strcspn(type, "'\"");
    if (length != 3 || !strchr("<>|=", type[0]) || !strchr("fiub", type[1]) ||
        !strchr(type[1] == 'f' ? "248" : "1248", type[2])) {
        return FAIL(reader->error, ERROR_INVALID,
                    "the NPY file's dtype is '%.*s'; save plain integers or floats",
                    (int)(length < 16 ? length : 16), type);
    }
    array->big_endian = type[0] == '>';
    array->kind = (char)(type[1] == 'b' ? 'u' : type[1]);
    array->size = (size_t)(type[2] - '0');
    return true;
}

// The number of axes, or 0 if the tuple is not understood.
static size_t parse_axes(const char *tuple, bool fortran_order, NpyAxis *axes) {
    size_t count = 0;
    if (*tuple++ != '(') {
        return 0;
    }
    while (count < NPY_MOST_AXES && isdigit((unsigned char)*tuple)) {
        char *end = NULL;
        axes[count++].length = strtoul(tuple, &end, 10);
        tuple = end + strspn(end, "L, ");
    }
    for (size_t i = 0, stride = 1; i < count; i++) {
        NpyAxis *axis = &axes[fortran_order ? i : count - 1 - i];
        axis->stride = stride;
        stride *= axis->length;
    }
    return *tuple == ')' ? count : 0;
}

static bool parse_shape(const Reader *reader, NpyHeader *header) {
    Array *array = &header->array;
    const NpyAxis *axes = header->axes;
    size_t count = header->axis_count;
    for (; count > 3 && axes->length == 1; count--) {
        axes++; // a batch of one
    }
    NpyAxis channels = {.length = 1};
    if (count == 3) {
        channels = axes[2].length <= MOST_CHANNELS ? axes[2] : *axes++;
    }
    if (count < 2 || count > 3 || channels.length < 1 || channels.length > MOST_CHANNELS) {
        return FAIL(reader->error, ERROR_INVALID,
                    "the NPY file's shape is %s, not that of one image: H×W, H×W×C or C×H×W",
                    header->shape);
    }
    array->height = axes[0].length;
    array->y_stride = axes[0].stride;
    array->width = axes[1].length;
    array->x_stride = axes[1].stride;
    array->channels = (int)channels.length;
    array->channel_stride = channels.stride;
    return true;
}

bool npy_read_header(const Reader *reader, NpyHeader *header) {
    Bytes file = reader->file;
    if (file.size < 12) {
        return FAIL_TRUNCATED(reader);
    }
    size_t start = file.data[6] == 1 ? 10 : 12;
    uint32_t length = 0;
    memcpy(&length, file.data + 8, start - 8);
    length = le32toh(length);
    if (length > file.size - start) {
        return FAIL_TRUNCATED(reader);
    }
    char *text = arena_alloc(reader->scratch, (size_t)length + 1, 1);
    memcpy(text, file.data + start, length);
    const char *tuple = value_of(text, "shape");
    size_t shown = strcspn(tuple, ")");
    *header = (NpyHeader){
        .array.offset = start + length,
        .shape = arena_printf(reader->scratch, "%.*s)", (int)(shown < 64 ? shown : 64), tuple)};
    header->axis_count = parse_axes(tuple, *value_of(text, "fortran_order") == 'T', header->axes);
    return parse_type(reader, text, &header->array);
}

bool read_npy(const Reader *reader) {
    NpyHeader header;
    return npy_read_header(reader, &header) && parse_shape(reader, &header) &&
           read_array(reader, &header.array);
}
