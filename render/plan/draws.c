#include "plan/draws.h"

#include "plan/detail.h"
#include "plan/shapes.h"

// A blended surface counts for ground truth and for shadows where it is at least this opaque.
static const double SOLID_ALPHA = 0.5;

typedef struct Visible {
    const Piece *piece;
    uint32_t order; // the bits of a positive float, which sort as it does
    uint32_t batch;
    double nearest; // view depth
} Visible;

typedef struct Planner {
    const World *world;
    const View *view;
    const DrawOptions *options;
    Vec3 sides[4]; // each points out of the view; a point p is outside where side · p > limit
    double limits[4];
    double least_slant; // view depth per metre in the picture's corners
} Planner;

static void find_sides(Planner *planner) {
    const View *view = planner->view;
    const Intrinsics *lens = &view->lens;
    double edges[] = {(lens->cx + 1.5) / lens->fx, (view->width - lens->cx + 0.5) / lens->fx,
                      (lens->cy + 1.5) / lens->fy, (view->height - lens->cy + 0.5) / lens->fy};
    for (int i = 0; i < 4; i++) {
        Vec3 out = vec3_scale(i < 2 ? view->right : view->down, i & 1 ? 1 : -1);
        planner->sides[i] =
            view->orthographic ? out : vec3_sub(out, vec3_scale(view->forward, edges[i]));
        planner->limits[i] = view->orthographic ? edges[i] : 0;
    }
    Vec3 corner = {greater(edges[0], edges[1]), greater(edges[2], edges[3]), 1};
    planner->least_slant = 1 / vec3_length(corner);
}

static bool serves_purpose(const Look *look, Purpose purpose) {
    bool blended = look->alpha_mode == ALPHA_BLEND;
    if (purpose == DRAW_OPAQUE || purpose == DRAW_BLENDED) {
        return blended == (purpose == DRAW_BLENDED);
    }
    return (!blended || look->alpha >= SOLID_ALPHA) &&
           (purpose == DRAW_FACTS || look->casts_shadow);
}

static bool look_for(const Planner *planner, const Piece *piece, Visible *visible) {
    const View *view = planner->view;
    Purpose purpose = planner->options->purpose;
    Vec3 middle = vec3_sub(bounds_center(&piece->bounds), view->eye);
    Vec3 half = vec3_scale(bounds_size(&piece->bounds), 0.5);
    for (int i = 0; i < 4; i++) {
        Vec3 side = planner->sides[i];
        if (vec3_dot(side, middle) - vec3_dot(vec3_abs(side), half) > planner->limits[i]) {
            return false;
        }
    }
    double depth = vec3_dot(view->forward, middle),
           spread = vec3_dot(vec3_abs(view->forward), half);
    if (purpose != DRAW_SHADOW &&
        (depth + spread < view->near || depth - spread > planner->options->hidden_beyond)) {
        return false;
    }
    double distance = bounds_distance(&piece->bounds, view->eye);
    // Opaque pieces go by their far sides, which leaves a floor until last, mostly hidden.
    float key = (float)greater(purpose == DRAW_BLENDED ? depth : depth + spread, 0);
    *visible = (Visible){.piece = piece,
                         .nearest = view->orthographic
                                        ? depth - spread
                                        : greater(depth - spread, distance * planner->least_slant)};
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

static double pixel_size(const View *view, double depth) {
    return (view->orthographic ? 1 : greater(depth, 1e-30)) / greater(view->lens.fx, view->lens.fy);
}

// How far a mesh may stray from the true surface, in metres.
static double tolerance_for(const Planner *planner, const Visible *visible, const Look *look) {
    const DrawOptions *options = planner->options;
    double pixel = pixel_size(planner->view, visible->nearest);
    if (options->purpose == DRAW_SHADOW) {
        return 0.1 * pixel;
    }
    if (options->purpose == DRAW_FACTS) {
        return lesser(0.02 * pixel, 5e-5 * greater(visible->nearest, 1e-30));
    }
    // The most that keeps pictures within 40 dB of full detail. With one sample, a moved outline
    // turns whole pixels another colour.
    double pixels = look->mesh ? 0.25 : 0.36;
    // However few the pixels, a shape's depth must be true enough for dense fog.
    pixel = look->mesh ? pixel : lesser(pixel, 0.002 * greater(visible->nearest, 1e-30));
    return pixel * (options->full_detail ? 0.02 : options->samples > 1 ? pixels : pixels / 2);
}

static Batch batch_for(const Planner *planner, const Visible *visible, Cache *details) {
    const Piece *piece = visible->piece;
    const Look *look = &planner->world->looks.items[piece->look];
    Purpose purpose = planner->options->purpose;
    bool simplify = purpose != DRAW_FACTS && !planner->options->full_detail;
    // A closed shape shows its inside only to a camera that is in it, or whose near plane cuts it.
    bool opened = !look->mesh && visible->nearest <= planner->view->near;
    if (opened && !planner->view->orthographic && planner->view->near <= 1e-4) {
        Transform inverse = transform_inverse(&piece->transform);
        opened =
            shape_contains(look->shape, look->tube, transform_point(&inverse, planner->view->eye));
    }
    return (Batch){.mesh = detail_mesh(details, look, &piece->transform, planner->view->eye,
                                       tolerance_for(planner, visible, look), simplify),
                   .look = look,
                   .mirrored = transform_determinant(&piece->transform) < 0,
                   .show_backs =
                       look->double_sided || (purpose == DRAW_SHADOW ? look->mesh != NULL : opened),
                   .cut_out = look->alpha_mode == ALPHA_MASK ||
                              (look->alpha_mode == ALPHA_BLEND && purpose != DRAW_BLENDED)};
}

static Hash batch_identity(const Batch *batch) {
    const Look *look = batch->look;
    uint64_t flags = (uint64_t)(batch->mirrored | batch->show_backs << 1 | batch->cut_out << 2 |
                                look->unlit << 3 | look->flat << 4);
    Hash maps = look->maps ? look->maps->identity : (Hash){0};
    return (Hash){(batch->mesh->identity.low ^ maps.high) + flags,
                  batch->mesh->identity.high ^ maps.low};
}

// Opaque pieces join any batch of their kind. Blended ones must keep their order.
static void assign_batches(const Planner *planner, Visible *visible, size_t count, Cache *details,
                           Draws *draws, Arena *arena) {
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
        visible[i].batch = table[slot] - 1;
    }
}

