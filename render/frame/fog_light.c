#include "frame/fog_light.h"

static Vec3 all_axes(double value) {
    return (Vec3){value, value, value};
}

static double vec3_axis(Vec3 v, int axis) {
    return (double[]){v.x, v.y, v.z}[axis];
}

static void vec3_set(vec3 *v, int axis, double value) {
    *(float *[]){&v->x, &v->y, &v->z}[axis] = (float)value;
}

static Bounds around(Vec3 centre, double radius) {
    return (Bounds){vec3_sub(centre, all_axes(radius)), vec3_add(centre, all_axes(radius))};
}

// A layer's bounds from the camera. Where it has none of its own, they are those of `open`.
static Bounds bounds_within(const FogLayer *layer, Vec3 eye, Bounds open) {
    if (layer->mode == FOG_VOLUME) {
        Bounds bounds = volume_bounds(layer);
        return (Bounds){vec3_sub(bounds.min, eye), vec3_sub(bounds.max, eye)};
    }
    double height = bounds_size(&open).y, top = open.max.y, depth = height;
    double free_path = 1 / greater(layer->density, 1e-9);
    if (layer->mode == FOG_GROUND) {
        top = layer->top - eye.y;
        depth = layer->top - layer->bottom + height / 2;
    } else if (layer->mode == FOG_HEIGHT && layer->falloff > 0) {
        // From where next to nothing lies above, down to where nothing more gets through.
        double scale = 1 / layer->falloff;
        top = layer->base - eye.y + scale * log(greater(100 * scale / free_path, 10));
        depth = top - (layer->base - eye.y) +
                (layer->constant_below ? height / 2 : scale * log1p(height / 2 / scale));
    }
    if (top < open.max.y || top - depth > open.min.y) {
        open.max.y = top;
        open.min.y = top - depth;
    }
    return open;
}

static DeepShadowData sun_map(Vec3 towards, const Bounds *bounds) {
    View sun = {0};
    view_aim(&sun, vec3_scale(towards, -1), (Vec3){0, 1, 0});
    Transform axes = view_to_world(&sun), to_sun = transform_inverse(&axes);
    Bounds seen = bounds_transform(bounds, &to_sun);
    Vec3 size = vec3_add(bounds_size(&seen), all_axes(1e-9));
    return (DeepShadowData){
        .to_map = {pack_vector(vec3_scale(sun.right, 1 / size.x), -seen.min.x / size.x),
                   pack_vector(vec3_scale(sun.down, 1 / size.y), -seen.min.y / size.y),
                   pack_vector(vec3_scale(sun.forward, 1 / size.z), -seen.min.z / size.z)},
        .spread = 1,
        .depth = (float)size.z};
}

static DeepShadowData lamp_map(Vec3 position, const Bounds *bounds) {
    View lamp = {.eye = position};
    Vec3 ahead = vec3_sub(bounds_center(bounds), position);
    view_aim(&lamp, vec3_length(ahead) > 0 ? ahead : (Vec3){0, -1, 0}, (Vec3){0, 1, 0});
    double near = bounds_distance(bounds, position), far = near + 1e-9, least_cosine = 1;
    for (int corner = 0; corner < 8; corner++) {
        Vec3 local = view_local(&lamp, bounds_corner(bounds, corner));
        far = greater(far, vec3_length(local));
        least_cosine = lesser(least_cosine, vec3_unit(local).z);
    }
    return (DeepShadowData){
        .to_map = {pack_vector(lamp.right, 0), pack_vector(lamp.down, 0),
                   pack_vector(lamp.forward, 0)},
        .spread = least_cosine > 0 ? (float)sqrt(greater(1 - least_cosine, 1e-12) / 2) : 1,
        .near = (float)near,
        .depth = (float)(far - near)};
}

// Noise in `lamps` layers does not dim their light.
static bool casts_deep_shadow(const LayerData *data) {
    return data->bits & LAYER_DIMS &&
           data->bits & (data->bits & LAYER_SCATTERS ? LAYER_HETEROGENEOUS : LAYER_GRID);
}

