#include "frame/fog.h"

#include <stdlib.h>

#include "frame/fog_light.h"
#include "frame/fog_steps.h"

_Static_assert(MAX_FOG_LAYERS == LAYER_SLOTS && MAX_FOG_VOLUMES == VOLUME_SLOTS,
               "each needs a slot");

// One order for any order of the list, which then needs no other program and changes no byte.
static int compare_packed(const void *left, const void *right) {
    const PackedLayer *a = left, *b = right;
    if (a->data.bits != b->data.bits) {
        return a->data.bits - b->data.bits;
    }
    return memcmp(left, right, sizeof(LayerData));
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

// A lone volume that is marched is visited so often that it is worth a layer's slot.
static bool unrolls_volume(const PackedLayers *packed, int bits) {
    size_t volumes = 0;
    for (size_t i = 0; i < packed->count; i++) {
        volumes += packed->items[i].layer->mode == FOG_VOLUME;
    }
    return volumes == 1 && packed->count <= LAYER_SLOTS && bits & LAYER_MARCHED;
}

static void fill_slots(FogPlan *plan, const PackedLayers *packed, const View *view, Arena *arena) {
    plan->tile_columns = view->width / VOLUME_TILE_SIZE + 1;
    plan->tile_rows = view->height / VOLUME_TILE_SIZE + 1;
    uint64_t *tiles =
        ARENA_NEW(arena, uint64_t, (size_t)plan->tile_columns * (size_t)plan->tile_rows);
    bool unrolled = unrolls_volume(packed, plan->bits);
    uint64_t dimming = 0;
    for (const PackedLayer *next = packed->items; next < packed->items + packed->count; next++) {
        if (next->layer->mode == FOG_VOLUME && !unrolled) {
            cover_tiles(plan, tiles, next->layer, (size_t)plan->volume_count, view);
            dimming |= next->data.bits & LAYER_DIMS ? 1ULL << plan->volume_count : 0;
            plan->volume_bits |= next->data.bits;
            plan->volumes[plan->volume_count++] = next->data;
        } else {
            plan->data.layers[plan->layer_count++] = next->data;
        }
    }
    plan->tiles = tiles;
    plan->one_layer = plan->layer_count == 1 && plan->volume_count == 0;
    plan->data.dimming_low = (int)(uint32_t)dimming;
    plan->data.dimming_high = (int)(uint32_t)(dimming >> 32);
}

// Rounded up in coarse steps, so that a slider seldom changes what is drawn.
static double hidden_beyond(const PackedLayer *only) {
    const FogLayer *layer = only->layer;
    bool plain = only->data.bits == LAYER_SMOOTHSTEP || only->data.bits == LAYER_LINEAR;
    bool complete = layer->opacity == 1 && layer->max_opacity == 1 && only->data.sky == 1 &&
                    isnan(layer->end_distance) && isnan(layer->cutoff_distance) &&
                    isnan(layer->sky_distance);
    double end = layer->start_distance + greater(layer->end, 1e-9);
    return plain && complete ? exp2(ceil(log2(1.02 * end))) : INFINITY;
}

// Lamps' glow has a quick way of its own, as long as nothing but even fog lies in the light's path.
static bool marches_glow(const FogInputs *inputs) {
    bool marches = false;
    for (size_t i = 0; i < inputs->fog->count; i++) {
        marches |= inputs->fog->items[i].scattering || inputs->fog->items[i].grid;
    }
    for (size_t i = inputs->lighting->suns; i < inputs->lighting->count; i++) {
        marches |= inputs->lighting->lights[i]->shadows;
    }
    return marches;
}

static PackedLayers pack_layers(FogPlan *plan, const FogInputs *inputs, Arena *arena) {
    const Scene *scene = inputs->scene;
    const Light *sun = inputs->lighting->sun;
    LayerSetting setting = {.eye = inputs->view->eye,
                            .time = scene->time,
                            .sunlight = sun ? color_scale(sun->color, sun->intensity) : (Color){0},
                            .has_lamps = inputs->lighting->count > inputs->lighting->suns,
                            .marches_glow = marches_glow(inputs),
                            .transparent =
                                scene->background.type == BACKGROUND_TRANSPARENT && !scene->photo};
    size_t count = inputs->fog->count;
    PackedLayer *packed = ARENA_NEW(arena, PackedLayer, count);
    for (size_t i = 0; i < count; i++) {
        const FogLayer *layer = &inputs->fog->items[i];
        packed[i] = layer_pack(layer, layer->grid ? &inputs->grids[i] : NULL, &setting);
        plan->bits |= packed[i].data.bits;
        plan->is_painted |= !layer->scattering;
        plan->sky_is_near |= !isnan(layer->sky_distance);
        plan->is_srgb = layer->space == FOG_SPACE_SRGB;
        if (layer->grid) {
            plan->grids = hash_more(plan->grids, &inputs->grids[i].key, sizeof(Hash));
        }
    }
    // Of a lone layer that only has a colour, the march needs no more than the bare optical depth.
    bool is_bare =
        count == 1 && !(plan->bits & (LAYER_SCATTERS | LAYER_MARCHED_GLOW | LAYER_CURVE));
    for (size_t i = 0; i < count && plan->bits & LAYER_MARCHED && !is_bare; i++) {
        packed[i].data.bits |= layer_is_shaped(&packed[i].data) ? LAYER_SHAPED : 0;
        plan->bits |= packed[i].data.bits;
    }
    plan->is_spectral = plan->bits & (LAYER_TINTED | LAYER_INSCATTERING);
    qsort(packed, count, sizeof *packed, compare_packed);
    return (PackedLayers){packed, count};
}

const FogPlan *fog_plan(const FogInputs *inputs, Arena *arena, Error *error) {
    const Light *sun = inputs->lighting->sun;
    FogPlan *plan = ARENA_NEW(arena, FogPlan, 1);
    plan->data.to_sun =
        pack_vector(sun ? vec3_scale(vec3_unit(sun->direction), -1) : (Vec3){0, 1, 0}, 0);
    plan->data.sun_count = (int)inputs->lighting->suns;
    plan->data.light_count = (int)inputs->lighting->count;
    PackedLayers packed = pack_layers(plan, inputs, arena);
    fill_slots(plan, &packed, inputs->view, arena);
    fog_plan_mixing(plan, &packed, &inputs->scene->quality);
    if (plan->bits & LAYER_MARCHED) {
        fog_plan_light(plan, &packed, inputs);
        fog_plan_froxels(plan, &packed, inputs, arena);
    }
    if (!fog_limit_steps(plan, error)) {
        return NULL;
    }
    bool may_cull = plan->one_layer && !inputs->world->any_clear_of_fog &&
                    inputs->scene->quality.detail == DETAIL_AUTO;
    plan->hidden_beyond = may_cull ? hidden_beyond(packed.items) : INFINITY;
    return plan;
}

Hash fog_hash(Hash hash, const FogPlan *plan) {
    hash = hash_more(hash, &plan->data, sizeof plan->data);
    hash = hash_more(hash, plan->volumes, (size_t)plan->volume_count * sizeof *plan->volumes);
    return hash_more(hash, &plan->grids, sizeof plan->grids);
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
