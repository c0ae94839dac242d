#include "frame/framing.h"

#include "base/memory.h"

enum { TURNS = 36, MOST_VERTICES = 4000000, AREA_SAMPLES = 500 };

static const double MARGIN = 1.08;

static double area_of_instance(const World *world, const Instance *instance, Vec3 direction,
                               size_t samples) {
    const DrawMaterial *material = &world->materials.items[instance->material];
    const Mesh *mesh = material->mesh;
    size_t triangles = mesh && mesh->topology == TOPOLOGY_TRIANGLES ? mesh->index_count / 3 : 0;
    size_t step = triangles / samples + 1;
    double winding = copysign(1, transform_determinant(&instance->transform));
    double area = 0;
    for (size_t triangle = 0; triangle < triangles; triangle += step) {
        Vec3 corners[3];
        for (size_t i = 0; i < 3; i++) {
            corners[i] = transform_direction(
                &instance->transform,
                vec3_load(mesh->positions + (size_t)3 * mesh->indices[3 * triangle + i]));
        }
        double facing =
            -winding * vec3_dot(direction, vec3_cross(vec3_sub(corners[1], corners[0]),
                                                      vec3_sub(corners[2], corners[0])));
        area += material->double_sided ? fabs(facing) : greater(facing, 0);
    }
    return area * (double)step;
}

// How much of a lone object's surface is drawn along `direction`, from a sample of its triangles.
static double area_shown(const World *world, Vec3 direction) {
    size_t count = world->object_count == 1 ? world->instances.count : 0;
    double area = 0;
    for (size_t i = 0; i < count; i += count / AREA_SAMPLES + 1) {
        area += area_of_instance(world, &world->instances.items[i], direction,
                                 AREA_SAMPLES / count + 16);
    }
    return area;
}

Vec3 framing_direction(const World *world, Vec3 up) {
    static const struct {
        double right, slope, preference; // in degrees, downwards, and as a factor on the area
    } choices[] = {{32, 0.42, 2.5}, {-32, 0.42, 1},   {-58, 0.42, 1},    {32, 1.2, 1},
                   {122, 0.42, 1},  {212, 0.42, 0.5}, {-122, 0.42, 0.5}, {32, -1.2, 0.3}};
    View level = {0};
    view_aim(&level, up, (Vec3){0, 0, 1});
    Vec3 away = fabs(level.forward.z) > 0.999 ? (Vec3){0, 1, 0} : level.down, best = {0};
    double most = -1;
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        Vec3 direction =
            vec3_unit(vec3_sub(vec3_rotate(away, level.forward, radians(choices[i].right)),
                               vec3_scale(level.forward, choices[i].slope)));
        double shown = area_shown(world, direction) * choices[i].preference;
        best = shown > most ? direction : best;
        most = greater(most, shown);
    }
    return best;
}

// The subject is known by its support function: how far it reaches past a plane through the target.
// For each edge of the picture, the planes tilt from its middle (step 0) to that edge.
enum { RIGHT, LEFT, BOTTOM, TOP, EDGES, STEPS = 5, BEHIND = EDGES * STEPS, PLANES = 24 };

typedef struct Outline {
    Vec3 target;
    Vec3 normals[PLANES];
    double reaches[PLANES];
    double middle[2], half[2]; // of the picture along x and y, as slopes and within the margin
    size_t vertices_left;
} Outline;

// Outwards.
static double edge_slope(const Outline *outline, int edge, int step) {
    return (edge % 2 ? -1 : 1) * outline->middle[edge / 2] +
           outline->half[edge / 2] * step / (STEPS - 1);
}