// Wide enough for a cloud's points to close up into a surface.
static double point_size(const View *view, const Piece *piece, const Mesh *mesh) {
    double spacing = vec3_length(bounds_size(&piece->bounds)) / sqrt((double)mesh->index_count);
    return clamp(spacing / pixel_size(view, view_local(view, bounds_center(&piece->bounds)).z), 1.5,
                 6);
}

static InstanceData instance_of(const Planner *planner, const Piece *piece, const Mesh *mesh) {
    const Look *look = &planner->world->looks.items[piece->look];
    Transform relative = piece->transform;
    relative.origin = vec3_sub(relative.origin, planner->view->eye);
    if (!look->mesh) {
        relative.origin = transform_point(&relative, vec3_scale(bounds_center(&mesh->bounds), -1));
    }
    InstanceData instance = {
        .color = pack_color(color_scale(look->color, piece->tint), look->alpha),
        .emissive = pack_color(look->emissive,
                               look->alpha_mode == ALPHA_MASK ? look->alpha_cutoff : SOLID_ALPHA),
        .finish = pack_numbers(
            look->roughness, look->metallic, look->clear_of_fog ? -(double)look->id : look->id,
            mesh->topology == TOPOLOGY_POINTS ? point_size(planner->view, piece, mesh) : 0)};
    pack_rows(instance.rows, &relative);
    return instance;
}

static bool is_solid_floor(const Look *look) {
    return !look->mesh && shape_is_flat(look->shape) && look->alpha_mode == ALPHA_OPAQUE;
}

static void mark_coverage(const Planner *planner, const Visible *visible, size_t count,
                          Arena *arena) {
    const Look *looks = planner->world->looks.items;
    Coverage *coverage = planner->options->coverage;
    const Piece *floor = NULL;
    double largest = 0;
    for (size_t i = 0; i < count; i++) {
        const Piece *piece = visible[i].piece;
        double area = vec3_length(vec3_cross(piece->transform.x, piece->transform.z));
        if (area > largest && is_solid_floor(&looks[piece->look])) {
            largest = area;
            floor = piece;
        }
    }
    TileKind kind = planner->options->purpose == DRAW_BLENDED ? TILE_BLENDED : TILE_EDGES;
    for (size_t i = 0; i < count; i++) {
        if (visible[i].piece != floor) {
            coverage_mark(coverage, view_cover_roughly(planner->view, &visible[i].piece->bounds),
                          kind);
        }
    }
    if (floor) {
        coverage_mark_floor(coverage, planner->view, floor, looks[floor->look].shape, arena);
    }
}

Draws draws_plan(const World *world, const View *view, const DrawOptions *options, Cache *details,
                 Arena *arena) {
    Planner planner = {.world = world, .view = view, .options = options};
    find_sides(&planner);
    Visible *visible = arena_alloc_raw(arena, world->pieces.count, sizeof *visible);
    size_t count = 0;
    for (size_t i = 0; i < world->pieces.count; i++) {
        const Piece *piece = &world->pieces.items[i];
        if (serves_purpose(&world->looks.items[piece->look], options->purpose) &&
            look_for(&planner, piece, &visible[count])) {
            count++;
        }
    }
    sort_visible(visible, count, arena);

    Draws draws = {.purpose = options->purpose,
                   .instances = arena_alloc_raw(arena, count, sizeof(InstanceData)),
                   .instance_count = count};
    assign_batches(&planner, visible, count, details, &draws, arena);
    for (size_t i = 0; i < count; i++) {
        draws.batches.items[visible[i].batch].count++;
    }
    for (size_t i = 0, first = 0; i < draws.batches.count; i++) {
        Batch *batch = &draws.batches.items[i];
        batch->first = first;
        first += batch->count;
        batch->count = 0;
    }
    for (size_t i = 0; i < count; i++) {
        Batch *batch = &draws.batches.items[visible[i].batch];
        draws.instances[batch->first + batch->count++] =
            instance_of(&planner, visible[i].piece, batch->mesh);
    }
    if (options->coverage) {
        mark_coverage(&planner, visible, count, arena);
    }
    return draws;
}
