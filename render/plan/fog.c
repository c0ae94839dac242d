#include "plan/fog.h"

#include <stdlib.h>

#include "plan/fog_layer.h"

_Static_assert(MAX_FOG_LAYERS == LAYER_SLOTS && MAX_FOG_VOLUMES == VOLUME_SLOTS,
               "each needs a slot");

typedef struct Packed {
    int features;
    LayerData data;
    const FogLayer *layer;
} Packed;

// One order for any order of the list, which then needs no other program and changes no byte.
static int compare_packed(const void *left, const void *right) {
    return memcmp(left, right, offsetof(Packed, data) + sizeof(LayerData));
}

static void cover_tiles(FogPlan *plan, uint64_t *tiles, const FogLayer *volume, size_t slot,
                        const View *view) {
    Transform placed = transform_of(&volume->placement);
    Rectangle cover = view_cover(view, &UNIT_CUBE, &placed);
    for (int y = cover.top / VOLUME_TILE_SIZE; y * VOLUME_TILE_SIZE < cover.bottom; y++) {
        for (int x = cover.left / VOLUME_TILE_SIZE; x * VOLUME_TILE_SIZE < cover.right; x++) {
            tiles[y * plan->tile_columns + x] |= 1ULL << slot;
        }
    }
}

static void fill_slots(FogPlan *plan, const Packed *packed, size_t count, const View *view,
                       Arena *arena) {
    plan->tile_columns = view->width / VOLUME_TILE_SIZE + 1;
    plan->tile_rows = view->height / VOLUME_TILE_SIZE + 1;
    uint64_t *tiles =
        ARENA_NEW(arena, uint64_t, (size_t)plan->tile_columns * (size_t)plan->tile_rows);
    const char *each_layer = "";
    size_t layers = 0, volumes = 0;
    int volume_bits = 0;
    uint64_t dimming = 0;
    for (const Packed *next = packed; next < packed + count; next++) {
        plan->bits |= next->features;
        if (next->layer->mode == FOG_VOLUME) {
            cover_tiles(plan, tiles, next->layer, volumes, view);
            dimming |= next->features & LAYER_DIMS ? 1ULL << volumes : 0;
            volume_bits |= next->features;
            plan->volumes[volumes++] = next->data;
        } else {
            each_layer =
                arena_printf(arena, "%s DO(%zu, %d, a, b)", each_layer, layers, next->features);
            plan->data.layers[layers++] = next->data;
        }
    }
    plan->tiles = tiles;
    plan->has_volumes = volumes > 0;
    plan->one_layer = layers == 1 && volumes == 0;
    plan->is_srgb = count && packed->layer->space == FOG_SPACE_SRGB;
    plan->data.dimming = (vec4){(uint16_t)dimming, (uint16_t)(dimming >> 16),
                                (uint16_t)(dimming >> 32), (uint16_t)(dimming >> 48)};
    if (count) {
        features_define(&plan->features, "FOG_FEATURES %d", plan->bits);
        features_define(&plan->features, "VOLUME_FEATURES %d", volume_bits);
        features_define(&plan->features, "EACH_LAYER(DO, a, b)%s", each_layer);
        features_flag(&plan->features, "ONE_LAYER", plan->one_layer);
        features_flag(&plan->features, "SPECTRAL",
                      plan->bits & (LAYER_TINTED | LAYER_INSCATTERING));
        features_flag(&plan->features, "MIX_IN_SRGB", plan->is_srgb);
    }
}

// Layers of one colour mix alike in any order, so one step is exact.
static bool share_one_color(const Packed *packed, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const vec4 *color = &packed[i].data.color, *first = &packed->data.color;
        if (color->x != first->x || color->y != first->y || color->z != first->z ||
            packed[i].features & LAYER_LIT) {
            return false;
        }
    }
    return true;
}

