#include "frame/fog_walls.h"

#include <stdlib.h>

static const int STRIDES[] = {1, LATTICE_SIZE, LATTICE_SIZE *LATTICE_SIZE};

typedef struct Walls {
    double centres[3][LATTICE_SIZE]; // of the cells along each axis, from the camera
    // For each cell and axis, where a surface crosses the line to the next cell's centre, or NAN.
    float (*crossings)[3];
} Walls;

static void unpack(vec3 v, double out[3]) {
    out[0] = v.x, out[1] = v.y, out[2] = v.z;
}

static void find_centres(const LatticeData *lattice, Walls *walls) {
    double focus[3], scale[3], first[3], step[3];
    unpack(lattice->focus, focus);
    unpack(lattice->scale, scale);
    unpack(lattice->first, first);
    unpack(lattice->step, step);
    for (int axis = 0; axis < 3; axis++) {
        for (int i = 0; i < LATTICE_SIZE; i++) {
            walls->centres[axis][i] =
                focus[axis] + scale[axis] * sinh(first[axis] + (i + 0.5) * step[axis]);
        }
    }
}

// How many centres lie below a value.
static int centres_below(const double *centres, double value) {
    int low = 0;
    for (int high = LATTICE_SIZE; low < high;) {
        int middle = (low + high) / 2;
        *(centres[middle] < value ? &low : &high) = middle + (centres[middle] < value);
    }
    return low;
}

// The centres within a box: from `first` up to, but without, `end`.
typedef struct CellRange {
    int first[3], end[3];
} CellRange;

// False if no line between centres can pass through the box.
static bool find_range(const Walls *walls, const Bounds *box, CellRange *range) {
    const double low[] = {box->min.x, box->min.y, box->min.z},
                 high[] = {box->max.x, box->max.y, box->max.z};
    int spanned = 0;
    for (int axis = 0; axis < 3; axis++) {
        range->first[axis] = centres_below(walls->centres[axis], low[axis]);
        range->end[axis] = centres_below(walls->centres[axis], nextafter(high[axis], INFINITY));
        spanned += range->end[axis] > range->first[axis];
    }
    return spanned >= 2;
}

static void cross_lines(Walls *walls, double corners[3][3], const CellRange *range, int w) {
    const double tolerance = 1e-9; // so that no line slips between two triangles
    int u = (w + 1) % 3, v = (w + 2) % 3;
    const double *a = corners[0], *b = corners[1], *c = corners[2];
    double area = (b[u] - a[u]) * (c[v] - a[v]) - (b[v] - a[v]) * (c[u] - a[u]);
    for (int j = range->first[v]; area != 0 && j < range->end[v]; j++) {
        for (int i = range->first[u]; i < range->end[u]; i++) {
            double x = walls->centres[u][i] - a[u], y = walls->centres[v][j] - a[v];
            double s = (x * (c[v] - a[v]) - y * (c[u] - a[u])) / area;
            double t = (y * (b[u] - a[u]) - x * (b[v] - a[v])) / area;
            if (s < -tolerance || t < -tolerance || s + t > 1 + tolerance) {
                continue;
            }
            double at = a[w] + s * (b[w] - a[w]) + t * (c[w] - a[w]);
            int k = centres_below(walls->centres[w], at) - 1;
            if (k >= 0 && k < LATTICE_SIZE - 1) {
                walls->crossings[i * STRIDES[u] + j * STRIDES[v] + k * STRIDES[w]][w] = (float)at;
            }
        }
    }
}

static void add_draw(Walls *walls, const Draw *draw, Vec3 eye) {
    const Mesh *mesh = draw->mesh;
    const Instance *instance = draw->instance;
    Bounds whole = {vec3_sub(instance->bounds.min, eye), vec3_sub(instance->bounds.max, eye)};
    CellRange range;
    if (mesh->topology != TOPOLOGY_TRIANGLES || !find_range(walls, &whole, &range)) {
        return;
    }
    for (size_t i = 0; i + 2 < mesh->index_count; i += 3) {
        double corners[3][3];
        Bounds box = BOUNDS_EMPTY;
        for (size_t k = 0; k < 3; k++) {
            Vec3 local = vec3_add(vec3_load(mesh->positions + 3 * (size_t)mesh->indices[i + k]),
                                  draw->origin);
            Vec3 point = vec3_sub(transform_point(&instance->transform, local), eye);
            box = bounds_with(box, point);
            corners[k][0] = point.x, corners[k][1] = point.y, corners[k][2] = point.z;
        }
        bool is_crossed = find_range(walls, &box, &range);
        for (int axis = 0; is_crossed && axis < 3; axis++) {
            cross_lines(walls, corners, &range, axis);
        }
    }
}

