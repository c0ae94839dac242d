#include "frame/fog_steps.h"

enum { DEFAULT_STEPS = 48, LEAST_SPACING = 2, LEAST_RAYS = 3 };

// Layers of one colour mix alike in any order, so one step is exact.
static bool share_one_color(const PackedLayers *packed) {
    for (size_t i = 0; i < packed->count; i++) {
        const vec3 *color = &packed->items[i].data.color, *first = &packed->items->data.color;
        if (color->x != first->x || color->y != first->y || color->z != first->z ||
            packed->items[i].data.bits & LAYER_LIT) {
            return false;
        }
    }
    return true;
}

void fog_plan_mixing(FogPlan *plan, const PackedLayers *packed, const Quality *quality) {
    double densest = 1e-6, lamp_densest = 1e-6;
    for (size_t i = 0; i < packed->count; i++) {
        const FogLayer *layer = packed->items[i].layer;
        densest =
            greater(densest, layer->mode <= FOG_LINEAR ? 1 / fabs(layer->end) : layer->density);
        lamp_densest = greater(lamp_densest, layer->lamps ? layer->density : 0);
    }
    bool one_step = share_one_color(packed);
    FogData *data = &plan->data;
    data->first_mixing_step = (float)(one_step ? ENDLESS : 0.5 / densest);
    data->mixing_tolerance = one_step ? 1e9F : 0.005F;
    data->glow_steps_per_radian = (float)quality->fog_steps / 18;
    data->glow_free_path = (float)(1 / lamp_densest);
    data->step_scale = DEFAULT_STEPS / (float)quality->fog_steps;
}

// Distances along the camera's rays.
typedef struct Range {
    double near, far;
} Range;

static Range volume_range(const FogLayer *volume, const View *view) {
    Bounds bounds = volume_bounds(volume);
    Range range = {view->orthographic ? INFINITY : bounds_distance(&bounds, view->eye), 0};
    for (int corner = 0; corner < 8; corner++) {
        Vec3 local = view_local(view, bounds_corner(&bounds, corner));
        double distance = view->orthographic ? greater(local.z, 0) : vec3_length(local);
        range = (Range){lesser(range.near, distance), greater(range.far, distance)};
    }
    return range;
}

// Where most rays meet what matters of a layer. Level fog is often crossed at a slant.
static Range layer_range(const FogLayer *layer, const View *view, bool multiple) {
    if (layer->mode == FOG_VOLUME) {
        return volume_range(layer, view);
    }
    double free_path = (multiple ? 3 : 1) / greater(layer->density, 1e-6);
    Range range = {0, layer->mode <= FOG_LINEAR ? fabs(layer->end) : 9 * free_path};
    if (layer->mode == FOG_GROUND || layer->mode == FOG_HEIGHT) {
        double above =
            greater(view->eye.y - (layer->mode == FOG_GROUND ? layer->top : layer->base), 0);
        range.near = layer->mode == FOG_GROUND && !view->orthographic ? above : 0;
        range.far = 20 * (above + free_path);
    }
    range.far += layer->start_distance;
    return (Range){range.near, fmin(range.far, 2 * layer->end_distance)};
}

static void plan_slices(FogPlan *plan, const PackedLayers *packed, const FogInputs *inputs) {
    Range range = {INFINITY, 0};
    bool sky_differs = plan->sky_is_near || plan->bits & (LAYER_SURFACE_NOISE | LAYER_START_SCALES);
    for (const PackedLayer *next = packed->items; next < packed->items + packed->count; next++) {
        sky_differs |= next->data.sky != 1 || next->data.cutoff_distance < ENDLESS;
        if (next->data.bits & LAYER_MARCHED) {
            Range own = layer_range(next->layer, inputs->view, plan->lighting.multiple);
            range = (Range){lesser(range.near, own.near), greater(range.far, own.far)};
        }
    }
    const World *world = inputs->world;
    double depth = greater(range.far - range.near, 1e-3 * range.near + 1e-6);
    double size = world->instances.count ? vec3_length(bounds_size(&world->bounds)) : INFINITY;
    // Slices are about even up to this distance, and then grow in proportion.
    double scale = greater(lesser(clamp(size / 4, 0.01, 12), depth), range.near / 8);
    FroxelData *froxels = &plan->data.froxels;
    froxels->near = (float)range.near;
    froxels->scale = (float)scale;
    froxels->growth = (float)(log1p(lesser(depth / scale, 1e4)) / (FROXEL_SLICES - 1));
    froxels->far = (float)(3 * range.far);
    froxels->sky_offset = sky_differs ? FROXEL_SLICES : 0;
}