static void plan_steps(FogPlan *plan, const Packed *packed, size_t count, const Quality *quality) {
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

static void plan_march(FogPlan *plan, const Packed *packed, size_t count, const Scene *scene,
                       const World *world, const View *view) {
    double middle =
        world->pieces.count ? clamp(vec3_length(bounds_size(&world->bounds)) / 3, 0.01, 25) : 25;
    bool sky_differs = false;
    for (size_t i = 0; i < count; i++) {
        const LayerData *data = &packed[i].data;
        plan->sky_is_near |= !isnan(packed[i].layer->sky_distance);
        sky_differs |= data->shaping.z != 1 || data->distances.z < ENDLESS || plan->sky_is_near ||
                       packed[i].features & LAYER_SURFACE_NOISE;
        middle = greater(
            middle, packed[i].features & LAYER_3D_NOISE ? 2 * packed[i].layer->noise->scale : 0);
    }
    double spacing = greater(greater(view->width, view->height) / scene->quality.fog_columns, 1);
    double columns = greater(ceil(view->width / spacing), 2),
           rows = greater(ceil(view->height / spacing), 2);
    plan->data.grid = pack_numbers(columns, rows, scene->quality.fog_steps, sky_differs);
    plan->data.marching = pack_numbers(greater(view->width - 1, 1) / (columns - 1),
                                       greater(view->height - 1, 1) / (rows - 1), middle, 0);
}

// Rounded up in coarse steps, so that a slider seldom changes what is drawn.
static double hidden_beyond(const Packed *only) {
    const FogLayer *layer = only->layer;
    bool plain = only->features == LAYER_SMOOTHSTEP || only->features == LAYER_LINEAR;
    bool complete = layer->opacity == 1 && layer->max_opacity == 1 && only->data.shaping.z == 1 &&
                    isnan(layer->end_distance) && isnan(layer->cutoff_distance) &&
                    isnan(layer->sky_distance);
    double end = layer->start_distance + greater(layer->end, 1e-9);
    return plain && complete ? exp2(ceil(log2(1.02 * end))) : INFINITY;
}

const FogPlan *fog_plan(const Fog *fog, const Scene *scene, const World *world, const View *view,
                        const Lighting *lighting, Arena *arena) {
    const Light *sun = lighting->sun;
    LayerSetting setting = {.eye = view->eye,
                            .time = scene->time,
                            .sunlight = sun ? color_scale(sun->color, sun->intensity) : (Color){0},
                            .has_lamps = lighting->count > lighting->suns,
                            .transparent =
                                scene->background.type == BACKGROUND_TRANSPARENT && !scene->photo};
    Packed *packed = ARENA_NEW(arena, Packed, fog->count);
    for (size_t i = 0; i < fog->count; i++) {
        const FogLayer *layer = &fog->items[i];
        packed[i] = (Packed){layer_features(layer, &setting), layer_data(layer, &setting), layer};
    }
    qsort(packed, fog->count, sizeof *packed, compare_packed);

    FogPlan *plan = ARENA_NEW(arena, FogPlan, 1);
    plan->data.to_sun = pack_vector(
        sun ? vec3_scale(vec3_unit(sun->direction), -1) : (Vec3){0, 1, 0}, (double)lighting->count);
    fill_slots(plan, packed, fog->count, view, arena);
    plan_steps(plan, packed, fog->count, &scene->quality);
    plan_march(plan, packed, fog->count, scene, world, view);
    bool may_cull =
        plan->one_layer && !world->any_clear_of_fog && scene->quality.detail == DETAIL_AUTO;
    plan->hidden_beyond = may_cull ? hidden_beyond(packed) : INFINITY;
    return plan;
}

bool fog_needs_color(const Fog *fog) {
    for (size_t i = 0; i < fog->count; i++) {
        if (isnan(fog->items[i].color.r)) {
            return true;
        }
    }
    return false;
}

Fog fog_with_color(const Fog *fog, Color automatic, Arena *arena) {
    FogLayer *layers = arena_copy(arena, fog->items, fog->count * sizeof *layers);
    for (size_t i = 0; i < fog->count; i++) {
        layers[i].color = isnan(layers[i].color.r) ? automatic : layers[i].color;
    }
    return (Fog){layers, fog->count};
}
