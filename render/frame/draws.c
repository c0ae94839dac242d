#include "frame/draws.h"

#include "world/shapes.h"

typedef struct Frustum {
    const View *view;
    Vec3 sides[4]; // each points out of the view; a point p is outside where side · p > limit
    double limits[4];
    double near, far;
    double least_slant; // view depth per metre in the picture's corners
} Frustum;

static Frustum frustum_of(const View *view, const DrawOptions *options) {
    const double margin = 4; // pixels, for points drawn at the edge
    const Intrinsics *lens = &view->lens;
    double edges[] = {(lens->cx + margin) / lens->fx, (view->width - lens->cx + margin) / lens->fx,
                      (lens->cy + margin) / lens->fy,
                      (view->height - lens->cy + margin) / lens->fy};
    Vec3 corner = {greater(edges[0], edges[1]), greater(edges[2], edges[3]), 1};
    Frustum frustum = {.view = view,
                       .near = draw_near_plane(view, options->purpose),
                       .far = lesser(view->far, options->hidden_beyond),
                       .least_slant = 1 / vec3_length(corner)};
    for (int i = 0; i < 4; i++) {
        Vec3 out = vec3_scale(i < 2 ? view->right : view->down, i & 1 ? 1 : -1);
        frustum.sides[i] =
            view->orthographic ? out : vec3_sub(out, vec3_scale(view->forward, edges[i]));
        frustum.limits[i] = view->orthographic ? edges[i] : 0;
    }
    return frustum;
}

// Also gives the least view depth of what is in view.
static bool may_be_in_view(const Frustum *frustum, const Bounds *bounds, double *nearest) {
    const View *view = frustum->view;
    Vec3 middle = vec3_sub(bounds_center(bounds), view->eye);
    Vec3 half = vec3_scale(bounds_size(bounds), 0.5);
    for (int i = 0; i < 4; i++) {
        Vec3 side = frustum->sides[i];
        if (vec3_dot(side, middle) - vec3_dot(vec3_abs(side), half) > frustum->limits[i]) {
            return false;
        }
    }
    double depth = vec3_dot(view->forward, middle),
           spread = vec3_dot(vec3_abs(view->forward), half);
    *nearest = depth - spread;
    if (!view->orthographic) {
        *nearest = greater(*nearest, bounds_distance(bounds, view->eye) * frustum->least_slant);
    }
    return depth + spread >= frustum->near && depth - spread <= frustum->far;
}

static bool serves_purpose(const DrawMaterial *material, Purpose purpose) {
    return purpose == DRAW_COLOR ||
           (!material->only_in_colors &&
            (material->alpha_mode != ALPHA_BLEND || material->alpha >= SOLID_ALPHA) &&
            (purpose == DRAW_AOVS || material->casts_shadow));
}

static Tolerance tolerance_of(const View *view, const DrawOptions *options, double nearest) {
    // The most that keeps pictures within 40 dB of full detail. With one sample, a moved outline
    // turns whole pixels another colour.
    double pixels = options->full_detail ? 0.02 : options->samples > 1 ? 0.36 : 0.18;
    // However few the pixels, a shape's depth must be true enough for dense fog.
    double per_metre = 0.002 * pixels;
    if (options->purpose != DRAW_COLOR) {
        pixels = options->purpose == DRAW_SHADOW ? 0.1 : 0.02;
        per_metre = options->purpose == DRAW_SHADOW ? 0.002 : 5e-5;
    }
    double stray = pixels * view_pixel_size(view, 1);
    if (!view->orthographic) {
        return (Tolerance){INFINITY, lesser(stray, per_metre), view->eye, greater(nearest, 0)};
    }
    if (options->purpose == DRAW_SHADOW) { // the sun has no eye, and its map matters everywhere
        Vec3 middle = vec3_add(view->eye, vec3_scale(view->forward, view->far / 2));
        return (Tolerance){stray, stray / view->far, middle, view->far};
    }
    return (Tolerance){stray, per_metre, view->eye, greater(nearest, 0)};
}

// A closed shape shows its inside only to a camera that is in it, or whose near plane cuts it.
static bool shows_inside(const View *view, const Instance *instance, const DrawMaterial *material,
                         double nearest) {
    if (nearest > view->near || view->orthographic || view->near > 1e-4) {
        return nearest <= view->near;
    }
    Transform inverse = transform_inverse(&instance->transform);
    return shape_contains(material->shape, material->tube, transform_point(&inverse, view->eye));
}

Draws draws_plan(const World *world, const View *view, const DrawOptions *options, Cache *resources,
                 Arena *arena) {
    Frustum frustum = frustum_of(view, options);
    bool for_sun = options->purpose == DRAW_SHADOW && view->orthographic;
    Draws draws = {0};
    LIST_RESERVE(arena, &draws, world->instances.count);
    for (size_t i = 0; i < world->instances.count; i++) {
        const Instance *instance = &world->instances.items[i];
        const DrawMaterial *material = &world->materials.items[instance->material];
        double nearest = 0;
        if (!serves_purpose(material, options->purpose) ||
            !may_be_in_view(&frustum, &instance->bounds, &nearest)) {
            continue;
        }
        Draw draw = {instance, material->mesh, .show_backs = material->double_sided};
        if (material->mesh) {
            draw.show_backs |= options->purpose == DRAW_SHADOW;
        } else {
            Tolerance tolerance = tolerance_of(view, options, nearest);
            Tessellation tessellation =
                shape_tessellation(material, &instance->transform, &tolerance);
            draw.mesh = shape_mesh(resources, &tessellation);
            draw.origin = tessellation.focus;
            draw.show_backs |= !for_sun && shows_inside(view, instance, material, nearest);
        }
        draws.items[draws.count++] = draw;
    }
    return draws;
}
