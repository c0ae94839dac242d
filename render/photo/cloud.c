#include "photo/cloud.h"

#include <sys/param.h>

#include "base/memory.h"
#include "image/npy.h"
#include "image/npz.h"
#include "model/ply/table.h"

enum { FEWEST_COLUMNS = 3, MOST_COLUMNS = 8, PROBES = 1024 };

// Coordinates of a real sweep are 0 or lie between these; other bytes read as floats seldom do.
static const double SMALLEST = 1e-12, LARGEST = 1e8;

static double raw_number(Bytes file, size_t index) {
    return number_load(NUMBER_F32, file.data + index * sizeof(float));
}

// A raw file does not say how many numbers a point has. With the right count, each number is most
// like the one a whole point before it.
static size_t count_columns(Bytes file) {
    size_t numbers = file.size / sizeof(float), best = 0;
    size_t step = (numbers / PROBES) | 1;
    double least = INFINITY;
    for (size_t columns = FEWEST_COLUMNS; columns <= MOST_COLUMNS; columns++) {
        double change = 0;
        for (size_t i = MOST_COLUMNS; i < numbers; i += step) {
            for (size_t k = i; k < MIN(i + MOST_COLUMNS, numbers); k++) {
                change += lesser(fabs(raw_number(file, k) - raw_number(file, k - columns)), 4);
            }
        }
        if (numbers % columns == 0 && change < 0.95 * least) {
            least = change;
            best = columns;
        }
    }
    return best;
}

static bool holds_coordinates(const Cloud *cloud) {
    size_t probed = 0, odd = 0;
    for (size_t i = 0; i < cloud->count; i += cloud->count / PROBES + 1, probed++) {
        Vec3 size = vec3_abs(cloud_point(cloud, i));
        odd += size.x > LARGEST || size.y > LARGEST || size.z > LARGEST ||
               (size.x > 0 && size.x < SMALLEST) || (size.z > 0 && size.z < SMALLEST);
    }
    return 4 * odd <= probed;
}

static bool read_raw(Bytes file, size_t columns, Cloud *cloud, Error *error) {
    size_t stride = (columns ? columns : count_columns(file)) * sizeof(float);
    if (stride < FEWEST_COLUMNS * sizeof(float) || file.size % stride) {
        return FAIL(error, ERROR_INVALID,
                    "the point cloud is no NPY, NPZ, PCD or PLY file, and its %zu bytes are no "
                    "whole number of raw points with 3 or more float32 numbers each; it may be cut "
                    "short, or point_columns may be wrong",
                    file.size);
    }
    *cloud = cloud_at(file.data, file.size / stride, stride, sizeof(float), NUMBER_F32);
    return holds_coordinates(cloud) ||
           FAIL(error, ERROR_INVALID,
                "the point cloud is no NPY, NPZ, PCD or PLY file, and does not hold raw float32 "
                "coordinates either");
}

static bool read_array_of_points(Bytes file, Arena *arena, Cloud *cloud, Error *error) {
    NpyHeader header;
    if (!npy_read_header(&(Reader){.file = file, .format = "NPY", .scratch = arena, .error = error},
                         &header)) {
        return false;
    }
    const Array *array = &header.array;
    // Points are usually rows, but the nuScenes tools keep them as columns.
    bool by_columns = header.axes[0].length >= FEWEST_COLUMNS &&
                      header.axes[0].length <= MOST_COLUMNS &&
                      header.axes[1].length > 2 * MOST_COLUMNS;
    NpyAxis points = header.axes[by_columns], columns = header.axes[!by_columns];
    if (header.axis_count != 2 || columns.length < FEWEST_COLUMNS || columns.length > 64) {
        return FAIL(error, ERROR_INVALID,
                    "the array's shape is %s, but a point cloud's is N×3, N×4 or the like, with "
                    "x, y and z first",
                    header.shape);
    }
    if (points.length > (file.size - array->offset) / array->size / columns.length) {
        return FAIL(error, ERROR_INVALID, "the NPY file is truncated: it ends after %zu bytes",
                    file.size);
    }
    const uint8_t *data = file.data + array->offset;
    size_t stride = points.stride * array->size, step = columns.stride * array->size;
    if (array->kind == 'f' && array->size >= sizeof(float) && !array->big_endian) {
        *cloud = cloud_at(data, points.length, stride, step,
                          array->size == sizeof(float) ? NUMBER_F32 : NUMBER_F64);
        return true;
    }
    float *numbers = ARENA_NEW(arena, float, 3 * points.length);
    for (size_t i = 0; i < 3 * points.length; i++) {
        numbers[i] = array_number(array, data + i / 3 * stride + i % 3 * step);
    }
    *cloud = cloud_at(numbers, points.length, 3 * sizeof(float), sizeof(float), NUMBER_F32);
    return true;
}

static bool read_ply_vertices(PlyTable *table, Arena *arena, Cloud *cloud) {
    for (size_t i = 0; i < table->elements.count; i++) {
        PlyElement *element = &table->elements.items[i];
        const PlyProperty *x = ply_property(element, "x"), *y = ply_property(element, "y");
        const PlyProperty *z = ply_property(element, "z");
        Vec3 *points = x && y && z ? ARENA_NEW(arena, Vec3, element->count) : NULL;
        for (size_t row = 0; row < element->count && element->properties.count; row++) {
            if (!ply_read_row(table, element, row)) {
                return false;
            }
            if (points) {
                points[row] = (Vec3){x->value, y->value, z->value};
            }
        }
        if (points) {
            *cloud = cloud_at(points, element->count, sizeof(Vec3), sizeof(double), NUMBER_F64);
            return true;
        }
    }
    return REFUSE(table->import, "the PLY has no element with x, y and z");
}

static bool read_ply(Bytes file, const Limits *limits, Arena *arena, Cloud *cloud, Error *error) {
    Rig rig = {0};
    Import import = {.rig = &rig, .limits = limits, .error = error};
    PlyTable table;
    bool read = ply_open(&import, file, &table) && read_ply_vertices(&table, arena, cloud);
    arena_free(&import.scratch);
    return read;
}

bool cloud_read(Bytes file, size_t columns, const Limits *limits, Arena *arena, Cloud *cloud,
                Error *error) {
    static const char *const usual_names[] = {"points", "data", "xyz", NULL};
    if (bytes_start_with(file, "PK\3\4")) {
        return npz_member(file, usual_names, limits->unpacked_bytes, arena, &file, error) &&
               read_array_of_points(file, arena, cloud, error);
    }
    if (bytes_start_with(file, "\x93NUMPY")) {
        return read_array_of_points(file, arena, cloud, error);
    }
    if (bytes_start_with(file, "ply\n") || bytes_start_with(file, "ply\r")) {
        return read_ply(file, limits, arena, cloud, error);
    }
    if (bytes_start_with(file, "# .PCD") || bytes_start_with(file, "VERSION") ||
        bytes_start_with(file, "FIELDS")) {
        return cloud_read_pcd(file, limits, arena, cloud, error);
    }
    if (bytes_start_with(file, "LASF")) {
        return FAIL(error, ERROR_INVALID,
                    "LAS and LAZ are not read; save the points as NPY or PLY");
    }
    return read_raw(file, columns, cloud, error);
}
