#include "frame/fog.h"

#include <stdlib.h>

#include "frame/fog_steps.h"

_Static_assert(MAX_FOG_LAYERS == LAYER_SLOTS && MAX_FOG_VOLUMES == VOLUME_SLOTS,
               "each needs a slot");

// One order for any order of the list, which then needs no other program and changes no byte.
static int compare_packed(const void *left, const void *right) {
    return memcmp(left, right, offsetof(PackedLayer, data) + sizeof(LayerData));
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

static void fill_slots(FogPlan *plan, const PackedLayer *packed, size_t count, const View *view,
                       Arena *arena) {
    plan->tile_columns = view->width / VOLUME_TILE_SIZE + 1;
    plan->tile_rows = view->height / VOLUME_TILE_SIZE + 1;
    uint64_t *tiles =
        ARENA_NEW(arena, uint64_t, (size_t)plan->tile_columns * (size_t)plan->tile_rows);
    size_t volumes = 0;
    uint64_t dimming = 0;
    for (const PackedLayer *next = packed; next < packed + count; next++) {
        plan->bits |= next->features;
        if (next->layer->mode == FOG_VOLUME) {
            cover_tiles(plan, tiles, next->layer, volumes, view);
            dimming |= next->features & LAYER_DIMS ? 1ULL << volumes : 0;
            plan->volume_bits |= next->features;
            plan->volumes[volumes++] = next->data;
        } else {
            plan->layer_bits[plan->layer_count] = next->features;
            plan->data.layers[plan->layer_count++] = next->data;
        }
    }
    plan->tiles = tiles;
    plan->has_volumes = volumes > 0;
    plan->one_layer = plan->layer_count == 1 && volumes == 0;
    plan->is_srgb = count && packed->layer->space == FOG_SPACE_SRGB;
    plan->data.dimming = (vec4){(uint16_t)dimming, (uint16_t)(dimming >> 16),
                                (uint16_t)(dimming >> 32), (uint16_t)(dimming >> 48)};
}

// Rounded up in coarse steps, so that a slider seldom changes what is drawn.
static double hidden_beyond(const PackedLayer *only) {
    const FogLayer *layer = only->layer;
    bool plain = only->features == LAYER_SMOOTHSTEP || only->features == LAYER_LINEAR;
    bool complete = layer->opacity == 1 && layer->max_opacity == 1 && only->data.shaping.z == 1 &&
                    isnan(layer->end_distance) && isnan(layer->cutoff_distance) &&
                    isnan(layer->sky_distance);
    double end = layer->start_distance + greater(layer->end, 1e-9);
    return plain && complete ? exp2(ceil(log2(1.02 * end))) : INFINITY;
}

const FogPlan *fog_plan(const Fog *fog, const Scene *scene, const World *world, const View *view,
                        const Lighting *lighting, Arena *arena, Error *error) {
    const Light *sun = lighting->sun;
    LayerSetting setting = {.eye = view->eye,
                            .time = scene->time,
                            .sunlight = sun ? color_scale(sun->color, sun->intensity) : (Color){0},
                            .has_lamps = lighting->count > lighting->suns,
                            .transparent =
                                scene->background.type == BACKGROUND_TRANSPARENT && !scene->photo};
    PackedLayer *packed = ARENA_NEW(arena, PackedLayer, fog->count);
    for (size_t i = 0; i < fog->count; i++) {
        const FogLayer *layer = &fog->items[i];
        packed[i] =
            (PackedLayer){layer_features(layer, &setting), layer_data(layer, &setting), layer};
    }
    qsort(packed, fog->count, sizeof *packed, compare_packed);

    FogPlan *plan = ARENA_NEW(arena, FogPlan, 1);
    plan->data.to_sun = pack_vector(
        sun ? vec3_scale(vec3_unit(sun->direction), -1) : (Vec3){0, 1, 0}, (double)lighting->count);
    fill_slots(plan, packed, fog->count, view, arena);
    fog_plan_mixing(plan, packed, fog->count, &scene->quality);
    fog_plan_march(plan, packed, fog->count, &scene->quality, world, view);
    if (!fog_check_steps(plan, packed, fog->count, lighting->count - lighting->suns, error)) {
        return NULL;
    }
    bool may_cull =
        plan->one_layer && !world->any_clear_of_fog && scene->quality.detail == DETAIL_AUTO;
    plan->hidden_beyond = may_cull ? hidden_beyond(packed) : INFINITY;
    return plan;
}

Hash fog_hash(Hash hash, const FogPlan *plan) {
    hash = hash_more(hash, &plan->data, sizeof plan->data);
    hash = hash_more(hash, plan->volumes, sizeof plan->volumes);
    return hash_more(hash, plan->layer_bits, sizeof plan->layer_bits);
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
