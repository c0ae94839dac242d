#include "frame/fog_steps.h"

// Layers of one colour mix alike in any order, so one step is exact.
static bool share_one_color(const PackedLayer *packed, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const vec4 *color = &packed[i].data.color, *first = &packed->data.color;
        if (color->x != first->x || color->y != first->y || color->z != first->z ||
            packed[i].features & LAYER_LIT) {
            return false;
        }
    }
    return true;
}

void fog_plan_mixing(FogPlan *plan, const PackedLayer *packed, size_t count,
                     const Quality *quality) {
    double densest = 1e-6, lamp_densest = 1e-6;
    for (size_t i = 0; i < count; i++) {
        const FogLayer *layer = packed[i].layer;
        densest =
            greater(densest, layer->mode <= FOG_LINEAR ? 1 / fabs(layer->end) : layer->density);
        lamp_densest = greater(lamp_densest, layer->lamps ? layer->density : 0);
    }
    bool one_step = share_one_color(packed, count);
    plan->data.mixing = pack_numbers(one_step ? ENDLESS : 0.5 / densest, one_step ? 1e9 : 0.005,
                                     quality->fog_steps / 18.0, 1 / lamp_densest);
}

void fog_plan_march(FogPlan *plan, const PackedLayer *packed, size_t count, const Quality *quality,
                    const World *world, const View *view) {
    double middle =
        world->instances.count ? clamp(vec3_length(bounds_size(&world->bounds)) / 3, 0.01, 25) : 25;
    bool sky_differs = false;
    for (size_t i = 0; i < count; i++) {
        const LayerData *data = &packed[i].data;
        plan->sky_is_near |= !isnan(packed[i].layer->sky_distance);
        sky_differs |= data->shaping.z != 1 || data->distances.z < ENDLESS || plan->sky_is_near ||
                       packed[i].features & LAYER_SURFACE_NOISE;
        middle = greater(
            middle, packed[i].features & LAYER_3D_NOISE ? 2 * packed[i].layer->noise->scale : 0);
    }
    double spacing = greater(greater(view->width, view->height) / quality->fog_columns, 1);
    double columns = greater(ceil(view->width / spacing), 2),
           rows = greater(ceil(view->height / spacing), 2);
    plan->data.grid = pack_numbers(columns, rows, quality->fog_steps, sky_differs);
    plan->data.marching = pack_numbers(greater(view->width - 1, 1) / (columns - 1),
                                       greater(view->height - 1, 1) / (rows - 1), middle, 0);
}

static int most_volumes_in_a_tile(const FogPlan *plan) {
    int most = 0;
    for (int i = 0; plan->has_volumes && i < plan->tile_columns * plan->tile_rows; i++) {
        most = MAX(most, __builtin_popcountll(plan->tiles[i]));
    }
    return most;
}

bool fog_check_steps(FogPlan *plan, const PackedLayer *packed, size_t count, size_t lamps,
                     Error *error) {
    enum { MOST_TURNS = 60000, BISECTIONS = 4, GLOW_RADIANS = 6, SAMPLE_GROUPS = 2 };
    double octaves = 0, volume_octaves = 0, dimming = 0, noisy = 0;
    for (size_t i = 0; i < count; i++) {
        bool is_volume = packed[i].layer->mode == FOG_VOLUME;
        double own = packed[i].data.noise.y;
        octaves += is_volume ? 0 : own;
        volume_octaves = greater(volume_octaves, is_volume ? own : 0);
        dimming += is_volume && packed[i].features & LAYER_DIMS;
        noisy += !is_volume && own > 0;
    }
    double volumes = most_volumes_in_a_tile(plan), noise = octaves + volumes * volume_octaves;
    const FogData *data = &plan->data;
    double march =
        (data->grid.z + 1) * (1 + data->grid.w) * (noise + (1 + BISECTIONS) * (1 + volumes));
    double glow = SAMPLE_GROUPS * (double)lamps * GLOW_RADIANS * data->mixing.z *
                  (1 + noise + volumes + dimming);
    plan->data.marching.w = (float)(MOST_TURNS / (1 + noise + noisy + volumes));
    if (plan->bits & LAYER_MARCHED && march > MOST_TURNS) {
        error_set(error, ERROR_INVALID,
                  "%.0f volumes overlap in the picture, which is too many for %.0f steps through "
                  "noise or shafts: lower quality.fog_steps, or use fewer volumes or octaves",
                  volumes, data->grid.z);
    } else if (plan->bits & LAYER_GLOW && glow > MOST_TURNS) {
        error_set(error, ERROR_INVALID,
                  "the glow of %zu lamps in this many volumes and octaves of noise is past the "
                  "limit of work "
                  "for a pixel: lower quality.fog_steps, or use fewer of any of them",
                  lamps);
    } else {
        return true;
    }
    error_locate(error, "/fog");
    return false;
}