// Keeps those of a ray's two words of slices that lie in front of a distance.
static void keep_in_front(uint32_t words[2], const FroxelData *froxels, double distance) {
    double in_front =
        log1p(greater(distance - froxels->near, 0) / froxels->scale) / froxels->growth;
    uint64_t kept = (1ULL << (int)lesser(ceil(in_front), FROXEL_SLICES)) - 1;
    words[0] &= (uint32_t)kept;
    words[1] &= (uint32_t)(kept >> 32);
}

// The grid's rays may all miss a small volume, so pixels near it march it themselves.
static void leave_to_pixels(uint32_t *slices, const FroxelData *froxels, const FogLayer *volume,
                            const View *view) {
    Range range = volume_range(volume, view);
    Vec3 size = vec3_abs(volume->placement.scale);
    double spacing = froxels->column_spacing * view_pixel_size(view, range.far);
    if (lesser(size.x, lesser(size.y, size.z)) > 2 * spacing) {
        return;
    }
    uint32_t kept[] = {UINT32_MAX, UINT32_MAX};
    keep_in_front(kept, froxels, range.near);
    Transform placed = transform_of(&volume->placement);
    Rectangle cover = view_cover(view, &UNIT_CUBE, &placed);
    int right = (int)lesser(cover.right / (double)froxels->column_spacing + 2, froxels->columns);
    int bottom = (int)lesser(cover.bottom / (double)froxels->row_spacing + 2, froxels->rows);
    for (int y = (int)((float)cover.top / froxels->row_spacing); y < bottom; y++) {
        for (int x = (int)((float)cover.left / froxels->column_spacing); x < right; x++) {
            for (int word = 0; word < 4; word++) {
                slices[4 * (y * (int)froxels->columns + x) + word] &= kept[word % 2];
            }
        }
    }
}

void fog_plan_froxels(FogPlan *plan, const PackedLayers *packed, const FogInputs *inputs,
                      Arena *arena) {
    const View *view = inputs->view;
    plan_slices(plan, packed, inputs);
    // Rays that disagree leave the work to the pixels, so only a thin beam of light can slip
    // through.
    bool has_beams = plan->bits & (LAYER_SHAFTS | LAYER_SCATTERS | LAYER_MARCHED_GLOW);
    double columns = inputs->scene->quality.fog_columns * (has_beams ? 1 : 0.7);
    double spacing = greater(greater(view->width, view->height) / columns, LEAST_SPACING);
    FroxelData *froxels = &plan->data.froxels;
    froxels->tolerance = plan->data.step_scale * (has_beams ? 0.022F : 0.06F);
    froxels->columns = (float)greater(ceil(view->width / spacing), LEAST_RAYS);
    froxels->rows = (float)greater(ceil(view->height / spacing), LEAST_RAYS);
    froxels->column_spacing = (float)MAX(view->width - 1, 1) / (froxels->columns - 1);
    froxels->row_spacing = (float)MAX(view->height - 1, 1) / (froxels->rows - 1);

    size_t words = 4 * (size_t)(froxels->columns * froxels->rows);
    uint32_t *slices = arena_alloc_raw(arena, words, sizeof *slices);
    memset(slices, UINT8_MAX, words * sizeof *slices);
    for (size_t i = 0; i < packed->count; i++) {
        if (packed->items[i].layer->mode == FOG_VOLUME) {
            leave_to_pixels(slices, froxels, packed->items[i].layer, view);
        }
    }
    plan->resolved_slices = slices;
}

View fog_froxel_view(const FroxelData *froxels, const View *view) {
    View grid = *view;
    grid.width = (int)froxels->columns;
    grid.height = (int)froxels->rows;
    grid.lens =
        (Intrinsics){view->lens.fx / froxels->column_spacing, view->lens.fy / froxels->row_spacing,
                     view->lens.cx / froxels->column_spacing, view->lens.cy / froxels->row_spacing};
    return grid;
}

