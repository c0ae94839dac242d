// RANSAC (Fischler and Bolles, 1981) with a fixed seed, then least squares on the inliers.
#include "photo/ground.h"

enum { GRID = 24, TRIALS = 120, REFINEMENTS = 3, FEWEST_INLIERS = 24 };

static const double STEEPEST_TILT = 20; // degrees
static const double THICKNESS = 0.1;    // metres either side of the plane

// A plane is the vector p with p · point = 1 in the camera's axes: its normal over its distance.
static Ground ground_of(Vec3 plane, const Intrinsics *lens, bool measured) {
    double per_column = plane.x / lens->fx, per_row = plane.y / lens->fy;
    return (Ground){(float)per_column, (float)per_row,
                    (float)(plane.z - per_column * lens->cx - per_row * lens->cy),
                    (float)(1 / vec3_length(plane)), measured};
}

static Vec3 plane_of(const Ground *ground, const Intrinsics *lens) {
    return (Vec3){ground->per_column * lens->fx, ground->per_row * lens->fy,
                  ground_inverse_depth(ground, (float)lens->cx, (float)lens->cy)};
}

Ground ground_level(const Intrinsics *lens, double camera_height, double pitch) {
    Vec3 down = {0, cos(radians(pitch)), -sin(radians(pitch))};
    return ground_of(vec3_scale(down, 1 / greater(camera_height, 0.01)), lens, false);
}

Ground ground_shrink(Ground ground, float factor) {
    ground.at_origin += (ground.per_column + ground.per_row) * (factor - 1) / 2;
    ground.per_column *= factor;
    ground.per_row *= factor;
    return ground;
}

static bool first_point_in_cell(const Image *map, const Intrinsics *lens, int column, int row,
                                Vec3 *point) {
    for (int y = (row + 1) * map->height / GRID - 1; y >= row * map->height / GRID; y--) {
        const float *depths = image_row(map, (size_t)y);
        for (int x = column * map->width / GRID; x < (column + 1) * map->width / GRID; x++) {
            if (isfinite(depths[x])) {
                Vec3 ray = {(x - lens->cx) / lens->fx, (y - lens->cy) / lens->fy, 1};
                *point = vec3_scale(ray, depths[x]);
                return true;
            }
        }
    }
    return false;
}

// Solves for the vector whose dot products with three rows are `values`.
static Vec3 solve(const Vec3 *rows, Vec3 values) {
    Transform cofactors = {vec3_cross(rows[1], rows[2]), vec3_cross(rows[2], rows[0]),
                           vec3_cross(rows[0], rows[1]), .origin = {0}};
    return vec3_scale(transform_direction(&cofactors, values), 1 / vec3_dot(rows[0], cofactors.x));
}

// Points on the plane count for it, and points under it against it.
static int support(Vec3 plane, Vec3 down, const Vec3 *points, size_t count) {
    if (!(vec3_dot(vec3_unit(plane), down) > cos(radians(STEEPEST_TILT)))) {
        return 0;
    }
    double margin = THICKNESS * vec3_length(plane);
    int halves = 0;
    for (size_t i = 0; i < count; i++) {
        double under = vec3_dot(plane, points[i]) - 1;
        halves += 2 * (fabs(under) < margin) - (under > 3 * margin);
    }
    return halves / 2;
}

static Vec3 refine_plane(Vec3 plane, const Vec3 *points, size_t count) {
    double margin = THICKNESS * vec3_length(plane);
    Vec3 moments[3] = {0}, sum = {0};
    for (const Vec3 *point = points; point < points + count; point++) {
        if (fabs(vec3_dot(plane, *point) - 1) < margin) {
            moments[0] = vec3_add(moments[0], vec3_scale(*point, point->x));
            moments[1] = vec3_add(moments[1], vec3_scale(*point, point->y));
            moments[2] = vec3_add(moments[2], vec3_scale(*point, point->z));
            sum = vec3_add(sum, *point);
        }
    }
    return solve(moments, sum);
}

Ground ground_fit(const Image *map, const Intrinsics *lens, Ground assumed) {
    Vec3 down = vec3_unit(plane_of(&assumed, lens));
    Vec3 points[GRID * GRID];
    size_t count = 0;
    for (int cell = 0; cell < GRID * GRID; cell++) {
        count += first_point_in_cell(map, lens, cell % GRID, cell / GRID, &points[count]) &&
                 vec3_dot(points[count], down) > 0;
    }
    Vec3 best = {0};
    int most = 0;
    uint32_t seed = 1;
    for (int trial = 0; trial < TRIALS && count >= FEWEST_INLIERS; trial++) {
        Vec3 three[3];
        for (int i = 0; i < 3; i++) {
            seed = seed * 1664525 + 1013904223;
            three[i] = points[(seed >> 8) % count];
        }
        Vec3 plane = solve(three, (Vec3){1, 1, 1});
        int votes = support(plane, down, points, count);
        best = votes > most ? plane : best;
        most = votes > most ? votes : most;
    }
    for (int i = 0; i < REFINEMENTS; i++) {
        best = refine_plane(best, points, count);
    }
    return support(best, down, points, count) >= FEWEST_INLIERS ? ground_of(best, lens, true)
                                                                : assumed;
}