static Outline outline_begin(const View *view) {
    const Intrinsics *lens = &view->lens;
    Outline outline = {
        .target = view->target,
        .middle = {((view->width - 1) / 2.0 - lens->cx) / lens->fx,
                   ((view->height - 1) / 2.0 - lens->cy) / lens->fy},
        .half = {view->width / (2 * lens->fx * MARGIN), view->height / (2 * lens->fy * MARGIN)},
        .vertices_left = MOST_VERTICES};
    if (view->orthographic) {
        outline.middle[0] = outline.middle[1] = 0;
    }
    for (int plane = 0; plane < PLANES; plane++) {
        int edge = plane / STEPS;
        outline.reaches[plane] = -INFINITY;
        outline.normals[plane] = vec3_scale(view->forward, -1);
        if (edge < EDGES) {
            double side = edge % 2 ? -1 : 1;
            double slope = edge_slope(&outline, edge, plane % STEPS);
            outline.normals[plane] =
                vec3_sub(vec3_scale(edge < BOTTOM ? view->right : view->down, side),
                         vec3_scale(view->forward, slope));
        }
    }
    return outline;
}

static double box_reach(const Bounds *box, Vec3 normal) {
    return vec3_dot(bounds_center(box), normal) + vec3_dot(bounds_size(box), vec3_abs(normal)) / 2;
}

static double shape_reach(Shape shape, Vec3 normal) {
    double around = hypot(normal.x, normal.z);
    switch (shape) {
    case SHAPE_SPHERE:
        return vec3_length(normal) / 2;
    case SHAPE_CONE:
        return greater(normal.y, around - normal.y) / 2;
    case SHAPE_CYLINDER:
    case SHAPE_TORUS:
        return (around + fabs(normal.y)) / 2;
    default:
        return (fabs(normal.x) + (shape == SHAPE_BOX) * fabs(normal.y) + fabs(normal.z)) / 2;
    }
}

static void mesh_reaches(const Mesh *mesh, const Vec3 *normals, double *reaches) {
    float x[PLANES], y[PLANES], z[PLANES], most[PLANES];
    for (int i = 0; i < PLANES; i++) {
        x[i] = (float)normals[i].x;
        y[i] = (float)normals[i].y;
        z[i] = (float)normals[i].z;
        most[i] = -INFINITY;
    }
    for (const float *p = mesh->positions; p < mesh->positions + 3 * mesh->vertex_count; p += 3) {
#pragma GCC unroll 1 // unrolled, it would not be vectorised
        for (int i = 0; i < PLANES; i++) {
            float reach = x[i] * p[0] + y[i] * p[1] + z[i] * p[2];
            most[i] = reach > most[i] ? reach : most[i];
        }
    }
    for (int i = 0; i < PLANES; i++) {
        reaches[i] = most[i];
    }
}

static bool may_widen(const Outline *outline, const Bounds *box) {
    Bounds near = {vec3_sub(box->min, outline->target), vec3_sub(box->max, outline->target)};
    for (int i = 0; i <= BEHIND; i++) {
        if (box_reach(&near, outline->normals[i]) > outline->reaches[i]) {
            return true;
        }
    }
    return false;
}

static void hold_instance(Outline *outline, const Instance *instance,
                          const DrawMaterial *material) {
    const Transform *placed = &instance->transform;
    const Mesh *mesh = material->mesh;
    bool by_vertices = mesh && mesh->vertex_count <= outline->vertices_left;
    Vec3 normals[PLANES];
    double reaches[PLANES];
    for (int i = 0; i < PLANES; i++) {
        Vec3 normal = outline->normals[i];
        normals[i] = (Vec3){vec3_dot(placed->x, normal), vec3_dot(placed->y, normal),
                            vec3_dot(placed->z, normal)};
        reaches[i] =
            mesh ? box_reach(&mesh->bounds, normals[i]) : shape_reach(material->shape, normals[i]);
    }
    if (by_vertices) {
        outline->vertices_left -= mesh->vertex_count;
        mesh_reaches(mesh, normals, reaches);
    }
    Vec3 origin = vec3_sub(placed->origin, outline->target);
    for (int i = 0; i < PLANES; i++) {
        outline->reaches[i] =
            greater(outline->reaches[i], reaches[i] + vec3_dot(origin, outline->normals[i]));
    }
}

