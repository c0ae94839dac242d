// OpenVDB's file format, from version 222 (OpenVDB 2.0) on, for the standard tree of floats: a root
// over nodes of 32³ and 16³ children, and leaves of 8³ voxels. The library is not used because it
// would add 55 MB and a thread pool to every worker, and trusts the sizes that a file states.
#include <blosc.h>
#include <sys/param.h>
#include <zlib.h>

#include "base/memory.h"
#include "image/array.h"
#include "image/grid/grid.h"

enum { OLDEST_VERSION = 222, UUID_LENGTH = 36, LEAF_LEVEL = 2, MOST_VALUES = 32 * 32 * 32 };
enum { ZIP = 1, ACTIVE_ONLY = 2, BLOSC = 4 }; // a grid's compression flags

// For the upper node, the lower node and the leaf: log₂ of the children along a side, and the
// voxels along a child's side.
static const int SIDE_BITS[] = {5, 4, 3}, CHILD_SIDES[] = {128, 8, 1};

// A cube of voxels: a leaf, or a tile of one value.
typedef struct Cube {
    int64_t origin[3], side;
    float value;
} Cube;

typedef struct Vdb {
    const Reader *reader;
    size_t at;
    bool damaged; // sticks, and every later read then gives zeros
    uint32_t compression;
    Array number; // how values are stored
    LIST_OF(Cube) leaves, tiles;
    int64_t low[3], high[3]; // the bounds of the active voxels; `high` is just past them
    uint8_t *unpacked;       // room for MOST_VALUES
} Vdb;

static Bytes take(Vdb *vdb, uint64_t size) {
    static const uint8_t zeros[MOST_VALUES * sizeof(float)];
    Bytes file = vdb->reader->file;
    vdb->damaged |= vdb->at > file.size || size > file.size - vdb->at;
    if (vdb->damaged) {
        return (Bytes){zeros, 0};
    }
    vdb->at += size;
    return (Bytes){file.data + vdb->at - size, size};
}

static uint64_t take_integer(Vdb *vdb, size_t size) {
    const uint8_t *bytes = take(vdb, size).data;
    uint64_t value = 0;
    while (size-- > 0) {
        value = value << 8 | bytes[size];
    }
    return value;
}

static Bytes take_string(Vdb *vdb) {
    return take(vdb, take_integer(vdb, 4));
}

static bool is(Bytes text, const char *word) {
    return text.size == strlen(word) && memcmp(text.data, word, text.size) == 0;
}

// Gives the entry "class".
static Bytes take_metadata(Vdb *vdb) {
    Bytes kind = {0};
    for (uint64_t left = take_integer(vdb, 4); left > 0 && !vdb->damaged; left--) {
        Bytes name = take_string(vdb);
        take_string(vdb); // the type
        Bytes value = take_string(vdb);
        kind = is(name, "class") ? value : kind;
    }
    return kind;
}

static bool is_set(const uint8_t *mask, size_t bit) {
    return mask[bit / 8] >> bit % 8 & 1;
}

static const uint8_t *take_compressed(Vdb *vdb, size_t size) {
    int64_t stored = vdb->compression & (ZIP | BLOSC) ? (int64_t)take_integer(vdb, 8) : 0;
    if (stored <= 0) {
        return take(vdb, size).data;
    }
    Bytes packed = take(vdb, (uint64_t)stored);
    size_t length = size;
    if (vdb->compression & BLOSC) {
        vdb->damaged |= blosc_cbuffer_validate(packed.data, packed.size, &length) != 0 ||
                        length != size ||
                        blosc_decompress_ctx(packed.data, vdb->unpacked, size, 1) != (int)size;
    } else {
        vdb->damaged |=
            uncompress(vdb->unpacked, &length, packed.data, packed.size) != Z_OK || length != size;
    }
    return vdb->unpacked;
}

// A node's values, of which only the active ones are looked at.
typedef struct Values {
    const uint8_t *bytes;
    bool active_only;
    size_t taken;
} Values;

static Values take_values(Vdb *vdb, const uint8_t *active, size_t count) {
    // By the byte that says how inactive values are stored: how many follow, and whether a mask
    // does.
    static const uint8_t inactive[] = {0, 0, 1, 0, 1, 2, 0}, masked[] = {0, 0, 0, 1, 1, 1, 0};
    enum { ALL_VALUES = 6 };
    uint64_t form = take_integer(vdb, 1);
    vdb->damaged |= form > ALL_VALUES;
    form = MIN(form, ALL_VALUES);
    take(vdb, inactive[form] * sizeof(float) + masked[form] * count / 8);
    Values values = {vdb->unpacked, vdb->compression & ACTIVE_ONLY && form != ALL_VALUES, 0};
    size_t stored = values.active_only ? 0 : count;
    for (size_t i = 0; values.active_only && i < count / 8; i++) {
        stored += (size_t)__builtin_popcount(active[i]);
    }
    if (stored > 0 || vdb->number.size == sizeof(float)) {
        values.bytes = take_compressed(vdb, stored * vdb->number.size);
    }
    return values;
}

