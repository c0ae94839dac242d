#include "frame/shadows.h"

#include "frame/lamp_shadows.h"

_Static_assert(MAX_SHADOWING_SUNS == SUN_SHADOW_SLOTS, "each needs a slot");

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

// The maps of one sun, as they are laid out.
typedef struct Cascades {
    View sun;
    Vec3 eye; // in the sun's axes
    SunShadowData *data;
    ShadowMaps *maps;
    Arena *arena;
} Cascades;

// Adds a map that is `width` metres across and `depth` deep, about a place in the sun's axes.
static void add_level(const Cascades *cascades, int index, Vec3 middle, double width,
                      double depth) {
    const View *sun = &cascades->sun;
    Transform axes = view_to_world(sun);
    double center = (sun->width - 1) / 2.0;
    View *map = &LIST_PUSH(cascades->arena, cascades->maps)->view;
    *map = *sun;
    map->eye = transform_point(&axes, (Vec3){middle.x, middle.y, middle.z - depth / 2});
    map->lens = (Intrinsics){sun->width / width, sun->width / width, center, center};
    map->far = depth;
    Vec3 eye = cascades->eye;
    ShadowLevel *level = &cascades->data->levels[index];
    level->offset = pack_vec3((Vec3){eye.x - middle.x, eye.y - middle.y, middle.z - eye.z});
    level->scale = (float)(1 / width);
    level->depth_scale = (float)(1 / depth);
}

static double snapped(double value, double step) {
    return round(value / step) * step + 0.0;
}

static Extent extent_of(const ShadowInputs *inputs, const View *sun) {
    const World *world = inputs->world;
    Extent extent =
        measure(world, inputs->view, sun, find_floor(world, inputs->view, inputs->in_fog));
    if (!inputs->in_fog) {
        return extent;
    }
    // Rays can pass a modest floor's edge, and then see its shadow in the fog below it.
    Extent with_floor = measure(world, inputs->view, sun, NULL);
    double growth =
        vec3_length(bounds_size(&with_floor.sunward)) / vec3_length(bounds_size(&extent.sunward));
    return growth < 16 ? with_floor : extent;
}

static void plan_sun(const ShadowInputs *inputs, const Light *light, SunShadowData *data,
                     ShadowMaps *maps, Arena *arena) {
    int size = inputs->quality->shadow_size;
    View sun = {.orthographic = true, .width = size, .height = size};
    view_aim(&sun, light->direction, (Vec3){0, 1, 0});
    data->right = pack_vec3(sun.right);
    data->down = pack_vec3(sun.down);
    data->first_layer = (float)maps->count;
    data->lift = 1.5F / (float)size;

    Cascades cascades = {sun, view_local(&sun, inputs->view->eye), data, maps, arena};
    Extent extent = extent_of(inputs, &sun);
    Vec3 span = bounds_size(&extent.sunward);
    double whole = 1.04 * greater(greater(span.x, span.y), 1e-9);
    add_level(&cascades, 0, bounds_center(&extent.sunward), whole, 1.04 * span.z + 0.1 * whole);
    double finest = finest_width(inputs->view, &extent, whole);
    int finer =
        (int)clamp(ceil(log2(whole / finest) / 2 - 0.55), whole > 1.5 * finest, SHADOW_LEVELS - 1);
    for (int level = 1; level <= finer; level++) {
        double width = whole * pow(finest / whole, (double)level / finer);
        Vec3 focus = view_local(&sun, focus_of(inputs->view, width));
        Vec3 middle = {snapped(focus.x, width / 4), snapped(focus.y, width / 4),
                       snapped(focus.z, 4 * width)};
        add_level(&cascades, level, middle, width, DEPTH_IN_WIDTHS * width);
    }
    for (int level = finer + 1; level < SHADOW_LEVELS; level++) {
        data->levels[level].offset.z = ENDLESS; // so that it holds no point
        data->levels[level].depth_scale = 1;
    }
}

static void set_keys(const ShadowMaps *maps, const ShadowInputs *inputs) {
    const Detail *detail = &inputs->quality->detail;
    Hash world = hash_more(inputs->world->key, detail, sizeof *detail);
    for (size_t i = 0; i < maps->count; i++) {
        maps->items[i].key = hash_more(world, &maps->items[i].view, sizeof(View));
    }
}

Shadows shadows_plan(const ShadowInputs *inputs, Lighting *lighting, Arena *arena) {
    Shadows shadows = {0};
    if (!inputs->world->instances.count) {
        return shadows;
    }
    for (int i = 0, slot = 0; i < (int)lighting->suns && slot < SUN_SHADOW_SLOTS; i++) {
        const Light *sun = lighting->lights[i];
        if (sun->shadows || (i == 0 && inputs->shafts)) {
            plan_sun(inputs, sun, &lighting->data.sun_shadows[slot], &shadows.of_suns, arena);
        }
        lighting->data.lights[i].shadow = sun->shadows ? slot : -1;
        *(i == 0 ? &shadows.first_sun_casts : &shadows.further_suns_cast) |= sun->shadows;
        slot += i == 0 || sun->shadows;
    }
    shadows.of_lamps = lamp_shadows_plan(inputs, lighting, arena);
    set_keys(&shadows.of_suns, inputs);
    set_keys(&shadows.of_lamps, inputs);
    return shadows;
}
