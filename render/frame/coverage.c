#include "frame/coverage.h"

#include "world/shapes.h"

Coverage coverage_create(const View *view, TileKind kind, Arena *arena) {
    Coverage coverage = {howmany(view->width, TILE_SIZE), howmany(view->height, TILE_SIZE), NULL};
    size_t count = (size_t)coverage.columns * (size_t)coverage.rows;
    coverage.kinds = memset(arena_alloc_raw(arena, count, 1), (int)kind, count);
    return coverage;
}

static uint8_t *tile_row(const Coverage *coverage, int y) {
    return coverage->kinds + (size_t)y * (size_t)coverage->columns;
}

static Rectangle tiles_under(Rectangle pixels) {
    return rectangle_is_empty(pixels)
               ? (Rectangle){0}
               : (Rectangle){pixels.left / TILE_SIZE, pixels.top / TILE_SIZE,
                             howmany(pixels.right, TILE_SIZE), howmany(pixels.bottom, TILE_SIZE)};
}

void coverage_mark(Coverage *coverage, Rectangle pixels, TileKind kind) {
    Rectangle tiles = tiles_under(pixels);
    for (int y = tiles.top; y < tiles.bottom; y++) {
        memset(tile_row(coverage, y) + tiles.left, (int)kind, (size_t)(tiles.right - tiles.left));
    }
}

// The view in the floor's own space, with its top at y = 0.
typedef struct Floor {
    const View *view;
    Transform from_view;
} Floor;

// The view depth at which a tile's corner sees the top, or NAN if it does not.
static float depth_of_top(const Floor *floor, int column, int row) {
    const View *view = floor->view;
    Vec3 spread = {(column * TILE_SIZE - 0.5 - view->lens.cx) / view->lens.fx,
                   (row * TILE_SIZE - 0.5 - view->lens.cy) / view->lens.fy, 0};
    Vec3 origin =
        view->orthographic ? transform_point(&floor->from_view, spread) : floor->from_view.origin;
    Vec3 direction = transform_direction(
        &floor->from_view, view->orthographic ? (Vec3){0, 0, 1} : (Vec3){spread.x, spread.y, 1});
    double depth = -origin.y / direction.y;
    Vec3 hit = vec3_add(origin, vec3_scale(direction, depth));
    // A flat tile's program reads whole pairs of pixels, and an odd size leaves one on its own.
    bool paired = (column * TILE_SIZE < view->width || view->width % 2 == 0) &&
                  (row * TILE_SIZE < view->height || view->height % 2 == 0);
    bool seen = paired && origin.y > 0 && depth > 1.01 * view->near && depth < 0.99 * view->far &&
                greater(fabs(hit.x), fabs(hit.z)) < 0.4999;
    return seen ? (float)depth : NAN;
}

void coverage_mark_floor(Coverage *coverage, const View *view, const Instance *instance,
                         Shape shape, Arena *arena) {
    Bounds box = shape_bounds(shape, &TRANSFORM_IDENTITY);
    Transform to_floor = transform_inverse(&instance->transform), from_view = view_to_world(view);
    Floor floor = {view, transform_compose(&to_floor, &from_view)};
    floor.from_view.origin.y -= box.max.y;
    Rectangle tiles = tiles_under(view_cover(view, &box, &instance->transform));
    float *above = ARENA_NEW(arena, float, (size_t)tiles.right + 1),
          *below = ARENA_NEW(arena, float, (size_t)tiles.right + 1);
    for (int y = tiles.top; y <= tiles.bottom; y++) {
        for (int x = tiles.left; x <= tiles.right; x++) {
            below[x] = depth_of_top(&floor, x, y);
        }
        for (int x = tiles.left; y > tiles.top && x < tiles.right; x++) {
            // Near the horizon the fog changes too much within a pixel for one sample.
            float across = fabsf(above[x] - below[x + 1]) + fabsf(above[x + 1] - below[x]);
            uint8_t *kind = &tile_row(coverage, y - 1)[x];
            *kind = *kind == TILE_EMPTY && across < 0.5F * above[x] ? TILE_FLAT : TILE_EDGES;
        }
        float *done = above;
        above = below;
        below = done;
    }
}

Rectangles coverage_rectangles(const Coverage *coverage, TileKind least, TileKind most,
                               Arena *arena) {
    Rectangles rectangles = {0};
    // For each column, one more than the index of the rectangle that last started there.
    size_t *started = ARENA_NEW(arena, size_t, (size_t)coverage->columns);
    for (int y = 0; y < coverage->rows; y++) {
        const uint8_t *row = tile_row(coverage, y);
        for (int left = 0, right = 0; left < coverage->columns; left = ++right) {
            while (right < coverage->columns && row[right] >= least && row[right] <= most) {
                right++;
            }
            Rectangle run = {left * TILE_SIZE, y * TILE_SIZE, right * TILE_SIZE,
                             (y + 1) * TILE_SIZE};
            Rectangle *earlier = started[left] ? &rectangles.items[started[left] - 1] : NULL;
            if (earlier && earlier->bottom == run.top && earlier->right == run.right) {
                earlier->bottom = run.bottom;
            } else if (right > left) {
                *LIST_PUSH(arena, &rectangles) = run;
                started[left] = rectangles.count;
            }
        }
    }
    return rectangles;
}
