#include "frame/shadows.h"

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

// How many metres across the finest map should be, as a power of two.
static double finest_width(const View *view, const Extent *extent, double whole) {
    double seen = (double)view->width / view->lens.fx;
    double wanted = view->orthographic ? 2 * seen : extent->nearest * greater(2.5 * seen, 2);
    return exp2(ceil(log2(greater(wanted, whole / 128))));
}

// The middle of a map that holds what the camera sees nearest.
static Vec3 focus_of(const View *view, double width) {
    double ahead = view->orthographic ? view_local(view, view->target).z : 0.4 * width;
    return vec3_add(view->eye, vec3_scale(view->forward, ahead));
}

// A view from the sun, `width` metres across, from a place given in the sun's axes.
static View map_view(const View *sun, Vec3 place, double width) {
    Transform axes = view_to_world(sun);
    double middle = (sun->width - 1) / 2.0;
    View map = *sun;
    map.eye = transform_point(&axes, place);
    map.lens = (Intrinsics){sun->width / width, sun->width / width, middle, middle};
    return map;
}

static void add_level(Shadows *shadows, const World *world, const Quality *quality, View map) {
    double numbers[] = {map.eye.x,     map.eye.y, map.eye.z,   map.forward.x, map.forward.y,
                        map.forward.z, map.far,   map.lens.fx, map.width,     quality->detail};
    shadows->identities[shadows->count] = hash_more(world->identity, numbers, sizeof numbers);
    shadows->levels[shadows->count++] = map;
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
    Vec3 span = bounds_size(&extent.sunward), origin = bounds_center(&extent.sunward);
    double whole = 1.04 * greater(greater(span.x, span.y), 1e-9);
    sun.far = 1.04 * span.z + 0.1 * whole;
    origin.z -= sun.far / 2;
    Shadows shadows = {0};
    add_level(&shadows, world, quality, map_view(&sun, origin, whole));

    LightingData *data = &lighting->data;
    Vec3 eye = vec3_sub(view_local(&sun, view->eye), origin);
    data->to_shadow[0] = pack_vector(vec3_scale(sun.right, 1 / whole), eye.x / whole);
    data->to_shadow[1] = pack_vector(vec3_scale(sun.down, 1 / whole), eye.y / whole);
    data->to_shadow[2] = pack_vector(vec3_scale(sun.forward, -1 / sun.far), 1 - eye.z / sun.far);

    double finest = finest_width(view, &extent, whole), texel = whole / sun.width;
    int finer = (int)clamp(ceil(log2(whole / finest) / 2 - 0.3), 0, SHADOW_LEVELS - 1);
    for (int level = 0; level < SHADOW_LEVELS - 1; level++) {
        data->shadow_levels[level] = pack_numbers(1, 1, 0, texel); // holds no point
    }
    for (int level = 0; level < finer; level++) {
        double width = whole * pow(finest / whole, (level + 1.0) / finer), step = width / 4;
        Vec3 focus = view_local(&sun, focus_of(view, width));
        Vec3 place = {round(focus.x / step) * step + 0.0, round(focus.y / step) * step + 0.0,
                      origin.z};
        add_level(&shadows, world, quality, map_view(&sun, place, width));
        data->shadow_levels[level] = pack_numbers(
            (origin.x - place.x) / width, (origin.y - place.y) / width, whole / width, texel);
    }
    return shadows;
}
