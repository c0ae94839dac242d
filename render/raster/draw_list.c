#include "raster/draw_list.h"

#include <float.h>

#include "base/arena_cache.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "raster/tile.h"

enum { DRAWN_PER_STORED = 10, DRAWS_AT_ONCE = 1024, NO_TILES = 0xffff };

typedef struct Planner {
    const DrawSources *sources;
    DrawList *list;
    Draws plan;
    RasterDraw *draws;
    RasterMaterial *materials;
    Transform to_clip; // from the world's axes at the eye
    size_t *first_chunks;
    // For every chunk of every draw:
    uint32_t *tiles;
    float *nearest;
} Planner;

static const ClusteredMesh *find_clusters(Cache *resources, const Mesh *mesh) {
    Hash key = {mesh->key.high, ~mesh->key.low}; // a shape's mesh has the plain key
    const ClusteredMesh *kept = arena_cache_get(resources, key);
    if (kept) {
        return kept;
    }
    Arena arena = {0};
    ClusteredMesh clusters = clusters_build(mesh, &arena);
    return arena_cache_put(resources, key, &arena, arena_copy(&arena, &clusters, sizeof clusters));
}

static bool check_triangles(const Planner *planner, Error *error) {
    size_t drawn = 0, most = DRAWN_PER_STORED * planner->sources->limits->triangles;
    for (size_t i = 0; i < planner->plan.count; i++) {
        drawn += planner->plan.items[i].mesh->index_count / 3;
    }
    if (drawn > most) {
        error_set(error, ERROR_INVALID,
                  "the copies in view come to %zu triangles, and the limit is %zu: use fewer "
                  "copies or a lighter model",
                  drawn, most);
        error_locate(error, "/objects");
    }
    return drawn <= most;
}

static bool load_resources(Planner *planner, Arena *arena, Error *error) {
    const DrawSources *sources = planner->sources;
    DrawList *list = planner->list;
    TextureRequests requests = {0};
    for (size_t i = 0; i < planner->plan.count; i++) {
        const Draw *draw = &planner->plan.items[i];
        RasterMaterial *material = &planner->materials[draw->instance->material];
        if (!material->source) {
            raster_material_begin(material,
                                  &sources->world->materials.items[draw->instance->material],
                                  list->purpose, &requests, arena);
        }
        planner->draws[i].material = material;
        planner->draws[i].clusters = i && draw->mesh == draw[-1].mesh
                                         ? planner->draws[i - 1].clusters
                                         : find_clusters(sources->resources, draw->mesh);
        planner->first_chunks[i + 1] =
            planner->first_chunks[i] + planner->draws[i].clusters->chunk_count;
    }
    if (!textures_load(sources->resources, requests.items, requests.count, sources->limits,
                       error)) {
        return false;
    }
    for (size_t i = 0; i < planner->plan.count; i++) {
        RasterMaterial *material = &planner->materials[planner->plan.items[i].instance->material];
        if (!material->blocks) {
            raster_material_finish(material, list->purpose,
                                   planner->draws[i].clusters->has_vertex_alpha);
            list->fragment_texels = MAX(list->fragment_texels, raster_material_texels(material));
        }
    }
    return true;
}

static Transform clip_transform(const DrawList *list) {
    const View *view = &list->view;
    Vec3 x = vec3_scale(view->right, view->lens.fx), y = vec3_scale(view->down, view->lens.fy);
    Vec3 z = view->forward;
    Vec3 shift = {view->lens.cx + 0.5 - list->middle_x, view->lens.cy + 0.5 - list->middle_y, 0};
    if (!view->orthographic) {
        x = vec3_add(x, vec3_scale(z, shift.x));
        y = vec3_add(y, vec3_scale(z, shift.y));
        shift = (Vec3){0};
    }
    return (Transform){{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}, shift};
}

