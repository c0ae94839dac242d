#include "raster/layers.h"

#include <stdlib.h>

#include "base/memory.h"

// Layers behind a stack that lets less than this through cannot matter.
#define LEAST_TRANSMITTANCE (1.0F / 1024)
// Of the light behind it, by the clearest glass.
#define LEAST_STOPPED 0.03F

static void reserve(Layers *layers, size_t count, size_t texels) {
    if (count > layers->capacity) {
        layers->capacity = 2 * count;
        layers->span.headers =
            memory_resize(layers->span.headers, layers->capacity, sizeof(FragmentHeader));
        layers->span.texels =
            memory_resize(layers->span.texels, layers->capacity * texels, 4 * sizeof(uint32_t));
    }
}

static void move_texels(Layers *layers, size_t to, size_t from, size_t texels) {
    for (size_t texel = 0; texel < texels && to != from; texel++) {
        memcpy(layers->span.texels + gbuffer_word(to, texel, texels),
               layers->span.texels + gbuffer_word(from, texel, texels), 4 * sizeof(uint32_t));
    }
}

// Dims the fragment's samples, and closes those that nothing more can show through. Gives its
// alpha, which is 1 if it closes them all.
static float dim_samples(Layers *layers, Tile *tile, uint32_t id, uint32_t place, float alpha) {
    // The shaders work out what glass passes. This is an upper bound, so that a deep stack ends.
    const DrawMaterial *material = tile->clusters[id / CLUSTER_SIZE].draw->material->source;
    float stopped =
        material->lobes & LOBE_TRANSMISSION
            ? alpha * fmaxf(1 - (float)material->maps->lobes.transmission, LEAST_STOPPED)
            : alpha;
    size_t pixel = tile_pixel(place), samples = (size_t)tile->list->samples;
    bool open = false;
    for (size_t sample = 0; sample < samples; sample++) {
        if (place >> sample & 1) {
            float left = layers->transmittances[pixel][sample] *= 1 - stopped;
            tile->ids[pixel * samples + sample] *= left >= LEAST_TRANSMITTANCE;
            open |= left >= LEAST_TRANSMITTANCE;
        }
    }
    return open ? alpha : 1;
}

static void add_fragments(Layers *layers, Tile *tile, const Fragments *fragments) {
    size_t texels = (size_t)tile->list->fragment_texels,
           start = roundup(layers->count, FRAGMENT_GROUP);
    reserve(layers, start + padded_count(fragments) + FRAGMENT_GROUP, texels);
    FragmentHeader *headers = layers->span.headers;
    GBufferSpan fresh = {headers + start, layers->span.texels + gbuffer_word(start, 0, texels)};
    kernel_in_use()->interpolate(tile, fragments, fresh, layers->alphas);
    for (size_t i = 0; i < fragments->count; i++) {
        if (layers->alphas[i] == 0) {
            continue;
        }
        uint32_t place = fragments->places[i], alpha_bits = 0;
        float alpha = dim_samples(layers, tile, fragments->ids[i], place, layers->alphas[i]);
        memcpy(&alpha_bits, &alpha, sizeof alpha);
        size_t index = layers->count++, pixel = tile_pixel(place);
        move_texels(layers, index, start + i, texels);
        headers[index] = (FragmentHeader){(alpha_bits & ~ALL_SAMPLES) | (place & ALL_SAMPLES), 0};
        uint32_t last = layers->lasts[pixel];
        *(last ? &headers[last - 1].next : &layers->firsts[pixel]) = (uint32_t)index + 1;
        layers->lasts[pixel] = (uint32_t)index + 1;
    }
}

bool layers_peel(Layers *layers, Tile *tile) {
    const RasterKernel *kernel = kernel_in_use();
    layers->count = 0;
    if (!tile->list->translucent.count || !kernel->begin_peeling(tile)) {
        return true;
    }
    memset(layers->firsts, 0, sizeof layers->firsts);
    memset(layers->lasts, 0, sizeof layers->lasts);
    for (size_t i = 0; i < (size_t)4 * TILE_PIXELS; i++) {
        layers->transmittances[i / 4][i % 4] = 1;
    }
    while (kernel->draw_layer(tile)) {
        kernel->sort_samples(tile, tile->layer);
        add_fragments(layers, tile, &tile->layer[WHOLE_SURFACE]);
        add_fragments(layers, tile, &tile->layer[PARTIAL_SURFACE]);
        if (layers->count > MOST_LAYER_FRAGMENTS) {
            return false;
        }
    }
    for (; layers->count % FRAGMENT_GROUP; layers->count++) {
        move_texels(layers, layers->count, layers->count - 1, (size_t)tile->list->fragment_texels);
        layers->span.headers[layers->count] = (FragmentHeader){0};
    }
    return true;
}

void layers_free(Layers *layers) {
    free(layers->span.headers);
    free(layers->span.texels);
}