static void hold_box(Outline *outline, const Bounds *box, Vec3 up, int turns) {
    Bounds near = {vec3_sub(box->min, outline->target), vec3_sub(box->max, outline->target)};
    for (int turn = 0; turn < turns; turn++) {
        for (int i = 0; i < PLANES; i++) {
            Vec3 normal = vec3_rotate(outline->normals[i], vec3_unit(up), 2 * M_PI * turn / turns);
            outline->reaches[i] = greater(outline->reaches[i], box_reach(&near, normal));
        }
    }
}

static double reach_at(const Outline *outline, int edge, int step) {
    return outline->reaches[edge * STEPS + step];
}

// How far along an axis the eye must move so that, from `distance`, the outline is as far from one
// edge as from the other. The planes that touch it then meet in the eye.
static double centring_shift(const Outline *outline, int axis, double distance) {
    double shift = 0;
    double gap_before = 0;
    for (int step = 0; step < STEPS; step++) {
        double high = reach_at(outline, 2 * axis, step);
        double low = reach_at(outline, 2 * axis + 1, step);
        double gap = high + low - 2 * distance * outline->half[axis] * step / (STEPS - 1);
        if (gap <= 0 && step) {
            return shift + ((high - low) / 2 - shift) * gap_before / (gap_before - gap);
        }
        shift = (high - low) / 2;
        gap_before = gap;
        if (gap <= 0) {
            break;
        }
    }
    return shift;
}

Framing framing_find(const View *view, const World *world, const Bounds *subject,
                     FramingMode mode) {
    Outline outline = outline_begin(view);
    for (size_t i = 0; mode != FRAMING_TURNTABLE && i < world->instances.count; i++) {
        const Instance *instance = &world->instances.items[i];
        if (may_widen(&outline, &instance->bounds)) {
            hold_instance(&outline, instance, &world->materials.items[instance->material]);
        }
    }
    if (!(reach_at(&outline, RIGHT, 0) + reach_at(&outline, LEFT, 0) +
              reach_at(&outline, BOTTOM, 0) + reach_at(&outline, TOP, 0) >
          0)) {
        hold_box(&outline, subject, view->up, mode == FRAMING_TURNTABLE ? TURNS : 1);
    }
    Framing framing = {view->target, 1.01 * outline.reaches[BEHIND], 0};
    const double sizes[] = {view->width, view->height};
    for (int axis = 0; axis < 2; axis++) {
        double span = 0;
        for (int side = 0; side < 2; side++) {
            // The two edges share the outline if the eye may move between them.
            int edge = 2 * axis + side;
            int partner = mode == FRAMING_CENTRED ? edge ^ 1 : edge;
            double slope =
                (edge_slope(&outline, edge, STEPS - 1) + edge_slope(&outline, partner, STEPS - 1)) /
                2;
            double reach =
                (reach_at(&outline, edge, STEPS - 1) + reach_at(&outline, partner, STEPS - 1)) / 2;
            framing.distance =
                greater(framing.distance, reach / greater(slope, outline.half[axis] / sizes[axis]));
            span = greater(span, reach_at(&outline, edge, 0) + reach_at(&outline, partner, 0));
        }
        framing.height = greater(framing.height, MARGIN * span * view->height / sizes[axis]);
    }
    for (int axis = 0; mode == FRAMING_CENTRED && axis < 2; axis++) {
        double shift =
            view->orthographic
                ? (reach_at(&outline, 2 * axis, 0) - reach_at(&outline, 2 * axis + 1, 0)) / 2
                : centring_shift(&outline, axis, framing.distance) -
                      outline.middle[axis] * framing.distance;
        framing.target =
            vec3_add(framing.target, vec3_scale(axis ? view->down : view->right, shift));
    }
    return framing;
}
