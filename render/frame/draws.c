#include "frame/draws.h"

#include "frame/visible.h"
#include "world/detail.h"
#include "world/shapes.h"

typedef struct Planner {
    const View *view;
    const DrawOptions *options;
} Planner;

// How far a mesh may stray from the true surface, in metres.
static double tolerance_for(const Planner *planner, const Visible *visible) {
    const DrawMaterial *material = visible->material;
    const DrawOptions *options = planner->options;
    double pixel = view_pixel_size(planner->view, visible->nearest);
    if (options->purpose == DRAW_SHADOW) {
        return 0.1 * pixel;
    }
    if (options->purpose == DRAW_FACTS) {
        return lesser(0.02 * pixel, 5e-5 * greater(visible->nearest, 1e-30));
    }
    // The most that keeps pictures within 40 dB of full detail. With one sample, a moved outline
    // turns whole pixels another colour.
    double pixels = material->mesh ? 0.25 : 0.36;
    // However few the pixels, a shape's depth must be true enough for dense fog.
    pixel = material->mesh ? pixel : lesser(pixel, 0.002 * greater(visible->nearest, 1e-30));
    return pixel * (options->full_detail ? 0.02 : options->samples > 1 ? pixels : pixels / 2);
}

static Batch batch_for(const Planner *planner, const Visible *visible, Cache *details) {
    const Instance *instance = visible->instance;
    const DrawMaterial *material = visible->material;
    Purpose purpose = planner->options->purpose;
    bool simplify = purpose != DRAW_FACTS && !planner->options->full_detail;
    // A closed shape shows its inside only to a camera that is in it, or whose near plane cuts it.
    bool opened = !material->mesh && visible->nearest <= planner->view->near;
    if (opened && !planner->view->orthographic && planner->view->near <= 1e-4) {
        Transform inverse = transform_inverse(&instance->transform);
        opened = shape_contains(material->shape, material->tube,
                                transform_point(&inverse, planner->view->eye));
    }
    return (Batch){.mesh = detail_mesh(details, material, &instance->transform, planner->view->eye,
                                       tolerance_for(planner, visible), simplify),
                   .material = material,
                   .mirrored = transform_determinant(&instance->transform) < 0,
                   .show_backs = material->double_sided ||
                                 (purpose == DRAW_SHADOW ? material->mesh != NULL : opened),
                   .cut_out = material->alpha_mode == ALPHA_MASK ||
                              (material->alpha_mode == ALPHA_BLEND && purpose != DRAW_BLENDED)};
}

static Hash batch_identity(const Batch *batch) {
    const DrawMaterial *material = batch->material;
    uint64_t flags = (uint64_t)(batch->mirrored | batch->show_backs << 1 | batch->cut_out << 2 |
                                material->unlit << 3 | material->flat << 4);
    Hash maps = material->maps ? material->maps->identity : (Hash){0};
    return (Hash){(batch->mesh->identity.low ^ maps.high) + flags,
                  batch->mesh->identity.high ^ maps.low};
}

// Opaque instances join any batch of their kind. Blended ones must keep their order.
// Gives the number of each instance's batch.
static uint32_t *assign_batches(const Planner *planner, const Visible *visible, size_t count,
                                Cache *details, Draws *draws, Arena *arena) {
    uint32_t *numbers = arena_alloc_raw(arena, count, sizeof *numbers);
    LIST_RESERVE(arena, &draws->batches, 1);
    size_t slots = 2 * count + 1;
    uint32_t *table = ARENA_NEW(arena, uint32_t, slots); // batch numbers from 1
    for (size_t i = 0; i < count; i++) {
        Batch batch = batch_for(planner, &visible[i], details);
        Hash identity = batch_identity(&batch);
        size_t slot = identity.low % slots;
        while (table[slot] &&
               !hash_equal(identity, batch_identity(&draws->batches.items[table[slot] - 1]))) {
            slot = (slot + 1) % slots;
        }
        if (!table[slot] ||
            (draws->purpose == DRAW_BLENDED && table[slot] != draws->batches.count)) {
            *LIST_PUSH(arena, &draws->batches) = batch;
            table[slot] = (uint32_t)draws->batches.count;
        }
        numbers[i] = table[slot] - 1;
    }
    return numbers;
}

