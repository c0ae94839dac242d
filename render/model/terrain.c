#include "model/terrain.h"

#include "base/parallel.h"
#include "image/image.h"
#include "model/hills.h"
#include "model/mesh.h"

// Cells are listed in bands this wide, so that a row's vertices are still cached for the next row.
enum { BAND_CELLS = 12 };

typedef struct Grid {
    const Terrain *terrain;
    Image map; // without pixels for noise
    size_t cells, side;
    float *positions;
} Grid;

Hash terrain_key(const Terrain *terrain, const File *height_map) {
    const double numbers[] = {terrain->resolution, terrain->seed, terrain->frequency,
                              terrain->octaves,    terrain->gain, terrain->valley};
    return hash_more(height_map ? height_map->key : (Hash){0}, numbers, sizeof numbers);
}

static double map_sample(const Image *map, size_t index) {
    switch (map->type) {
    case SAMPLE_U8:
        return ((const uint8_t *)map->pixels)[index] / (double)UINT8_MAX;
    case SAMPLE_U16:
        return ((const uint16_t *)map->pixels)[index] / (double)UINT16_MAX;
    default:
        return ((const float *)map->pixels)[index];
    }
}

static double map_grey(const Image *map, double column, double row) {
    size_t first = ((size_t)row * (size_t)map->width + (size_t)column) * (size_t)map->channels;
    if (map->channels < 3) {
        return map_sample(map, first);
    }
    return (map_sample(map, first) + map_sample(map, first + 1) + map_sample(map, first + 2)) / 3;
}

static double mix(double from, double to, double share) {
    return from + (to - from) * share;
}

// The centres of the corner pixels lie on the corners of the square.
static double map_height(const Image *map, double u, double v) {
    double x = u * (map->width - 1);
    double y = v * (map->height - 1);
    double top = mix(map_grey(map, x, y), map_grey(map, ceil(x), y), x - floor(x));
    double bottom = mix(map_grey(map, x, ceil(y)), map_grey(map, ceil(x), ceil(y)), x - floor(x));
    return mix(top, bottom, y - floor(y));
}

static void raise_row(void *context, size_t row) {
    const Grid *grid = context;
    double v = (double)row / (double)grid->cells;
    for (size_t column = 0; column < grid->side; column++) {
        double u = (double)column / (double)grid->cells;
        double height = grid->map.pixels ? map_height(&grid->map, u, v)
                                         : hills_height(grid->terrain, u - 0.5, v - 0.5);
        vec3_store(grid->positions + 3 * (row * grid->side + column),
                   (Vec3){u - 0.5, height, v - 0.5});
    }
}

// Brings noise, and maps in metres, into 0..1, and cuts the valley.
static void fit_heights(const Grid *grid, Arena *arena, Warnings *warnings) {
    size_t count = grid->side * grid->side;
    double low = INFINITY;
    double high = -INFINITY;
    for (size_t v = 0; v < count; v++) {
        low = fmin(low, grid->positions[3 * v + 1]);
        high = fmax(high, grid->positions[3 * v + 1]);
    }
    if (grid->map.pixels && low >= 0 && high <= 1) {
        low = 0;
        high = 1;
    } else if (grid->map.pixels) {
        *LIST_PUSH(arena, warnings) = arena_printf(
            arena, "the height map's values, %g to %g, became heights of 0 to 1", low, high);
    }
    for (size_t v = 0; v < count; v++) {
        float *xyz = grid->positions + 3 * v;
        double kept = grid->terrain->valley > 0 ? hills_valley(grid->terrain, xyz[0], xyz[2]) : 1;
        xyz[1] = (float)(kept * (xyz[1] - low) / (high > low ? high - low : 1));
    }
}

static const float *grid_normals(const Grid *grid, Arena *arena) {
    float *normals = arena_alloc_raw(arena, grid->side * grid->side, 3 * sizeof(float));
    for (size_t row = 0; row < grid->side; row++) {
        for (size_t column = 0; column < grid->side; column++) {
            size_t v = row * grid->side + column;
            const float *here = grid->positions + 3 * v;
            Vec3 across = vec3_sub(vec3_load(column < grid->cells ? here + 3 : here),
                                   vec3_load(column ? here - 3 : here));
            Vec3 along = vec3_sub(vec3_load(row < grid->cells ? here + 3 * grid->side : here),
                                  vec3_load(row ? here - 3 * grid->side : here));
            vec3_store(normals + 3 * v, vec3_unit(vec3_cross(along, across)));
        }
    }
    return normals;
}

