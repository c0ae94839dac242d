#include "world/likeness.h"

// The simplifier's error is a mean, so single vertices may stray several times as far.
static const double STRAY = 5;
// Root mean squares: of the change of the normal, and of the texture's slide in errors.
static const double NORMAL_CHANGE = 0.115, TEXTURE_SLIDE = 2;
enum { TESTS_PER_VERTEX = 400 };

// How an original vertex compares with the simpler triangle that suits it best.
typedef struct Match {
    float distance2, normal2, slide2;
} Match;

// The original vertices, in the cells of a grid.
typedef struct Survey {
    const Mesh *original, *simpler;
    double reach, cell;
    int cells[3];
    uint32_t *first, *next; // chains of vertex numbers from 1
    Match *matches;
    long tests_left;
} Survey;

static int cell_of(const Survey *survey, Vec3 point, int axis) {
    Vec3 offset = vec3_sub(point, survey->original->bounds.min);
    double along = axis == 0 ? offset.x : axis == 1 ? offset.y : offset.z;
    return (int)clamp(along / survey->cell, 0, survey->cells[axis] - 1);
}

static uint32_t *chain_at(const Survey *survey, int x, int y, int z) {
    return &survey->first[((size_t)z * (size_t)survey->cells[1] + (size_t)y) *
                              (size_t)survey->cells[0] +
                          (size_t)x];
}

static void fill_grid(Survey *survey, Arena *arena) {
    const Mesh *mesh = survey->original;
    Vec3 size = bounds_size(&mesh->bounds);
    survey->cell = vec3_length(size) / (4 * cbrt((double)mesh->vertex_count));
    survey->cells[0] = (int)(size.x / survey->cell) + 1;
    survey->cells[1] = (int)(size.y / survey->cell) + 1;
    survey->cells[2] = (int)(size.z / survey->cell) + 1;
    survey->first =
        ARENA_NEW(arena, uint32_t,
                  (size_t)survey->cells[0] * (size_t)survey->cells[1] * (size_t)survey->cells[2]);
    survey->next = ARENA_NEW(arena, uint32_t, mesh->vertex_count);
    survey->matches = ARENA_NEW(arena, Match, mesh->vertex_count);
    for (size_t i = 0; i < mesh->index_count; i++) {
        size_t vertex = mesh->indices[i];
        if (survey->matches[vertex].distance2 == 0) {
            Vec3 p = vec3_load(&mesh->positions[3 * vertex]);
            uint32_t *chain = chain_at(survey, cell_of(survey, p, 0), cell_of(survey, p, 1),
                                       cell_of(survey, p, 2));
            survey->next[vertex] = *chain;
            *chain = (uint32_t)vertex + 1;
            survey->matches[vertex].distance2 = INFINITY;
        }
    }
}

// A vertex attribute over a triangle: at its first corner, and along its two edges from there.
typedef struct Ramp {
    Vec3 start, u, v;
} Ramp;

static Vec3 attribute(const float *values, size_t width, size_t vertex) {
    const float *value = values + width * vertex;
    return values ? (Vec3){value[0], value[1], width > 2 ? value[2] : 0} : (Vec3){0};
}

static Ramp ramp_of(const float *values, size_t width, const uint32_t *corners) {
    Vec3 start = attribute(values, width, corners[0]);
    return (Ramp){start, vec3_sub(attribute(values, width, corners[1]), start),
                  vec3_sub(attribute(values, width, corners[2]), start)};
}

static Vec3 ramp_at(const Ramp *ramp, double u, double v) {
    return vec3_add(ramp->start, vec3_add(vec3_scale(ramp->u, u), vec3_scale(ramp->v, v)));
}

static double distance2(Vec3 a, Vec3 b) {
    return vec3_dot(vec3_sub(a, b), vec3_sub(a, b));
}

typedef struct Facet {
    Ramp position, normal, uv;
    Vec3 to_u, to_v;
    double metres2_per_uv2;
    Bounds within_reach;
} Facet;

static double share_along(Vec3 edge, Vec3 offset) {
    return clamp(vec3_dot(edge, offset) / greater(vec3_dot(edge, edge), 1e-200), 0, 1);
}

