#include "photo/projection.h"

static const double NEAREST = 0.1; // metres; sensors write a missing return as their own position

// The rows are fx·right + cx·forward, fy·down + cy·forward and forward, for the camera's unit axes.
Intrinsics projection_intrinsics(const Transform *projection) {
    Vec3 first = {projection->x.x, projection->y.x, projection->z.x};
    Vec3 second = {projection->x.y, projection->y.y, projection->z.y};
    Vec3 forward = {projection->x.z, projection->y.z, projection->z.z};
    double scale = 1 / vec3_dot(forward, forward);
    return (Intrinsics){scale * vec3_length(vec3_cross(first, forward)),
                        scale * vec3_length(vec3_cross(second, forward)),
                        scale * vec3_dot(first, forward), scale * vec3_dot(second, forward)};
}

bool projection_draw(const Transform *projection, const Cloud *cloud, const Image *map,
                     Error *error) {
    float *depths = memset(map->pixels, 0xFF, image_area(map) * sizeof(float)); // all NAN
    size_t ahead = 0, seen = 0;
    for (size_t i = 0; i < cloud->count; i++) {
        Vec3 point = cloud_point(cloud, i);
        Vec3 at = transform_point(projection, point);
        if (!(at.z > NEAREST) || vec3_dot(point, point) == 0) {
            continue;
        }
        ahead++;
        double x = at.x / at.z + 0.5, y = at.y / at.z + 0.5;
        if (x >= 0 && x < map->width && y >= 0 && y < map->height) {
            float *depth = &depths[(size_t)y * (size_t)map->width + (size_t)x];
            *depth = *depth < at.z ? *depth : (float)at.z;
            seen++;
        }
    }
    return seen ||
           FAIL(error, ERROR_INVALID,
                "none of the %zu points lands in the %d×%d photo, and %zu are before the camera. "
                "The projection must lead all the way from the cloud to this camera's pixels, as "
                "KITTI's P2 · R0_rect · Tr_velo_to_cam does",
                cloud->count, map->width, map->height, ahead);
}