// The maps cover the volumes that need them. Without any, they cover the noise near the camera.
static void plan_deep_shadows(FogLighting *plan, const PackedLayers *packed,
                              const FogInputs *inputs) {
    Bounds volumes = BOUNDS_EMPTY, open = BOUNDS_EMPTY;
    LightVolumesData *data = &plan->volumes;
    double densest = -1;
    for (const PackedLayer *next = packed->items; next < packed->items + packed->count; next++) {
        const FogLayer *layer = next->layer;
        if (!casts_deep_shadow(&next->data)) {
            continue;
        }
        double radius = layer->noise ? 6 * layer->noise->scale : 0;
        Bounds near = around(vec3_scale(inputs->view->forward, 0.7 * radius), radius);
        Bounds *joined = layer->mode == FOG_VOLUME ? &volumes : &open;
        *joined = bounds_join(*joined, bounds_within(layer, inputs->view->eye, near));
        if (layer->density > densest) {
            densest = layer->density;
            data->extinction = next->data.extinction;
            data->albedo = layer->scattering ? next->data.albedo : (vec3){0};
            data->anisotropy = next->data.anisotropy;
        }
    }
    const Lighting *lighting = inputs->lighting;
    const Bounds *bounds = bounds_are_empty(&volumes) ? &open : &volumes;
    plan->deep_shadows = densest < 0 ? 0 : (int)lighting->count;
    // All the maps together take about the same time, and fit one texture.
    data->size = (float)(4 * floor(lesser(24 / cbrt(MAX(plan->deep_shadows, 1)),
                                          511.0 / MAX(plan->deep_shadows, 1))));
    for (size_t i = 0; i < (size_t)plan->deep_shadows; i++) {
        const LightData *light = &lighting->data.lights[i];
        data->maps[i] = i < lighting->suns ? sun_map(unpack_vec3(light->direction), bounds)
                                           : lamp_map(unpack_vec3(light->position), bounds);
    }
}

// The distance over which light forgets its direction.
static double transport_path(const PackedLayer *packed) {
    const FogLayer *layer = packed->layer;
    double density = layer->density * (packed->grid ? packed->grid->typical : 1);
    const FogScattering *scattering = layer->scattering;
    double albedo = (scattering->albedo.x + scattering->albedo.y + scattering->albedo.z) / 3;
    return 1 / greater(density * (1 - albedo * scattering->anisotropy), 1e-6);
}

// The lamps if there are any, as diffuse light changes fastest around them, and the camera.
static Bounds lattice_focus(const Lighting *lighting, const Bounds *volumes) {
    Bounds focus = bounds_are_empty(volumes) ? (Bounds){{0, 0, 0}, {0, 0, 0}} : *volumes;
    Bounds lamps = BOUNDS_EMPTY;
    for (size_t i = lighting->suns; i < lighting->count; i++) {
        Vec3 position = unpack_vec3(lighting->data.lights[i].position);
        lamps = bounds_with(bounds_with(lamps, position), vec3_scale(position, 0.6));
    }
    // A volume that the camera is inside may be far larger than what is seen of it.
    if (bounds_distance(&focus, all_axes(0)) == 0) {
        return bounds_are_empty(&lamps) ? (Bounds){{0, 0, 0}, {0, 0, 0}} : lamps;
    }
    return focus;
}

static void plan_lattice_axis(LatticeData *lattice, int axis, const Bounds *domain,
                              const Bounds *focus, double finest) {
    double low = vec3_axis(domain->min, axis), high = vec3_axis(domain->max, axis);
    double margin = greater(high - low, 1e-6) / (LATTICE_SIZE - 2);
    double from = clamp(vec3_axis(focus->min, axis), low, high);
    double to = clamp(vec3_axis(focus->max, axis), low, high);
    double centre = (from + to) / 2;
    double scale = to - from > 0.9 * (high - low) ? 100 * margin : greater((to - from) / 2, finest);
    double first = asinh((low - margin - centre) / scale);
    vec3_set(&lattice->focus, axis, centre);
    vec3_set(&lattice->scale, axis, scale);
    vec3_set(&lattice->first, axis, first);
    vec3_set(&lattice->step, axis,
             (asinh((high + margin - centre) / scale) - first) / LATTICE_SIZE);
}

