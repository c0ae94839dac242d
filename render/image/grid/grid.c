#include "image/grid/grid.h"

#include <endian.h>
#include <inttypes.h>
#include <math.h>

#include "image/npy.h"

bool grid_allocate(const Reader *reader, const int64_t size[3], Grid *grid) {
    bool fits = true;
    for (int axis = 0; axis < 3; axis++) {
        fits &= size[axis] >= 1 && size[axis] <= GRID_LONGEST_SIDE;
    }
    if (!fits || size[0] * size[1] * size[2] > GRID_MOST_CELLS) {
        return FAIL(reader->error, ERROR_INVALID,
                    "it has %" PRId64 " × %" PRId64 " × %" PRId64 " cells; a grid has from 1 to %d "
                    "along a side, and at most 512³ in all",
                    size[0], size[1], size[2], GRID_LONGEST_SIDE);
    }
    *grid = (Grid){(int)size[0], (int)size[1], (int)size[2], NULL};
    grid->cells = ARENA_NEW(reader->arena, float, grid_cell_count(grid));
    return true;
}

static void read_row(const Array *array, const uint8_t *in, NpyAxis x, float *out) {
    bool native = array->kind == 'f' && array->size == sizeof(float) && x.stride == 1 &&
                  array->big_endian == (BYTE_ORDER == BIG_ENDIAN);
    if (native) {
        memcpy(out, in, x.length * sizeof(float));
    }
    for (size_t i = 0; !native && i < x.length; i++) {
        out[i] = array_number(array, in + i * x.stride * array->size);
    }
}

static bool read_npy_grid(const Reader *reader, Grid *grid) {
    NpyHeader header;
    if (!npy_read_header(reader, &header)) {
        return false;
    }
    const NpyAxis *axes = header.axes;
    size_t count = header.axis_count;
    // One channel, or a batch of one.
    count -= count > 3 && axes[count - 1].length == 1;
    for (; count > 3 && axes->length == 1; count--) {
        axes++;
    }
    if (count != 3) {
        return FAIL(reader->error, ERROR_INVALID,
                    "the NPY file's shape is %s, but a grid has three axes: [z][y][x]",
                    header.shape);
    }
    NpyAxis z = axes[0], y = axes[1], x = axes[2];
    const Array *array = &header.array;
    size_t stored = (reader->file.size - array->offset) / array->size;
    if ((double)stored < (double)x.length * (double)y.length * (double)z.length) {
        return FAIL_TRUNCATED(reader);
    }
    if (!grid_allocate(reader, (int64_t[]){(int64_t)x.length, (int64_t)y.length, (int64_t)z.length},
                       grid)) {
        return false;
    }
    for (size_t row = 0; row < z.length * y.length; row++) {
        size_t first = row / y.length * z.stride + row % y.length * y.stride;
        read_row(array, reader->file.data + array->offset + first * array->size, x,
                 grid->cells + row * x.length);
    }
    return true;
}

// Simulations leave slightly negative values behind.
static bool clean_cells(Grid *grid, Error *error) {
    bool finite = true;
    for (size_t i = 0, count = grid_cell_count(grid); i < count; i++) {
        finite &= fabsf(grid->cells[i]) < INFINITY;
        grid->cells[i] = grid->cells[i] > 0 ? grid->cells[i] : 0;
    }
    return finite || FAIL(error, ERROR_INVALID, "it holds NaN or infinity in place of a density");
}

bool grid_decode(Bytes file, Arena *arena, Grid *grid, Error *error) {
    bool is_vdb = bytes_start_with(file, " BDV");
    if (!is_vdb && !bytes_start_with(file, "\x93NUMPY")) {
        return FAIL(error, ERROR_INVALID, "it is neither an NPY nor an OpenVDB file");
    }
    Arena scratch = {0};
    Reader reader = {.file = file,
                     .format = is_vdb ? "VDB" : "NPY",
                     .arena = arena,
                     .scratch = &scratch,
                     .error = error};
    bool read = is_vdb ? read_vdb(&reader, grid) : read_npy_grid(&reader, grid);
    arena_free(&scratch);
    return read && clean_cells(grid, error);
}