// An orthographic view of the whole lattice, in which shapes get about as much detail as it needs.
static View lattice_view(const Walls *walls, Vec3 eye) {
    enum { TEXELS = 4 * LATTICE_SIZE, LAST = LATTICE_SIZE - 1 };
    const double *x = walls->centres[0], *y = walls->centres[1], *z = walls->centres[2];
    return (View){.eye = vec3_add(eye, (Vec3){x[0], y[0], z[0]}),
                  .right = {1, 0, 0},
                  .down = {0, 1, 0},
                  .forward = {0, 0, 1},
                  .orthographic = true,
                  .lens = {TEXELS / (x[LAST] - x[0]), TEXELS / (y[LAST] - y[0]), 0, 0},
                  .width = TEXELS,
                  .height = TEXELS,
                  .far = z[LAST] - z[0]};
}

static int coordinate(int cell, int axis) {
    return cell / STRIDES[axis] % LATTICE_SIZE;
}

// The cell nearest to the camera on its own side of any wall.
static int camera_cell(const Walls *walls) {
    int cell = 0, below[3];
    for (int axis = 0; axis < 3; axis++) {
        const double *centres = walls->centres[axis];
        below[axis] = MIN(MAX(centres_below(centres, 0) - 1, 0), LATTICE_SIZE - 2);
        cell +=
            (below[axis] + (centres[below[axis]] + centres[below[axis] + 1] < 0)) * STRIDES[axis];
    }
    for (int axis = 0; axis < 3; axis++) {
        int before = cell + (below[axis] - coordinate(cell, axis)) * STRIDES[axis];
        float crossing = walls->crossings[before][axis];
        cell = isnan(crossing) ? cell : before + (crossing < 0) * STRIDES[axis];
    }
    return cell;
}

// The fog that is seen lies on the camera's side of every wall. So a cell counts for less the
// further round the way to it from the camera is, which a breadth-first search finds.
static void weigh_cells(const Walls *walls, vec4 *cells, Arena *scratch) {
    enum { LONGEST_DETOUR = 40 };
    int *queue = ARENA_NEW(scratch, int, LATTICE_CELLS),
        *steps = ARENA_NEW(scratch, int, LATTICE_CELLS);
    int start = camera_cell(walls), queued = 1;
    queue[0] = start;
    steps[start] = 1;
    for (int done = 0; done < queued; done++) {
        int cell = queue[done], detour = steps[cell] - 1;
        for (int side = 0; side < 6; side++) {
            int axis = side / 2, way = side % 2 ? -1 : 1, at = coordinate(cell, axis);
            int next = cell + way * STRIDES[axis];
            detour -= way > 0 ? abs(at - coordinate(start, axis)) : 0;
            if (at + way >= 0 && at + way < LATTICE_SIZE && !steps[next] &&
                isnan(walls->crossings[MIN(cell, next)][axis])) {
                steps[next] = steps[cell] + 1;
                queue[queued++] = next;
            }
        }
        cells[cell].w = ldexpf(1, -MIN(detour, LONGEST_DETOUR));
    }
    for (int cell = 0; cell < LATTICE_CELLS; cell++) {
        cells[cell].w = steps[cell] ? cells[cell].w : ldexpf(1, -LONGEST_DETOUR - 24);
    }
}

const vec4 *fog_walls_find(const LatticeData *lattice, Vec3 eye, const World *world,
                           Cache *resources, Arena *arena) {
    Arena scratch = {0};
    Walls walls = {.crossings = arena_alloc_raw(&scratch, LATTICE_CELLS, sizeof *walls.crossings)};
    memset(walls.crossings, UINT8_MAX, LATTICE_CELLS * sizeof *walls.crossings); // NAN
    find_centres(lattice, &walls);
    View view = lattice_view(&walls, eye);
    Draws draws = draws_plan(world, &view, &(DrawOptions){DRAW_SHADOW, 1, false, INFINITY},
                             resources, &scratch);
    for (size_t i = 0; i < draws.count; i++) {
        add_draw(&walls, &draws.items[i], eye);
    }
    vec4 *cells = ARENA_NEW(arena, vec4, LATTICE_CELLS);
    for (int i = 0; i < LATTICE_CELLS; i++) {
        const float *crossings = walls.crossings[i];
        cells[i] =
            pack_numbers(!isnan(crossings[0]), !isnan(crossings[1]), !isnan(crossings[2]), 0);
    }
    weigh_cells(&walls, cells, &scratch);
    arena_free(&scratch);
    return cells;
}
