#include "frame/shadows.h"

enum { DEPTH_IN_WIDTHS = 128 }; // of the finer maps

// The largest convex shape, usually the floor. It cannot shade itself, so every shadow on a surface
// lies within the outline of the other instances, and the map need not stretch to hold it. For
// shadows in fog it must also lie below the camera.
static const Instance *find_floor(const World *world, const View *view, bool in_fog) {
    const Instance *floor = NULL;
    double largest = 0;
    for (size_t i = 0; i < world->instances.count; i++) {
        const Instance *instance = &world->instances.items[i];
        const DrawMaterial *material = &world->materials.items[instance->material];
        Vec3 size = bounds_size(&instance->bounds);
        bool convex = material->mesh ? size.y == 0 : material->shape != SHAPE_TORUS;
        bool flat_below =
            instance->bounds.max.y < view->eye.y && size.y < 0.1 * lesser(size.x, size.z);
        if (convex && (!in_fog || flat_below) && vec3_dot(size, size) > largest) {
            largest = vec3_dot(size, size);
            floor = instance;
        }
    }
    return floor;
}

typedef struct Extent {
    Bounds sunward; // in the axes of the sun's view
    double nearest; // from the camera to anything
} Extent;

static Extent measure(const World *world, const View *view, const View *sun,
                      const Instance *floor) {
    Transform axes = view_to_world(sun);
    Transform to_sun = transform_inverse(&axes);
    Extent extent = {BOUNDS_EMPTY, INFINITY};
    for (size_t i = 0; i < world->instances.count; i++) {
        const Instance *instance = &world->instances.items[i];
        if (instance != floor) {
            extent.sunward =
                bounds_join(extent.sunward, bounds_transform(&instance->bounds, &to_sun));
        }
        extent.nearest = lesser(extent.nearest, bounds_distance(&instance->bounds, view->eye));
    }
    if (bounds_are_empty(&extent.sunward)) {
        extent.sunward = UNIT_CUBE;
    }
    return extent;
}

// How many metres across the finest map should be, as a power of two. However large the world, what
// stands beside the camera gets texels of a few centimetres.
static double finest_width(const View *view, const Extent *extent, double whole) {
    double seen = (double)view->width / view->lens.fx;
    double wanted = view->orthographic ? 2 * seen : extent->nearest * greater(2.5 * seen, 2);
    return exp2(ceil(log2(greater(wanted, lesser(whole / 128, 32)))));
}

// The middle of a map that holds what the camera sees nearest.
static Vec3 focus_of(const View *view, double width) {
    double ahead = view->orthographic ? view_local(view, view->target).z : 0.4 * width;
    return vec3_add(view->eye, vec3_scale(view->forward, ahead));
}

// Adds a map that is `width` metres across and `depth` deep, about a place in the sun's axes.
static void add_level(Shadows *shadows, const View *sun, Vec3 middle, double width, double depth,
                      Vec3 eye, LightingData *data) {
    Transform axes = view_to_world(sun);
    double center = (sun->width - 1) / 2.0;
    View *map = &shadows->levels[shadows->count];
    *map = *sun;
    map->eye = transform_point(&axes, (Vec3){middle.x, middle.y, middle.z - depth / 2});
    map->lens = (Intrinsics){sun->width / width, sun->width / width, center, center};
    map->far = depth;
    ShadowLevel *level = &data->shadow_levels[shadows->count++];
    level->offset = pack_vec3((Vec3){eye.x - middle.x, eye.y - middle.y, middle.z - eye.z});
    level->scale = (float)(1 / width);
    level->depth_scale = (float)(1 / depth);
}

static double snapped(double value, double step) {
    return round(value / step) * step + 0.0;
}

Shadows shadows_plan(const World *world, const View *view, const Quality *quality, bool in_fog,
                     Lighting *lighting) {
    View sun = {
        .orthographic = true, .width = quality->shadow_size, .height = quality->shadow_size};
    view_aim(&sun, lighting->sun->direction, (Vec3){0, 1, 0});
    Extent extent = measure(world, view, &sun, find_floor(world, view, in_fog));
    if (in_fog) {
        // Rays can pass a modest floor's edge, and then see its shadow in the fog below it.
        Extent with_floor = measure(world, view, &sun, NULL);
        double growth = vec3_length(bounds_size(&with_floor.sunward)) /
                        vec3_length(bounds_size(&extent.sunward));
        extent = growth < 16 ? with_floor : extent;
    }
    LightingData *data = &lighting->data;
    data->to_shadow[0] = pack_vector(sun.right, 0);
    data->to_shadow[1] = pack_vector(sun.down, 0);
    data->to_shadow[2] = pack_vector(vec3_scale(sun.forward, -1), 0);
    data->shadow_lift = 1.5F / (float)sun.width;

    Vec3 span = bounds_size(&extent.sunward), eye = view_local(&sun, view->eye);
    double whole = 1.04 * greater(greater(span.x, span.y), 1e-9),
           depth = 1.04 * span.z + 0.1 * whole;
    Shadows shadows = {0};
    add_level(&shadows, &sun, bounds_center(&extent.sunward), whole, depth, eye, data);
    double finest = finest_width(view, &extent, whole);
    int finer =
        (int)clamp(ceil(log2(whole / finest) / 2 - 0.55), whole > 1.5 * finest, SHADOW_LEVELS - 1);
    for (int level = 1; level <= finer; level++) {
        double width = whole * pow(finest / whole, (double)level / finer);
        Vec3 focus = view_local(&sun, focus_of(view, width));
        Vec3 middle = {snapped(focus.x, width / 4), snapped(focus.y, width / 4),
                       snapped(focus.z, 4 * width)};
        add_level(&shadows, &sun, middle, width, DEPTH_IN_WIDTHS * width, eye, data);
    }
    for (size_t level = 0; level < SHADOW_LEVELS; level++) {
        if (level < shadows.count) {
            Hash key = hash_more(world->identity, &quality->detail, sizeof quality->detail);
            shadows.keys[level] = hash_more(key, &shadows.levels[level], sizeof(View));
        } else {
            data->shadow_levels[level].offset.z = ENDLESS; // so that it holds no point
            data->shadow_levels[level].depth_scale = 1;
        }
    }
    return shadows;
}