static const float *grid_uvs(const Grid *grid, Arena *arena) {
    float *uvs = arena_alloc_raw(arena, grid->side * grid->side, 2 * sizeof(float));
    for (size_t v = 0; v < grid->side * grid->side; v++) {
        uvs[2 * v] = grid->positions[3 * v] + 0.5F;
        uvs[2 * v + 1] = grid->positions[3 * v + 2] + 0.5F;
    }
    return uvs;
}

static const uint32_t *grid_indices(const Grid *grid, Arena *arena) {
    uint32_t *indices = arena_alloc_raw(arena, grid->cells * grid->cells, 6 * sizeof(uint32_t));
    uint32_t *next = indices;
    for (size_t band = 0; band < grid->cells; band += BAND_CELLS) {
        for (size_t row = 0; row < grid->cells; row++) {
            for (size_t x = band; x < band + BAND_CELLS && x < grid->cells; x++, next += 6) {
                uint32_t top = (uint32_t)(row * grid->side + x);
                uint32_t bottom = top + (uint32_t)grid->side;
                const uint32_t cell[] = {top, bottom, top + 1, top + 1, bottom, bottom + 1};
                memcpy(next, cell, sizeof cell);
            }
        }
    }
    return indices;
}

static bool raise_grid(Grid *grid, const File *height_map, const Limits *limits, Arena *arena,
                       Warnings *warnings, Error *error) {
    Arena scratch = {0};
    // One more than a power of two is the usual size of a height map.
    ImageLimits largest = {limits->texture_size + 1, SIZE_MAX};
    bool read =
        !height_map || image_decode(height_map->bytes, largest, &scratch, &grid->map, error);
    if (read) {
        grid->positions = arena_alloc_raw(arena, grid->side * grid->side, 3 * sizeof(float));
        parallel_for(grid->side, raise_row, grid);
        fit_heights(grid, arena, warnings);
    }
    arena_free(&scratch);
    return read;
}

const Mesh *terrain_build(const Terrain *terrain, const File *height_map, const Limits *limits,
                          Arena *arena, Warnings *warnings, Error *error) {
    size_t cells = (size_t)terrain->resolution;
    if (2 * cells * cells > limits->triangles) {
        error_set(error, ERROR_INVALID, "the terrain has %zu triangles, and the limit is %zu",
                  2 * cells * cells, limits->triangles);
        error_locate(error, "/resolution");
        return NULL;
    }
    Grid grid = {.terrain = terrain, .cells = cells, .side = cells + 1};
    Mesh *mesh = ARENA_NEW(arena, Mesh, 1);
    if (raise_grid(&grid, height_map, limits, arena, warnings, error)) {
        *mesh = (Mesh){.vertex_count = grid.side * grid.side,
                       .index_count = 6 * cells * cells,
                       .indices = grid_indices(&grid, arena),
                       .positions = grid.positions,
                       .normals = grid_normals(&grid, arena),
                       .uvs = {grid_uvs(&grid, arena)}};
        if (mesh_seal(mesh, error)) {
            return mesh;
        }
    }
    if (height_map) {
        error_explain(error, "%s", height_map->name);
        error_locate(error, "/height_map");
    }
    return NULL;
}

double terrain_height(const Mesh *terrain, double x, double z) {
    if (!(fabs(x) <= 0.5 && fabs(z) <= 0.5)) {
        return NAN;
    }
    size_t side = (size_t)lround(sqrt((double)terrain->vertex_count));
    double cells = (double)side - 1;
    double column = lesser(floor((x + 0.5) * cells), cells - 1);
    double row = lesser(floor((z + 0.5) * cells), cells - 1);
    double u = (x + 0.5) * cells - column;
    double v = (z + 0.5) * cells - row;
    const float *top = terrain->positions + 3 * ((size_t)row * side + (size_t)column) + 1;
    const float *bottom = top + 3 * side;
    if (u + v <= 1) {
        return top[0] * (1 - u - v) + top[3] * u + bottom[0] * v;
    }
    return bottom[3] * (u + v - 1) + top[3] * (1 - v) + bottom[0] * (1 - u);
}