// Along the ray of a pixel, to what a depth map has there; infinite where it has nothing.
static double distance_in_map(const View *view, const float *depths, int x, int y) {
    double stored = depths[y * view->width + x];
    if (stored == 0) {
        return INFINITY;
    }
    Vec3 ray = {(x - view->lens.cx) / view->lens.fx, (y - view->lens.cy) / view->lens.fy, 1};
    return view->orthographic ? view->far - stored * (view->far - view->near)
                              : view->near / stored * vec3_length(ray);
}

void fog_drop_hidden_slices(const FroxelData *froxels, const View *grid, const float *depths,
                            uint32_t *slices) {
    for (int y = 0; y < grid->height; y++) {
        for (int x = 0; x < grid->width; x++, slices += 4) {
            double farthest = 0;
            for (int row = MAX(y - 1, 0); row <= MIN(y + 1, grid->height - 1); row++) {
                for (int column = MAX(x - 1, 0); column <= MIN(x + 1, grid->width - 1); column++) {
                    farthest = greater(farthest, distance_in_map(grid, depths, column, row));
                }
            }
            keep_in_front(slices, froxels, farthest);
            if (isfinite(farthest)) {
                slices[2] = slices[3] = 0;
            }
        }
    }
}

// What the shaders' inner loops run over.
typedef struct Workload {
    int volumes, dimming;        // those in the fullest tile, and all that dim light
    int octaves, volume_octaves; // of all layers together, and of the finest volume
} Workload;

static Workload workload_of(const FogPlan *plan) {
    Workload load = {0};
    for (int i = 0; plan->volume_count && i < plan->tile_columns * plan->tile_rows; i++) {
        load.volumes = MAX(load.volumes, __builtin_popcountll(plan->tiles[i]));
    }
    for (int i = 0; i < plan->layer_count; i++) {
        load.octaves += (int)plan->data.layers[i].noise_octaves;
    }
    for (int i = 0; i < plan->volume_count; i++) {
        load.volume_octaves = MAX(load.volume_octaves, (int)plan->volumes[i].noise_octaves);
        load.dimming += (plan->volumes[i].bits & LAYER_DIMS) != 0;
    }
    return load;
}

bool fog_limit_steps(FogPlan *plan, Error *error) {
    enum { MOST_ITERATIONS = 60000, MOST_STEPS = 2000, MOST_SAMPLES = 64, GLOW_RADIANS = 6 };
    enum { SKYLIGHT_SAMPLES = 31 * 10 };
    FogData *data = &plan->data;
    const FogLighting *lighting = &plan->lighting;
    Workload load = workload_of(plan);
    int noise = load.octaves + load.volumes * load.volume_octaves;
    int lamps = data->light_count - data->sun_count;
    double glow = plan->bits & LAYER_GLOW
                      ? (double)lamps * GLOW_RADIANS * data->glow_steps_per_radian *
                            (2 + noise + load.volumes + load.dimming)
                      : 0;
    int lamp_loops = lighting->blurs_spots ? 3 : lighting->by_lamps;
    int lights = 1 + (lighting->by_suns ? data->sun_count : 0) + lamp_loops * lamps;
    double needed = FROXEL_SLICES + 40 / data->step_scale, iterations = MOST_ITERATIONS - glow;
    double fixed = 3 + 2 * load.volumes + noise + lights * (2 + load.dimming);
    data->most_samples = (int)clamp((iterations / (2 * needed) - fixed) / lights, 4, MOST_SAMPLES);
    data->most_steps = (int)lesser(iterations / (fixed + lights * data->most_samples), MOST_STEPS);
    data->most_exact_steps =
        MOST_ITERATIONS / (3 + 2 * plan->layer_count + 3 * noise + 2 * load.volumes);
    bool skylight_fits =
        !lighting->skylight || !(plan->bits & LAYER_HETEROGENEOUS) ||
        SKYLIGHT_SAMPLES * (1 + load.octaves + load.dimming * (1 + load.volume_octaves)) <
            MOST_ITERATIONS;
    if (iterations > 0 && skylight_fits &&
        (!(plan->bits & LAYER_MARCHED) || data->most_steps >= needed)) {
        return true;
    }
    error_set(
        error, ERROR_INVALID,
        "%d overlapping volumes, %d octaves of noise and %d lights are together past the limit "
        "of work for a pixel: lower quality.fog_steps, or use fewer of any of them",
        MAX(load.volumes, load.dimming), noise, data->light_count);
    error_locate(error, "/fog");
    return false;
}