// Gives u and v as x and y.
static Vec3 closest_on(const Facet *facet, Vec3 point) {
    const Ramp *ramp = &facet->position;
    Vec3 offset = vec3_sub(point, ramp->start);
    Vec3 best = {vec3_dot(offset, facet->to_u), vec3_dot(offset, facet->to_v), INFINITY};
    if (best.x >= 0 && best.y >= 0 && best.x + best.y <= 1) {
        return best;
    }
    double across = share_along(vec3_sub(ramp->v, ramp->u), vec3_sub(offset, ramp->u));
    Vec3 edges[] = {{share_along(ramp->u, offset), 0, 0},
                    {0, share_along(ramp->v, offset), 0},
                    {1 - across, across, 0}};
    for (int i = 0; i < 3; i++) {
        edges[i].z = distance2(point, ramp_at(ramp, edges[i].x, edges[i].y));
        best = edges[i].z < best.z ? edges[i] : best;
    }
    return best;
}

static double match_cost(const Survey *survey, Match match) {
    return (match.distance2 + match.slide2) / (survey->reach * survey->reach) + match.normal2;
}

static void compare(Survey *survey, const Facet *facet, size_t vertex) {
    const Mesh *mesh = survey->original;
    Vec3 point = vec3_load(&mesh->positions[3 * vertex]);
    if (bounds_distance(&facet->within_reach, point) > 0) {
        return;
    }
    Vec3 closest = closest_on(facet, point);
    double u = closest.x, v = closest.y;
    Match match = {.distance2 = (float)distance2(point, ramp_at(&facet->position, u, v))};
    if (match.distance2 > survey->reach * survey->reach) {
        return;
    }
    match.normal2 = (float)distance2(attribute(mesh->normals, 3, vertex),
                                     vec3_unit(ramp_at(&facet->normal, u, v)));
    match.slide2 =
        (float)lesser(distance2(attribute(mesh->uvs[0], 2, vertex), ramp_at(&facet->uv, u, v)) *
                          facet->metres2_per_uv2,
                      survey->reach * survey->reach);
    if (match_cost(survey, match) < match_cost(survey, survey->matches[vertex])) {
        survey->matches[vertex] = match;
    }
}

static void survey_triangle(Survey *survey, const uint32_t *corners) {
    const Mesh *mesh = survey->simpler;
    Facet facet = {.position = ramp_of(mesh->positions, 3, corners),
                   .normal = ramp_of(mesh->normals, 3, corners),
                   .uv = ramp_of(mesh->uvs[0], 2, corners)};
    Vec3 across = vec3_cross(facet.position.u, facet.position.v);
    double area2 = greater(vec3_dot(across, across), 1e-200);
    facet.to_u = vec3_scale(vec3_cross(facet.position.v, across), 1 / area2);
    facet.to_v = vec3_scale(vec3_cross(across, facet.position.u), 1 / area2);
    facet.metres2_per_uv2 =
        sqrt(area2) / greater(fabs(vec3_cross(facet.uv.u, facet.uv.v).z), 1e-30);
    Bounds box = {facet.position.start, facet.position.start};
    box = bounds_with(bounds_with(box, ramp_at(&facet.position, 1, 0)),
                      ramp_at(&facet.position, 0, 1));
    Vec3 margin = {survey->reach, survey->reach, survey->reach};
    Vec3 low = vec3_sub(box.min, margin), high = vec3_add(box.max, margin);
    facet.within_reach = (Bounds){low, high};
    int left = cell_of(survey, low, 0), right = cell_of(survey, high, 0);
    for (int z = cell_of(survey, low, 2); z <= cell_of(survey, high, 2); z++) {
        for (int y = cell_of(survey, low, 1); y <= cell_of(survey, high, 1); y++) {
            for (int x = left; x <= right; x++, survey->tests_left--) {
                for (uint32_t link = *chain_at(survey, x, y, z); link;
                     link = survey->next[link - 1]) {
                    compare(survey, &facet, link - 1);
                    survey->tests_left--;
                }
            }
        }
    }
}

bool meshes_look_alike(const Mesh *original, const Mesh *simpler, double error) {
    Arena arena = {0};
    size_t count = original->vertex_count;
    Survey survey = {.original = original,
                     .simpler = simpler,
                     .reach = STRAY * error,
                     .tests_left = (long)count * TESTS_PER_VERTEX};
    fill_grid(&survey, &arena);
    for (size_t i = 0; i < simpler->index_count && survey.tests_left > 0; i += 3) {
        survey_triangle(&survey, &simpler->indices[i]);
    }
    double distances = 0, normals = 0, slides = 0;
    for (size_t i = 0; i < count; i++) {
        distances += survey.matches[i].distance2;
        normals += survey.matches[i].normal2 / (double)count;
        slides += survey.matches[i].slide2 / (double)count;
    }
    arena_free(&arena);
    return isfinite(distances) && sqrt(normals) <= NORMAL_CHANGE &&
           sqrt(slides) <= TEXTURE_SLIDE * error;
}