static void plan_lattice(FogPlan *plan, const PackedLayers *packed, const FogInputs *inputs) {
    const PackedLayer *end = packed->items + packed->count;
    Vec3 eye = inputs->view->eye;
    Bounds volumes = BOUNDS_EMPTY;
    double shortest_path = INFINITY, open_path = INFINITY, densest_volume = 0;
    for (const PackedLayer *next = packed->items; next < end; next++) {
        const FogLayer *layer = next->layer;
        double path = layer->scattering ? transport_path(next) : INFINITY;
        shortest_path = lesser(shortest_path, path);
        if (layer->scattering && layer->mode == FOG_VOLUME) {
            volumes = bounds_join(volumes, bounds_within(layer, eye, BOUNDS_EMPTY));
            densest_volume = greater(densest_volume, 1 / path);
        } else {
            open_path = lesser(open_path, path);
        }
    }
    Bounds focus = lattice_focus(inputs->lighting, &volumes), domain = volumes;
    double size = vec3_length(bounds_size(&focus));
    // Thin haze needs no more room than what lies in it.
    double reach = size / 2 + (size > 0 ? lesser(8 * open_path, 12 * size) : 8 * open_path);
    bool has_open_fog = false;
    for (const PackedLayer *next = packed->items; next < end; next++) {
        if (next->layer->scattering && next->layer->mode != FOG_VOLUME) {
            domain = bounds_join(
                domain, bounds_within(next->layer, eye, around(bounds_center(&focus), reach)));
            has_open_fog = true;
        }
    }
    LatticeData *lattice = &plan->data.lattice;
    lattice->open_sides = has_open_fog ? 0 : 1;
    // Cells that light cannot cross would miss the bright skin of a very thick cloud. It reflects
    // much as a moderately thick one does, so that is solved in its place.
    Vec3 span = bounds_size(&domain);
    double cell = greater(span.x, greater(span.y, span.z)) / LATTICE_SIZE;
    bool is_seen_from_outside = !has_open_fog && bounds_distance(&volumes, all_axes(0)) > 0;
    lattice->thinning = (float)(is_seen_from_outside ? lesser(1 / (densest_volume * cell), 1) : 1);
    lattice->deepening = (float)(cell * (1 - lattice->thinning));
    lattice->empty_below = (float)(lattice->thinning * densest_volume / 100);
    for (int axis = 0; axis < 3; axis++) {
        double finest = size > 0 ? clamp(shortest_path / 2, size / 20, size / 2) : shortest_path;
        plan_lattice_axis(lattice, axis, &domain, &focus, finest);
    }
}

static bool has_surroundings(const Lighting *lighting) {
    const LightingData *data = &lighting->data;
    return lighting->panorama || vec3_length(unpack_vec3(data->ambient)) +
                                         vec3_length(unpack_vec3(data->sky.zenith)) +
                                         vec3_length(unpack_vec3(data->sky.horizon)) +
                                         vec3_length(unpack_vec3(data->sky.ground)) >
                                     0;
}

void fog_plan_light(FogPlan *plan, const PackedLayers *packed, const FogInputs *inputs) {
    const Lighting *lights = inputs->lighting;
    FogLighting *lighting = &plan->lighting;
    bool scatters = plan->bits & LAYER_SCATTERS, is_bounded = false, has_colored_albedo = false;
    for (size_t i = 0; i < packed->count; i++) {
        const FogLayer *layer = packed->items[i].layer;
        if (layer->scattering) {
            Vec3 albedo = layer->scattering->albedo;
            lighting->multiple |= layer->scattering->multiple;
            is_bounded |= layer->mode != FOG_EXP && layer->scattering->dim;
            has_colored_albedo |= albedo.x != albedo.y || albedo.y != albedo.z;
        }
    }
    plan->is_spectral |= lighting->multiple && has_colored_albedo;
    lighting->by_suns = scatters && lights->suns > 0;
    lighting->by_lamps =
        plan->bits & (LAYER_SCATTERS | LAYER_MARCHED_GLOW) && lights->count > lights->suns;
    for (size_t i = lights->suns; i < lights->count; i++) {
        lighting->blurs_spots |= lighting->multiple && lights->lights[i]->type == LIGHT_SPOT;
    }
    lighting->by_panorama = scatters && lights->panorama;
    lighting->by_studio = scatters && lights->in_studio && !lights->panorama;
    lighting->skylight = is_bounded && !lighting->multiple && has_surroundings(lights);
    plan_deep_shadows(lighting, packed, inputs);
    if (lighting->multiple || lighting->skylight) {
        plan_lattice(plan, packed, inputs);
    }
}