// Wide enough for a cloud's points to close up into a surface.
static double point_size(const View *view, const Instance *instance, const Mesh *mesh) {
    double spacing = vec3_length(bounds_size(&instance->bounds)) / sqrt((double)mesh->index_count);
    return clamp(spacing /
                     view_pixel_size(view, view_local(view, bounds_center(&instance->bounds)).z),
                 1.5, 6);
}

static InstanceData instance_of(const Planner *planner, const Visible *visible, const Mesh *mesh) {
    const Instance *instance = visible->instance;
    const DrawMaterial *material = visible->material;
    Transform relative = instance->transform;
    relative.origin = vec3_sub(relative.origin, planner->view->eye);
    if (!material->mesh) {
        relative.origin = transform_point(&relative, vec3_scale(bounds_center(&mesh->bounds), -1));
    }
    InstanceData data = {
        .color = pack_color(color_scale(material->color, instance->tint), material->alpha),
        .emissive =
            pack_color(material->emissive,
                       material->alpha_mode == ALPHA_MASK ? material->alpha_cutoff : SOLID_ALPHA),
        .finish = pack_numbers(
            material->roughness, material->metallic,
            material->clear_of_fog ? -(double)material->id : material->id,
            mesh->topology == TOPOLOGY_POINTS ? point_size(planner->view, instance, mesh) : 0)};
    pack_rows(data.rows, &relative);
    return data;
}

static bool is_solid_floor(const DrawMaterial *material) {
    return !material->mesh && shape_is_flat(material->shape) &&
           material->alpha_mode == ALPHA_OPAQUE;
}

static void mark_coverage(const Planner *planner, const Visible *visible, size_t count,
                          Arena *arena) {
    Coverage *coverage = planner->options->coverage;
    const Visible *floor = NULL;
    double largest = 0;
    for (size_t i = 0; i < count; i++) {
        const Instance *instance = visible[i].instance;
        double area = vec3_length(vec3_cross(instance->transform.x, instance->transform.z));
        if (area > largest && is_solid_floor(visible[i].material)) {
            largest = area;
            floor = &visible[i];
        }
    }
    TileKind kind = planner->options->purpose == DRAW_BLENDED ? TILE_BLENDED : TILE_EDGES;
    for (size_t i = 0; i < count; i++) {
        if (&visible[i] != floor) {
            coverage_mark(coverage, view_cover_roughly(planner->view, &visible[i].instance->bounds),
                          kind);
        }
    }
    if (floor) {
        coverage_mark_floor(coverage, planner->view, floor->instance, floor->material->shape,
                            arena);
    }
}

Draws draws_plan(const World *world, const View *view, const DrawOptions *options, Cache *details,
                 Arena *arena) {
    Planner planner = {view, options};
    Visibles visibles = visible_find(world, view, options, details, arena);
    const Visible *visible = visibles.items;
    size_t count = visibles.count;
    Draws draws = {.purpose = options->purpose,
                   .instances = arena_alloc_raw(arena, count, sizeof(InstanceData)),
                   .instance_count = count};
    const uint32_t *numbers = assign_batches(&planner, visible, count, details, &draws, arena);
    for (size_t i = 0; i < count; i++) {
        draws.batches.items[numbers[i]].count++;
    }
    for (size_t i = 0, first = 0; i < draws.batches.count; i++) {
        Batch *batch = &draws.batches.items[i];
        batch->first = first;
        first += batch->count;
        batch->count = 0;
    }
    for (size_t i = 0; i < count; i++) {
        Batch *batch = &draws.batches.items[numbers[i]];
        draws.instances[batch->first + batch->count++] =
            instance_of(&planner, &visible[i], batch->mesh);
    }
    if (options->coverage) {
        mark_coverage(&planner, visible, count, arena);
    }
    return draws;
}