// Call it for each active index in turn.
static float next_value(const Vdb *vdb, Values *values, size_t index) {
    size_t place = values->active_only ? values->taken++ : index;
    return array_number(&vdb->number, values->bytes + place * vdb->number.size);
}

static Cube child_of(const Cube *node, int level, size_t index) {
    Cube child = {.side = CHILD_SIDES[level]};
    for (int axis = 2; axis >= 0; axis--, index >>= SIDE_BITS[level]) {
        int64_t step = (int64_t)(index % (1U << SIDE_BITS[level]));
        child.origin[axis] = node->origin[axis] + step * child.side;
    }
    return child;
}

static void enclose(Vdb *vdb, const Cube *cube) {
    for (int axis = 0; axis < 3; axis++) {
        vdb->low[axis] = MIN(vdb->low[axis], cube->origin[axis]);
        vdb->high[axis] = MAX(vdb->high[axis], cube->origin[axis] + cube->side);
    }
}

// Once the bounds are past the limit nothing will be drawn, so nothing more need be kept.
static void add_tile(Vdb *vdb, Cube tile, float value) {
    tile.value = value;
    enclose(vdb, &tile);
    if (vdb->tiles.count <= GRID_MOST_CELLS / (8 * 8 * 8)) {
        *LIST_PUSH(vdb->reader->scratch, &vdb->tiles) = tile;
    }
}

// NOLINTNEXTLINE(misc-no-recursion): three levels deep
static void take_topology(Vdb *vdb, const Cube *node, int level) {
    size_t count = (size_t)1 << 3 * SIDE_BITS[level];
    const uint8_t *children = level < LEAF_LEVEL ? take(vdb, count / 8).data : NULL;
    const uint8_t *active = take(vdb, count / 8).data;
    Values values = children ? take_values(vdb, active, count) : (Values){0};
    for (size_t i = 0; i < count && !vdb->damaged; i++) {
        if (is_set(active, i) && children) {
            add_tile(vdb, child_of(node, level, i), next_value(vdb, &values, i));
        } else if (is_set(active, i)) {
            Cube voxel = child_of(node, level, i);
            enclose(vdb, &voxel);
        }
    }
    if (!children) {
        *LIST_PUSH(vdb->reader->scratch, &vdb->leaves) = *node;
    }
    for (size_t i = 0; children && i < count && !vdb->damaged; i++) {
        if (is_set(children, i)) {
            Cube child = child_of(node, level, i);
            take_topology(vdb, &child, level + 1);
        }
    }
}

static void take_root(Vdb *vdb) {
    static const Array single = {.kind = 'f', .size = sizeof(float)};
    take(vdb, 4 + sizeof(float)); // the number of buffers, and the background
    uint64_t tiles = take_integer(vdb, 4), children = take_integer(vdb, 4);
    for (uint64_t i = 0; i < tiles + children && !vdb->damaged; i++) {
        Cube cube = {.side = CHILD_SIDES[0] << SIDE_BITS[0]};
        for (int axis = 0; axis < 3; axis++) {
            cube.origin[axis] = (int32_t)take_integer(vdb, 4);
        }
        if (i >= tiles) {
            take_topology(vdb, &cube, 0);
            continue;
        }
        float value = array_number(&single, take(vdb, sizeof(float)).data);
        if (take_integer(vdb, 1)) {
            add_tile(vdb, cube, value);
        }
    }
}

static void fill(const Vdb *vdb, const Cube *cube, Grid *grid) {
    int64_t x = cube->origin[0] - vdb->low[0], y = cube->origin[1] - vdb->low[1],
            z = cube->origin[2] - vdb->low[2];
    for (int64_t k = z; k < z + cube->side; k++) {
        for (int64_t j = y; j < y + cube->side; j++) {
            float *row = grid->cells + (k * grid->height + j) * grid->width + x;
            for (int64_t i = 0; i < cube->side; i++) {
                row[i] = cube->value;
            }
        }
    }
}

static bool is_enclosed(const Vdb *vdb, const Cube *voxel) {
    bool inside = true;
    for (int axis = 0; axis < 3; axis++) {
        inside &= voxel->origin[axis] >= vdb->low[axis] && voxel->origin[axis] < vdb->high[axis];
    }
    return inside;
}

