// The objects are drawn from below. Their underside is cut into bands of height, and each band is
// blurred the more, and counts the less, the higher it is.
#include "contact_shadow.h"

#include <stdlib.h>

#include "raster/depth_map.h"

enum { SIDE = 96, CELLS = SIDE * SIDE, BANDS = 6 };

// As shares of the sheet's side.
static const double FOOTPRINT = 0.62, HIGHEST_BAND = 0.5, WIDEST_BLUR = 0.06;

static const float BAND_OPACITY = 0.4F;

static bool draw_from_below(const DrawSources *sources, Vec3 middle, double side, float *depths,
                            Error *error) {
    // Glass lets the sun through, but still darkens the floor that it stands on.
    Arena arena = {0};
    World solid = *sources->world;
    solid.materials.items =
        arena_copy(&arena, solid.materials.items, solid.materials.count * sizeof(DrawMaterial));
    for (size_t i = 0; i < solid.materials.count; i++) {
        solid.materials.items[i].lobes = 0;
    }
    View view = {.eye = middle,
                 .right = {1, 0, 0},
                 .down = {0, 0, -1},
                 .forward = {0, 1, 0},
                 .orthographic = true,
                 .lens = {SIDE / side, SIDE / side, (SIDE - 1) / 2.0, (SIDE - 1) / 2.0},
                 .width = SIDE,
                 .height = SIDE,
                 .far = HIGHEST_BAND * side};
    bool drawn = depth_map_draw(&(DrawSources){&solid, sources->resources, sources->limits}, &view,
                                &(DrawOptions){DRAW_SHADOW, 1, false, INFINITY}, depths, error);
    arena_free(&arena);
    return drawn;
}

// Along the rows, and transposed, so that two calls blur both ways.
static void blur_rows(const float *from, double sigma, float *to) {
    int radius = (int)lesser(ceil(3 * sigma), SIDE - 1);
    float weights[SIDE], total = 0;
    for (int i = 0; i <= radius; i++) {
        weights[i] = (float)exp(-i * i / (2 * sigma * sigma));
        total += i ? 2 * weights[i] : weights[i];
    }
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            float sum = 0;
            for (int at = MAX(x - radius, 0); at <= MIN(x + radius, SIDE - 1); at++) {
                sum += weights[abs(at - x)] * from[y * SIDE + at];
            }
            to[x * SIDE + y] = sum / total;
        }
    }
}

// Sets each vertex's alpha. `depths` falls from 1 on the floor to 0 at the top of the highest band.
static void darken(const float *depths, double softness, float *colors, Arena *arena) {
    float *band = ARENA_NEW(arena, float, CELLS), *across = ARENA_NEW(arena, float, CELLS);
    for (int index = 0; index < BANDS; index++) {
        double height = exp2(index + 1 - BANDS);
        for (size_t i = 0; i < CELLS; i++) {
            band[i] = (float)clamp(2 * (1 - (1 - depths[i]) / height), 0, 1);
        }
        double sigma = 0.7 + 2 * softness * WIDEST_BLUR * SIDE * height;
        blur_rows(band, sigma, across);
        blur_rows(across, sigma, band);
        for (size_t i = 0; i < CELLS; i++) {
            colors[4 * i + 3] += (1 - colors[4 * i + 3]) * BAND_OPACITY * band[i];
        }
    }
}

static Mesh *create_sheet(Arena *arena, float **colors) {
    float *positions = ARENA_NEW(arena, float, (size_t)3 * CELLS);
    uint32_t *indices = ARENA_NEW(arena, uint32_t, (size_t)6 * CELLS), *next = indices;
    for (uint32_t i = 0; i < CELLS; i++) {
        uint32_t x = i % SIDE, y = i / SIDE;
        vec3_store(positions + (size_t)3 * i,
                   (Vec3){(x + 0.5) / SIDE - 0.5, 0, 0.5 - (y + 0.5) / SIDE});
        if (x + 1 < SIDE && y + 1 < SIDE) {
            next = mempcpy(next, (uint32_t[]){i, i + 1, i + SIDE, i + 1, i + SIDE + 1, i + SIDE},
                           6 * sizeof *next);
        }
    }
    *colors = ARENA_NEW(arena, float, (size_t)4 * CELLS);
    Mesh mesh = {.vertex_count = CELLS,
                 .index_count = (size_t)(next - indices),
                 .indices = indices,
                 .positions = positions,
                 .colors = *colors,
                 .bounds = {{-0.5, 0, -0.5}, {0.5, 0, 0.5}}};
    return arena_copy(arena, &mesh, sizeof mesh);
}

// So that the sheet has no edge, however soft the shadow is.
static void fade_to_rim(float *colors) {
    for (size_t i = 0; i < CELLS; i++) {
        size_t x = i % SIDE, y = i / SIDE;
        float inside =
            fminf((float)MIN(MIN(x, SIDE - 1 - x), MIN(y, SIDE - 1 - y)) / (SIDE / 8.0F), 1);
        colors[4 * i + 3] *= inside * (2 - inside);
    }
}

bool contact_shadow_add(World *world, const ContactShadow *shadow, const DrawSources *sources,
                        Arena *arena, Error *error) {
    Vec3 size = bounds_size(&world->bounds), middle = bounds_center(&world->bounds);
    double side = greater(greater(size.x, size.z), size.y / 3) / FOOTPRINT;
    if (!world->instances.count || !(side > 0)) {
        return true;
    }
    middle.y = world->bounds.min.y - 1e-3 * side;
    float *depths = ARENA_NEW(arena, float, CELLS), *colors = NULL;
    if (!draw_from_below(sources, middle, side, depths, error)) {
        return false;
    }
    Mesh *sheet = create_sheet(arena, &colors);
    darken(depths, shadow->softness, colors, arena);
    fade_to_rim(colors);
    sheet->key = hash_bytes(colors, (size_t)4 * CELLS * sizeof *colors);
    *LIST_PUSH(arena, &world->materials) = (DrawMaterial){.mesh = sheet,
                                                          .alpha = shadow->opacity,
                                                          .alpha_mode = ALPHA_BLEND,
                                                          .unlit = true,
                                                          .flat = true,
                                                          .only_in_colors = true};
    Transform placed = {{side, 0, 0}, {0, side, 0}, {0, 0, side}, middle};
    *LIST_PUSH(arena, &world->instances) =
        (Instance){.transform = placed,
                   .bounds = bounds_transform(&sheet->bounds, &placed),
                   .material = world->materials.count - 1,
                   .tint = 1};
    world->key = hash_more(world->key, shadow, sizeof *shadow);
    return true;
}