// The middle of a mesh, or for one that is large beside its distance the point nearest the eye.
static Vec3 pivot_of(const View *view, const Draw *draw, const Transform *from_eye) {
    const Bounds *box = &draw->mesh->bounds, *placed = &draw->instance->bounds;
    Vec3 size = bounds_size(placed);
    if (size.x + size.y + size.z < 16 * bounds_distance(placed, view->eye) ||
        !isnormal(transform_determinant(from_eye))) {
        return bounds_center(box);
    }
    Vec3 eye = transform_inverse(from_eye).origin;
    return (Vec3){clamp(eye.x, box->min.x, box->max.x), clamp(eye.y, box->min.y, box->max.y),
                  clamp(eye.z, box->min.z, box->max.z)};
}

// A point is wide enough for a cloud's points to close up into a surface.
static double margin_of(const View *view, const Draw *draw) {
    if (draw->mesh->topology != TOPOLOGY_POINTS) {
        return draw->mesh->topology == TOPOLOGY_LINES ? 0.5 : 0;
    }
    const Bounds *bounds = &draw->instance->bounds;
    double spacing = vec3_length(bounds_size(bounds)) / sqrt((double)draw->mesh->index_count);
    double pixel = view_pixel_size(view, view_local(view, bounds_center(bounds)).z);
    return clamp(spacing / pixel, 1.5, 6) / 2;
}

static void project_draw(const Planner *planner, const Draw *plan, RasterDraw *draw) {
    const View *view = &planner->list->view;
    Transform from_eye = plan->instance->transform;
    from_eye.origin = vec3_sub(from_eye.origin, view->eye);
    from_eye.origin = transform_point(&from_eye, plan->origin);
    const Transform *t = &draw->to_clip;
    draw->to_clip = transform_compose(&planner->to_clip, &from_eye);
    vec3_store(draw->pivot, pivot_of(view, plan, &from_eye));
    Vec3 columns[] = {t->x, t->y, t->z, transform_point(t, vec3_load(draw->pivot))};
    for (int i = 0; i < 4; i++) {
        draw->rows[0][i] = (float)columns[i].x;
        draw->rows[1][i] = (float)columns[i].y;
        draw->rows[2][i] = (float)columns[i].z;
    }
    draw->margin = (float)margin_of(view, plan);
    draw->mirrored = transform_determinant(&from_eye) < 0;
    draw->show_backs = plan->show_backs;
    draw->mesh = plan->mesh;
    draw->instance = plan->instance;
}

static uint32_t tiles_of(const BoxCovers *covers, size_t box) {
    if (!(covers->visible >> box & 1)) {
        return NO_TILES;
    }
    return (uint32_t)(covers->left[box] / TILE_SIZE) |
           (uint32_t)(covers->top[box] / TILE_SIZE) << 8 |
           (uint32_t)((covers->right[box] - 1) / TILE_SIZE) << 16 |
           (uint32_t)((covers->bottom[box] - 1) / TILE_SIZE) << 24;
}

static void project_draws(void *context, size_t index) {
    const Planner *planner = context;
    const DrawList *list = planner->list;
    const RasterKernel *kernel = kernel_in_use();
    Rectangle picture = {0, 0, list->view.width, list->view.height};
    size_t end = MIN((index + 1) * DRAWS_AT_ONCE, planner->plan.count);
    for (size_t i = index * DRAWS_AT_ONCE; i < end; i++) {
        RasterDraw *draw = &planner->draws[i];
        project_draw(planner, &planner->plan.items[i], draw);
        size_t chunks = draw->clusters->chunk_count, first = planner->first_chunks[i];
        for (size_t start = 0; start < chunks; start += CHUNK_CLUSTERS) {
            int count = (int)MIN(chunks - start, CHUNK_CLUSTERS);
            BoxCovers covers;
            kernel->cover_boxes(list, draw, &draw->clusters->chunk_boxes[start / CHUNK_CLUSTERS],
                                count, picture, &covers);
            for (size_t box = 0; box < (size_t)count; box++) {
                planner->tiles[first + start + box] = tiles_of(&covers, box);
                planner->nearest[first + start + box] = covers.nearest[box];
            }
        }
    }
}