static void take_leaf(Vdb *vdb, const Cube *leaf, Grid *grid) {
    size_t count = (size_t)1 << 3 * SIDE_BITS[LEAF_LEVEL];
    const uint8_t *active = take(vdb, count / 8).data;
    Values values = take_values(vdb, active, count);
    for (size_t i = 0; i < count && !vdb->damaged; i++) {
        if (is_set(active, i)) {
            Cube voxel = child_of(leaf, LEAF_LEVEL, i);
            voxel.value = next_value(vdb, &values, i);
            vdb->damaged |= !is_enclosed(vdb, &voxel); // its mask is stored twice
            voxel.side = !vdb->damaged;
            fill(vdb, &voxel, grid);
        }
    }
}

// Leaves the reading position at the chosen grid.
static bool choose_grid(Vdb *vdb) {
    size_t chosen = 0;
    bool has_density = false;
    for (uint64_t left = take_integer(vdb, 4); left > 0 && !has_density && !vdb->damaged; left--) {
        Bytes name = take_string(vdb), type = take_string(vdb), shared_tree = take_string(vdb);
        take(vdb, 2 * sizeof(int64_t)); // where it and its values begin
        uint64_t end = take_integer(vdb, 8);
        bool half = is(type, "Tree_float_5_4_3_HalfFloat");
        if ((half || is(type, "Tree_float_5_4_3")) && !shared_tree.size) {
            has_density = is(name, "density");
            if (has_density || !chosen) {
                chosen = vdb->at;
                vdb->number = (Array){.kind = 'f', .size = half ? 2 : sizeof(float)};
            }
        }
        if (end < vdb->at) { // written as a stream, with no way to skip a grid
            break;
        }
        vdb->at = end;
    }
    vdb->at = chosen;
    return chosen || vdb->damaged ||
           FAIL(vdb->reader->error, ERROR_INVALID, "the VDB file has no grid of floats");
}

// The volume's own placement takes the place of the grid's transform.
static bool skip_transform(Vdb *vdb) {
    static const struct {
        const char *name;
        size_t doubles;
    } maps[] = {{"TranslationMap", 3},
                {"ScaleMap", 15},
                {"UniformScaleMap", 15},
                {"AffineMap", 16},
                {"UnitaryMap", 16},
                {"ScaleTranslateMap", 18},
                {"UniformScaleTranslateMap", 18}};
    Bytes name = take_string(vdb);
    for (size_t i = 0; i < COUNT_OF(maps); i++) {
        if (is(name, maps[i].name)) {
            take(vdb, maps[i].doubles * sizeof(double));
            return true;
        }
    }
    return vdb->damaged || FAIL(vdb->reader->error, ERROR_INVALID,
                                "the VDB grid is a frustum; resample it into a box");
}

static bool find_tree(Vdb *vdb) {
    Error *error = vdb->reader->error;
    take(vdb, 8); // the magic number
    uint64_t version = take_integer(vdb, 4);
    if (version < OLDEST_VERSION && !vdb->damaged) {
        return FAIL(error, ERROR_INVALID, "the VDB file is older than OpenVDB 2.0; save it again");
    }
    take(vdb, 4 + 4 + 1 + UUID_LENGTH); // the library's version, and whether offsets are stored
    take_metadata(vdb);
    if (!choose_grid(vdb)) {
        return false;
    }
    vdb->compression = (uint32_t)take_integer(vdb, 4);
    if (is(take_metadata(vdb), "level set")) {
        return FAIL(
            error, ERROR_INVALID,
            "the VDB grid is a level set, which holds distances; convert it to a fog volume");
    }
    return skip_transform(vdb);
}

bool read_vdb(const Reader *reader, Grid *grid) {
    Vdb vdb = {.reader = reader,
               .number = {.kind = 'f', .size = sizeof(float)},
               .low = {INT32_MAX, INT32_MAX, INT32_MAX},
               .high = {INT32_MIN, INT32_MIN, INT32_MIN},
               .unpacked = arena_alloc(reader->scratch, MOST_VALUES, sizeof(float))};
    if (!find_tree(&vdb)) {
        return false;
    }
    take_root(&vdb);
    int64_t size[3];
    for (int axis = 0; axis < 3; axis++) { // with nothing active, one empty cell
        size[axis] = MAX(vdb.high[axis] - vdb.low[axis], 1);
    }
    if (!vdb.damaged && !grid_allocate(reader, size, grid)) {
        return false;
    }
    double filled = 0;
    for (size_t i = 0; i < vdb.tiles.count && !vdb.damaged; i++) {
        const Cube *tile = &vdb.tiles.items[i];
        fill(&vdb, tile, grid);
        filled += (double)(tile->side * tile->side * tile->side);
        vdb.damaged |= filled > (double)grid_cell_count(grid); // tiles overlap
    }
    for (size_t i = 0; i < vdb.leaves.count && !vdb.damaged; i++) {
        take_leaf(&vdb, &vdb.leaves.items[i], grid);
    }
    return !vdb.damaged || FAIL_DAMAGED(reader, "it ends early, or its tree does not add up");
}
