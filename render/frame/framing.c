#include "frame/framing.h"

#include "base/memory.h"
#include "world/shapes.h"

enum { TURNS = 36, MOST_POINTS = 200000 };

static const double MARGIN = 1.08;

// How much of a lone model's surface faces along `direction`, from a sample of its triangles.
static double area_shown(const World *world, Vec3 direction) {
    enum { SAMPLES = 500 };
    const Instance *instance = world->instances.items;
    const Mesh *mesh =
        world->instances.count == 1 ? world->materials.items[instance->material].mesh : NULL;
    size_t indices = mesh && mesh->topology == TOPOLOGY_TRIANGLES ? mesh->index_count : 0;
    double area = 0;
    for (size_t first = 0; first < indices; first += 3 * (indices / 3 / SAMPLES + 1)) {
        Vec3 corners[3];
        for (size_t i = 0; i < 3; i++) {
            corners[i] = transform_direction(
                &instance->transform,
                vec3_load(mesh->positions + (size_t)3 * mesh->indices[first + i]));
        }
        area += fabs(vec3_dot(direction, vec3_cross(vec3_sub(corners[1], corners[0]),
                                                    vec3_sub(corners[2], corners[0]))));
    }
    return area;
}

Vec3 framing_direction(const World *world, Vec3 up) {
    // Degrees to the right, and the slope downwards.
    static const double choices[][2] = {
        {32, 0.42}, {-32, 0.42}, {-58, 0.42}, {32, 1.2}, {122, 0.42}};
    const double worth_leaving_the_front = 2.5;
    View level = {0};
    view_aim(&level, up, (Vec3){0, 0, 1});
    Vec3 away = fabs(level.forward.z) > 0.999 ? (Vec3){0, 1, 0} : level.down, best = {0};
    double most = -1;
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        Vec3 direction =
            vec3_unit(vec3_sub(vec3_rotate(away, level.forward, radians(choices[i][0])),
                               vec3_scale(level.forward, choices[i][1])));
        double shown = area_shown(world, direction) * (i ? 1 : worth_leaving_the_front);
        best = shown > most ? direction : best;
        most = greater(most, shown);
    }
    return best;
}

typedef struct Framer {
    const View *view;
    double per_half_width, per_half_height; // in pixels, with the margin
    Framing framing;
} Framer;

static void hold(Framer *framer, Vec3 from_target) {
    const View *view = framer->view;
    double x = fabs(vec3_dot(from_target, view->right)) * framer->per_half_width;
    double y = fabs(vec3_dot(from_target, view->down)) * framer->per_half_height;
    double needed = greater(x * view->lens.fx, y * view->lens.fy) -
                    MARGIN * vec3_dot(from_target, view->forward);
    framer->framing.distance = greater(framer->framing.distance, needed);
    framer->framing.height = greater(framer->framing.height, greater(x, y) * view->height);
}

static void hold_instance(Framer *framer, const Instance *instance, const DrawMaterial *material,
                          bool by_vertices) {
    Transform placed = instance->transform;
    placed.origin = vec3_sub(placed.origin, framer->view->target);
    if (material->mesh && by_vertices) {
        for (size_t i = 0; i < material->mesh->vertex_count; i++) {
            hold(framer, transform_point(&placed, vec3_load(&material->mesh->positions[3 * i])));
        }
        return;
    }
    Bounds box = material->mesh ? material->mesh->bounds
                                : shape_bounds(material->shape, &TRANSFORM_IDENTITY);
    for (int corner = 0; corner < 8; corner++) {
        hold(framer, transform_point(&placed, bounds_corner(&box, corner)));
    }
}

static bool has_few_vertices(const World *world) {
    size_t count = 0;
    for (size_t i = 0; i < world->instances.count; i++) {
        const Mesh *mesh = world->materials.items[world->instances.items[i].material].mesh;
        count += mesh ? mesh->vertex_count : 0;
    }
    return count <= MOST_POINTS;
}

Framing framing_find(const View *view, const World *world, const Bounds *subject, bool turntable) {
    const Intrinsics *lens = &view->lens;
    Framer framer = {
        .view = view,
        .per_half_width =
            MARGIN / greater(lesser(lens->cx + 0.5, view->width - 0.5 - lens->cx), 0.5),
        .per_half_height =
            MARGIN / greater(lesser(lens->cy + 0.5, view->height - 0.5 - lens->cy), 0.5)};
    bool by_vertices = has_few_vertices(world);
    for (size_t i = 0; !turntable && i < world->instances.count; i++) {
        const Instance *instance = &world->instances.items[i];
        hold_instance(&framer, instance, &world->materials.items[instance->material], by_vertices);
    }
    if (framer.framing.height > 0) {
        return framer.framing;
    }
    for (int turn = 0; turn < (turntable ? TURNS : 1); turn++) {
        for (int corner = 0; corner < 8; corner++) {
            Vec3 offset = vec3_sub(bounds_corner(subject, corner), view->target);
            hold(&framer, vec3_rotate(offset, vec3_unit(view->up), 2 * M_PI * turn / TURNS));
        }
    }
    return framer.framing;
}
