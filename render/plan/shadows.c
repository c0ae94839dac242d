#include "plan/shadows.h"

// The largest convex shape, usually the floor. It cannot shade itself, so every shadow on a surface
// lies within the outline of the other pieces, and the map need not stretch to hold it. Its shadow
// in fog does matter, unless it lies below the camera.
static const Piece *find_floor(const World *world, const View *view, bool in_fog) {
    const Piece *floor = NULL;
    double largest = 0;
    for (size_t i = 0; i < world->pieces.count; i++) {
        const Piece *piece = &world->pieces.items[i];
        const Look *look = &world->looks.items[piece->look];
        Vec3 size = bounds_size(&piece->bounds);
        bool convex = look->mesh ? size.y == 0 : look->shape != SHAPE_TORUS;
        bool flat_below =
            piece->bounds.max.y < view->eye.y && size.y < 0.1 * lesser(size.x, size.z);
        if (convex && (!in_fog || flat_below) && vec3_dot(size, size) > largest) {
            largest = vec3_dot(size, size);
            floor = piece;
        }
    }
    return floor;
}

typedef struct Extent {
    Bounds sunward; // in the axes of the sun's view
    double nearest; // from the camera to anything
} Extent;

static Extent measure(const World *world, const View *view, const View *sun, const Piece *floor) {
    Transform axes = {sun->right, sun->down, sun->forward, {0, 0, 0}};
    Transform to_sun = transform_inverse(&axes);
    Extent extent = {BOUNDS_EMPTY, INFINITY};
    for (size_t i = 0; i < world->pieces.count; i++) {
        const Piece *piece = &world->pieces.items[i];
        if (piece != floor) {
            extent.sunward = bounds_join(extent.sunward, bounds_transform(&piece->bounds, &to_sun));
        }
        extent.nearest = lesser(extent.nearest, bounds_distance(&piece->bounds, view->eye));
    }
    if (bounds_are_empty(&extent.sunward)) {
        extent.sunward = UNIT_CUBE;
    }
    return extent;
}

// How many metres across the finest map should be, as a power of two.
static double finest_width(const View *view, const Extent *extent, double whole) {
    double seen = (double)view->width / view->lens.fx;
    double wanted = view->orthographic ? 2 * seen : extent->nearest * greater(5 * seen, 2);
    return exp2(ceil(log2(greater(wanted, whole / 64))));
}

// The middle of a map that holds what the camera sees nearest.
static Vec3 focus_of(const View *view, double width) {
    double ahead = view->orthographic ? view_local(view, view->target).z : 0.35 * width;
    return vec3_add(view->eye, vec3_scale(view->forward, ahead));
}

Shadows shadows_plan(const World *world, const View *view, const Quality *quality, bool in_fog,
                     Lighting *lighting) {
    int size = quality->shadow_size;
    View sun = {.orthographic = true, .width = size, .height = size};
    view_aim(&sun, lighting->sun->direction, (Vec3){0, 1, 0});
    Extent extent = measure(world, view, &sun, find_floor(world, view, in_fog));
    Vec3 span = bounds_size(&extent.sunward), middle = bounds_center(&extent.sunward);
    double whole = 1.04 * greater(greater(span.x, span.y), 1e-9),
           depth = 1.04 * span.z + 0.1 * whole;
    double finest = finest_width(view, &extent, whole);
    int finer = (int)clamp(floor(log2(whole / finest)), 0, SHADOW_LEVELS - 1);
    Transform axes = {sun.right, sun.down, sun.forward, {0, 0, 0}};
    Vec3 eye = view_local(&sun, view->eye);
    double front = middle.z - depth / 2;

    LightingData *data = &lighting->data;
    data->to_shadow[0] = pack_vector(sun.right, 0);
    data->to_shadow[1] = pack_vector(sun.down, 0);
    data->to_shadow[2] =
        pack_vector(vec3_scale(sun.forward, -1 / depth), 1 - (eye.z - front) / depth);
    Shadows shadows = {.count = (size_t)finer + 1};
    for (int level = 0; level < SHADOW_LEVELS; level++) {
        if (level > finer) {
            data->shadow_levels[level] = (vec4){1, 1, 0, 0}; // holds no point
            continue;
        }
        double width = level ? whole * pow(finest / whole, (double)level / finer) : whole;
        if (level) {
            Vec3 focus = view_local(&sun, focus_of(view, width));
            middle.x = round(focus.x * 8 / width) * width / 8;
            middle.y = round(focus.y * 8 / width) * width / 8;
        }
        View *map = &shadows.levels[level];
        *map = sun;
        map->eye = transform_point(&axes, (Vec3){middle.x, middle.y, front});
        map->lens = (Intrinsics){size / width, size / width, (size - 1) / 2.0, (size - 1) / 2.0};
        map->far = depth;
        data->shadow_levels[level] = pack_numbers(
            (eye.x - middle.x) / width, (eye.y - middle.y) / width, 1 / width, width / size);
        double numbers[] = {middle.x, middle.y,        front,         depth,         width,
                            size,     quality->detail, sun.forward.x, sun.forward.y, sun.forward.z};
        shadows.identities[level] = hash_more(world->identity, numbers, sizeof numbers);
    }
    return shadows;
}
