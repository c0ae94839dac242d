#include "passes/fog_grids.h"

#include <string.h>
#include <sys/param.h>

#include "image/grid/grid.h"

enum {
    LONGEST_TEXTURE_SIDE = 2047,
    MOST_TEXELS = GRID_MOST_CELLS / 4 * 5,
    MOST_FULL_FLOATS = 1 << 25, // more texels than these are half floats
    LARGEST_HALF = 65504
};

static int blocks_along(int cells) {
    return howmany(cells, GRID_BLOCK_SIZE);
}

// Blocks of cells, with a border of one all round.
typedef struct Blocks {
    int width, height, depth;
    uint8_t *gaps;
} Blocks;

static uint8_t *block_at(const Blocks *blocks, int x, int y, int z) {
    return &blocks->gaps[((size_t)(z + 1) * (size_t)blocks->height + (size_t)(y + 1)) *
                             (size_t)blocks->width +
                         (size_t)(x + 1)];
}

// Interpolation spreads a cell's density into the cells around it.
static void mark_row(const Blocks *blocks, const float *row, int width, int y, int z) {
    for (int block = 0; block < blocks_along(width); block++) {
        bool filled = false;
        int end = MIN((block + 1) * GRID_BLOCK_SIZE + 1, width);
        for (int x = MAX(block * GRID_BLOCK_SIZE - 1, 0); x < end; x++) {
            filled |= row[x] > 0;
        }
        for (int corner = 0; filled && corner < 4; corner++) {
            *block_at(blocks, block, (y + (corner & 1) * 2 - 1) / GRID_BLOCK_SIZE,
                      (z + (corner & 2) - 1) / GRID_BLOCK_SIZE) = 0;
        }
    }
}

// The Chebyshev distance transform, by one sweep each way over the 13 neighbours already passed.
static void spread_gaps(const Blocks *blocks) {
    ptrdiff_t row = blocks->width, slab = row * blocks->height, reach = slab + row + 1;
    ptrdiff_t count = slab * blocks->depth;
    for (ptrdiff_t way = 1; way >= -1; way -= 2) {
        for (ptrdiff_t done = reach; done < count - reach; done++) {
            uint8_t *gap = blocks->gaps + (way > 0 ? done : count - 1 - done);
            for (ptrdiff_t n = 0; n < 13; n++) {
                ptrdiff_t offset = (n / 9 - 1) * slab + (n / 3 % 3 - 1) * row + n % 3 - 1;
                *gap = (uint8_t)MIN(*gap, gap[way * offset] + 1);
            }
        }
    }
}

static void upload_gaps(const FogGrids *grids, const Grid *grid, int offset, Arena *scratch) {
    int width = blocks_along(grid->width), height = blocks_along(grid->height),
        depth = blocks_along(grid->depth);
    Blocks blocks = {width + 2, height + 2, depth + 2, NULL};
    size_t count = (size_t)blocks.width * (size_t)blocks.height * (size_t)blocks.depth;
    blocks.gaps = memset(arena_alloc_raw(scratch, count, 1), UINT8_MAX, count);
    for (int row = 0; row < grid->height * grid->depth; row++) {
        mark_row(&blocks, grid->cells + (size_t)row * (size_t)grid->width, grid->width,
                 row % grid->height, row / grid->height);
    }
    spread_gaps(&blocks);
    for (int row = 0; row < height * depth; row++) {
        gl.TextureSubImage3D(grids->gaps.texture, 0, 0, row % height,
                             offset / GRID_BLOCK_SIZE + row / height, width, 1, 1, GL_RED,
                             GL_UNSIGNED_BYTE, block_at(&blocks, 0, row % height, row / height));
    }
}

static double typical_value(const Grid *grid) {
    enum { STRIDE = 7 }; // a sample is enough
    double sum = 1e-30, squares = 0;
    for (size_t i = 0; i < grid_cell_count(grid); i += STRIDE) {
        sum += grid->cells[i];
        squares += (double)grid->cells[i] * grid->cells[i];
    }
    return squares / sum;
}