// Sixteen bits that fall as a stored depth grows. The order only saves work, so it can be coarse.
static uint32_t order_of(float depth) {
    uint32_t bits = 0;
    memcpy(&bits, &depth, sizeof bits);
    return (bits >> 31 ? bits : INT32_MAX - bits) >> 16;
}

// The sort is stable, so of surfaces that coincide the later in the scene is drawn later, and wins.
static Chunks sort_chunks(const Planner *planner, bool translucent, Arena *arena) {
    Arena scratch = {0};
    size_t most = planner->first_chunks[planner->plan.count], count = 0;
    SortItem *order = arena_alloc_raw(&scratch, most, sizeof *order);
    uint32_t *owners = arena_alloc_raw(&scratch, most, sizeof *owners);
    for (size_t i = 0; i < planner->plan.count; i++) {
        for (size_t chunk = planner->first_chunks[i];
             chunk < planner->first_chunks[i + 1] &&
             planner->draws[i].material->translucent == translucent;
             chunk++) {
            owners[chunk] = (uint32_t)i;
            order[count] = (SortItem){order_of(planner->nearest[chunk]), (uint32_t)chunk};
            count += planner->tiles[chunk] != NO_TILES;
        }
    }
    order = sort_by_key(order, count, 16, &scratch);
    size_t padded = roundup(count, CHUNK_CLUSTERS);
    Chunk *chunks = arena_alloc_raw(arena, count, sizeof *chunks);
    uint32_t *tiles = arena_alloc_raw(arena, padded, sizeof *tiles);
    for (size_t i = 0; i < count; i++) {
        uint32_t chunk = order[i].item, draw = owners[chunk];
        chunks[i] = (Chunk){draw, chunk - (uint32_t)planner->first_chunks[draw]};
        tiles[i] = planner->tiles[chunk];
    }
    for (size_t i = count; i < padded; i++) {
        tiles[i] = NO_TILES;
    }
    arena_free(&scratch);
    return (Chunks){chunks, tiles, count};
}

static float stored_depth(const View *view, double depth) {
    return (float)clamp(view->orthographic ? -depth : 1 / depth, -FLT_MAX, FLT_MAX);
}

const DrawList *draw_list_create(const DrawSources *sources, const View *view,
                                 const DrawOptions *options, Arena *arena, Error *error) {
    const World *world = sources->world;
    Arena scratch = {0};
    Draws plan = draws_plan(world, view, options, sources->resources, &scratch);
    Planner planner = {.sources = sources,
                       .list = ARENA_NEW(arena, DrawList, 1),
                       .plan = plan,
                       .draws = arena_alloc_raw(arena, plan.count, sizeof(RasterDraw)),
                       .materials = ARENA_NEW(arena, RasterMaterial, world->materials.count),
                       .first_chunks = ARENA_NEW(&scratch, size_t, plan.count + 1)};
    DrawList *list = planner.list;
    *list = (DrawList){.view = *view,
                       .purpose = options->purpose,
                       .samples = options->samples,
                       .middle_x = view->width / 2,
                       .middle_y = view->height / 2,
                       .position_scale = (float)(1 / view_position_unit(view)),
                       .near = stored_depth(view, draw_near_plane(view, options->purpose)),
                       .far = stored_depth(view, view->far),
                       .draws = planner.draws,
                       .materials = planner.materials,
                       .instances = world->instances.items,
                       .fragment_texels = BASIC_TEXELS};
    bool good = check_triangles(&planner, error) && load_resources(&planner, &scratch, error);
    if (good) {
        size_t chunks = planner.first_chunks[plan.count];
        planner.tiles = arena_alloc_raw(&scratch, chunks, sizeof *planner.tiles);
        planner.nearest = arena_alloc_raw(&scratch, chunks, sizeof *planner.nearest);
        planner.to_clip = clip_transform(list);
        parallel_for(howmany(plan.count, DRAWS_AT_ONCE), project_draws, &planner);
        list->opaque = sort_chunks(&planner, false, arena);
        list->translucent = sort_chunks(&planner, true, arena);
    }
    arena_free(&scratch);
    return good ? list : NULL;
}
