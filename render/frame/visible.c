#include "frame/visible.h"

#include "world/detail.h"

typedef struct Frustum {
    const View *view;
    const DrawOptions *options;
    Vec3 sides[4]; // each points out of the view; a point p is outside where side · p > limit
    double limits[4];
    double least_slant; // view depth per metre in the picture's corners
} Frustum;

static void find_sides(Frustum *frustum) {
    const View *view = frustum->view;
    const Intrinsics *lens = &view->lens;
    double edges[] = {(lens->cx + 1.5) / lens->fx, (view->width - lens->cx + 0.5) / lens->fx,
                      (lens->cy + 1.5) / lens->fy, (view->height - lens->cy + 0.5) / lens->fy};
    for (int i = 0; i < 4; i++) {
        Vec3 out = vec3_scale(i < 2 ? view->right : view->down, i & 1 ? 1 : -1);
        frustum->sides[i] =
            view->orthographic ? out : vec3_sub(out, vec3_scale(view->forward, edges[i]));
        frustum->limits[i] = view->orthographic ? edges[i] : 0;
    }
    Vec3 corner = {greater(edges[0], edges[1]), greater(edges[2], edges[3]), 1};
    frustum->least_slant = 1 / vec3_length(corner);
}

static bool serves_purpose(const DrawMaterial *material, Purpose purpose) {
    bool blended = material->alpha_mode == ALPHA_BLEND;
    if (purpose == DRAW_OPAQUE || purpose == DRAW_BLENDED) {
        return blended == (purpose == DRAW_BLENDED);
    }
    return (!blended || material->alpha >= SOLID_ALPHA) &&
           (purpose == DRAW_FACTS || material->casts_shadow);
}

static bool look_for(const Frustum *frustum, const Instance *instance, const DrawMaterial *material,
                     Visible *visible) {
    const View *view = frustum->view;
    Purpose purpose = frustum->options->purpose;
    Vec3 middle = vec3_sub(bounds_center(&instance->bounds), view->eye);
    Vec3 half = vec3_scale(bounds_size(&instance->bounds), 0.5);
    for (int i = 0; i < 4; i++) {
        Vec3 side = frustum->sides[i];
        if (vec3_dot(side, middle) - vec3_dot(vec3_abs(side), half) > frustum->limits[i]) {
            return false;
        }
    }
    double depth = vec3_dot(view->forward, middle),
           spread = vec3_dot(vec3_abs(view->forward), half);
    if (purpose != DRAW_SHADOW &&
        (depth + spread < view->near || depth - spread > frustum->options->hidden_beyond)) {
        return false;
    }
    double distance = bounds_distance(&instance->bounds, view->eye);
    // Opaque instances go by their far sides, which leaves a floor until last, mostly hidden.
    float key = (float)greater(purpose == DRAW_BLENDED ? depth : depth + spread, 0);
    *visible = (Visible){.instance = instance,
                         .material = material,
                         .nearest = view->orthographic
                                        ? depth - spread
                                        : greater(depth - spread, distance * frustum->least_slant)};
    // The bits of a positive float sort as it does.
    memcpy(&visible->order, &key, sizeof key);
    visible->order ^= purpose == DRAW_BLENDED ? UINT32_MAX : 0;
    return true;
}

// A radix sort: linear, and stable, so that coinciding surfaces keep the scene's order.
static void sort_visible(Visible *items, size_t count, Arena *arena) {
    Visible *from = items, *to = arena_alloc_raw(arena, count, sizeof *to);
    for (int shift = 0; shift < 32; shift += 8) {
        size_t starts[257] = {0};
        for (size_t i = 0; i < count; i++) {
            starts[(from[i].order >> shift & 255) + 1]++;
        }
        for (size_t digit = 1; digit < 256; digit++) {
            starts[digit] += starts[digit - 1];
        }
        for (size_t i = 0; i < count; i++) {
            to[starts[from[i].order >> shift & 255]++] = from[i];
        }
        Visible *sorted = to;
        to = from;
        from = sorted;
    }
}

// Chunks pay off for a large mesh that is large in the picture.
static bool wants_chunks(const View *view, const Visible *visible) {
    enum { LEAST_CHUNKS = 3, LEAST_PIXELS = 200 };
    const Mesh *mesh = visible->material->mesh;
    return mesh && mesh->topology == TOPOLOGY_TRIANGLES &&
           visible->material->alpha_mode != ALPHA_BLEND &&
           mesh->index_count > (size_t)3 * LEAST_CHUNKS * CHUNK_TRIANGLES &&
           vec3_length(bounds_size(&visible->instance->bounds)) >
               LEAST_PIXELS * view_pixel_size(view, visible->nearest);
}

static void add_chunks(const Frustum *frustum, const Visible *whole, Cache *details, Visibles *list,
                       Arena *arena) {
    Chunks chunks = detail_chunks(details, whole->material->mesh);
    for (size_t i = 0; i < chunks.count; i++) {
        Instance *instance = arena_copy(arena, whole->instance, sizeof *instance);
        DrawMaterial *material = arena_copy(arena, whole->material, sizeof *material);
        material->mesh = &chunks.items[i];
        instance->bounds = bounds_transform(&material->mesh->bounds, &instance->transform);
        Visible visible;
        if (look_for(frustum, instance, material, &visible)) {
            *LIST_PUSH(arena, list) = visible;
        }
    }
}

Visibles visible_find(const World *world, const View *view, const DrawOptions *options,
                      Cache *details, Arena *arena) {
    Frustum frustum = {.view = view, .options = options};
    find_sides(&frustum);
    Visibles list = {0};
    LIST_RESERVE(arena, &list, world->instances.count);
    for (size_t i = 0; i < world->instances.count; i++) {
        const Instance *instance = &world->instances.items[i];
        const DrawMaterial *material = &world->materials.items[instance->material];
        Visible visible;
        if (!serves_purpose(material, options->purpose) ||
            !look_for(&frustum, instance, material, &visible)) {
            continue;
        }
        if (wants_chunks(view, &visible)) {
            add_chunks(&frustum, &visible, details, &list, arena);
        } else {
            *LIST_PUSH(arena, &list) = visible;
        }
    }
    sort_visible(list.items, list.count, arena);
    return list;
}
