// The backdrop's distance comes from the skyline: along a street, houses and trees are of about one
// height, so the higher they rise in the picture, the nearer they are.
#include "photo/level_ground.h"

#include <sys/param.h>

#define BACKDROP_HEIGHT 10.0F // metres above the camera
#define NEAREST 15.0F
#define FARTHEST 200.0F

enum { SMOOTHING_SHARE = 20, SMOOTHING_ROUNDS = 3 }; // the filter reaches 1/20 of the width

void level_ground_depth(const Image *map, const uint8_t *sky, const Ground *ground) {
    Arena arena = {0};
    size_t width = (size_t)map->width;
    float *backdrop = ARENA_NEW(&arena, float, width); // inverse depths
    for (size_t y = 0; y < (size_t)map->height; y++) {
        for (size_t x = 0; x < width; x++) {
            bool raised = ground_inverse_depth(ground, (float)x, (float)y) < 0;
            backdrop[x] += raised && !sky[y * width + x] ? 1.0F : 0.0F;
        }
    }
    float row_height = fabsf(ground->per_row) * ground->camera_height; // metres, one metre away
    for (size_t x = 0; x < width; x++) {
        backdrop[x] =
            MIN(MAX(backdrop[x] * row_height / BACKDROP_HEIGHT, 1 / FARTHEST), 1 / NEAREST);
    }
    float pull = 1 - 1 / (1 + (float)width / SMOOTHING_SHARE / SMOOTHING_ROUNDS);
    for (int round = 0; round < SMOOTHING_ROUNDS; round++) {
        for (size_t x = 1; x < width; x++) {
            backdrop[x] += pull * (backdrop[x - 1] - backdrop[x]);
        }
        for (size_t x = width - 1; x > 0; x--) {
            backdrop[x - 1] += pull * (backdrop[x] - backdrop[x - 1]);
        }
    }
    for (size_t y = 0; y < (size_t)map->height; y++) {
        float *depths = image_row(map, y);
        for (size_t x = 0; x < width; x++) {
            depths[x] = 1 / MAX(ground_inverse_depth(ground, (float)x, (float)y), backdrop[x]);
        }
    }
    arena_free(&arena);
}