static bool upload(FogGrids *grids, const Grid *decoded, size_t count, Arena *scratch,
                   Error *error) {
    TargetShape shape = {.kind = GL_TEXTURE_3D};
    for (size_t i = 0; i < count; i++) {
        const Grid *grid = &decoded[i];
        grids->places[i].size = (Vec3){grid->width, grid->height, grid->depth};
        grids->places[i].offset = shape.depth;
        grids->places[i].typical = typical_value(grid);
        shape.width = MAX(shape.width, grid->width);
        shape.height = MAX(shape.height, grid->height);
        shape.depth += roundup(grid->depth, GRID_BLOCK_SIZE);
    }
    double texels = (double)shape.width * shape.height * shape.depth;
    if (count > 1 && (shape.depth > LONGEST_TEXTURE_SIDE || texels > MOST_TEXELS)) {
        error_set(
            error, ERROR_INVALID,
            "stacked along z, the scene's %zu grids take %d × %d × %d cells; the limit is 512³ "
            "in all, and %d along z",
            count, shape.width, shape.height, shape.depth, GRID_LONGEST_SIDE);
        error_locate(error, "/fog");
        return false;
    }
    shape.format = texels > MOST_FULL_FLOATS ? GL_R16F : GL_R32F;
    target_ensure(&grids->cells, shape);
    target_ensure(&grids->gaps,
                  (TargetShape){GL_TEXTURE_3D, GL_R8, blocks_along(shape.width),
                                blocks_along(shape.height), blocks_along(shape.depth)});
    for (size_t i = 0; i < count; i++) {
        const Grid *grid = &decoded[i];
        size_t slice = (size_t)grid->width * (size_t)grid->height;
        for (int z = 0; z < grid->depth; z++) { // GL copies what it converts
            float *cells = grid->cells + (size_t)z * slice;
            for (size_t j = 0; shape.format == GL_R16F && j < slice; j++) {
                cells[j] = MIN(cells[j], (float)LARGEST_HALF);
            }
            gl.TextureSubImage3D(grids->cells.texture, 0, 0, 0, grids->places[i].offset + z,
                                 grid->width, grid->height, 1, GL_RED, GL_FLOAT, cells);
        }
        upload_gaps(grids, grid, grids->places[i].offset, scratch);
    }
    return true;
}

// The different files that a scene's layers name.
typedef struct GridFiles {
    File files[MOST_GRIDS];
    size_t first_layers[MOST_GRIDS], count;
    Hash key;
} GridFiles;

static void locate(Error *error, const Fog *fog, size_t layer) {
    error_locate(error, "/grid");
    if (fog->count > 1) {
        error_locate(error, "/%zu", layer);
    }
    error_locate(error, "/fog");
}

static size_t index_of(const GridFiles *named, Hash key) {
    size_t index = 0;
    while (index < named->count && !hash_equal(named->files[index].key, key)) {
        index++;
    }
    return index;
}

static bool decode_and_upload(FogGrids *grids, const GridFiles *named, const Fog *fog,
                              Error *error) {
    Arena scratch = {0};
    Grid decoded[MOST_GRIDS];
    bool good = true;
    size_t count = 0;
    grids->key = (Hash){0};
    // Once there are too many cells, upload() says so.
    for (size_t cells = 0; good && count < named->count && cells <= MOST_TEXELS; count++) {
        good = grid_decode(named->files[count].bytes, &scratch, &decoded[count], error);
        if (good) {
            cells += grid_cell_count(&decoded[count]);
            grids->places[count].key = named->files[count].key;
        } else {
            error_explain(error, "the grid %s", named->files[count].name);
            locate(error, fog, named->first_layers[count]);
        }
    }
    good = good && upload(grids, decoded, count, &scratch, error);
    grids->key = good ? named->key : (Hash){0};
    arena_free(&scratch);
    return good;
}

const GridPlace *fog_grids_load(FogGrids *grids, const Fog *fog, const FileSource *files,
                                Arena *arena, Error *error) {
    GridPlace *places = ARENA_NEW(arena, GridPlace, fog->count + 1);
    GridFiles named = {0};
    for (size_t i = 0; i < fog->count; i++) {
        File file;
        if (!fog->items[i].grid) {
            continue;
        }
        if (!file_open(files, fog->items[i].grid, NULL, arena, &file, error)) {
            locate(error, fog, i);
            return NULL;
        }
        places[i].key = file.key;
        if (index_of(&named, file.key) == named.count) {
            named.key = hash_more(named.key, &file.key, sizeof(Hash));
            named.first_layers[named.count] = i;
            named.files[named.count++] = file;
        }
    }
    if (!named.count) {
        return places;
    }
    if (!hash_equal(grids->key, named.key) && !decode_and_upload(grids, &named, fog, error)) {
        return NULL;
    }
    for (size_t i = 0; i < fog->count; i++) {
        places[i] = fog->items[i].grid ? grids->places[index_of(&named, places[i].key)] : places[i];
    }
    gl.BindTextureUnit(GRID_CELLS_UNIT, grids->cells.texture);
    gl.BindTextureUnit(GRID_GAPS_UNIT, grids->gaps.texture);
    return places;
}
