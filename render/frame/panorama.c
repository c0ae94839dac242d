#include "frame/panorama.h"

#include <stb_image_resize.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "frame/uniforms.h"

// The blurred slices are worked out at this size.
enum { WIDTH = 96, HEIGHT = 48 };

static void resize(const Image *from, const Image *to) {
    int done = stbir_resize(from->pixels, from->width, from->height, 0, to->pixels, to->width,
                            to->height, 0, STBIR_TYPE_FLOAT, 3, STBIR_ALPHA_CHANNEL_NONE, 0,
                            STBIR_EDGE_WRAP, STBIR_EDGE_CLAMP, STBIR_FILTER_TRIANGLE,
                            STBIR_FILTER_TRIANGLE, STBIR_COLORSPACE_LINEAR, NULL);
    memory_require(done ? to->pixels : NULL);
}

typedef struct Blur {
    Image source, result;
    double roughness;
} Blur;

static Vec3 direction_of(size_t column, size_t row) {
    double around = 2 * M_PI * (double)column / WIDTH, down = M_PI * ((double)row + 0.5) / HEIGHT;
    return (Vec3){sin(down) * cos(around), cos(down), sin(down) * sin(around)};
}

// The GGX lobe seen head-on, weighted by the cosine.
static double lobe(double roughness, double cosine) {
    double a2 = pow(roughness, 4), spread = (1 + cosine) / 2 * (a2 - 1) + 1;
    return greater(cosine, 0) / (spread * spread);
}

// The weights are the same for every pixel of a row, only shifted.
static void blur_row(void *context, size_t row) {
    const Blur *blur = context;
    float sums[WIDTH * 3] = {0};
    double total = 0;
    Vec3 normal = direction_of(0, row);
    for (size_t y = 0; y < HEIGHT; y++) {
        const float *source = image_row(&blur->source, y);
        for (size_t shift = 0; shift < WIDTH; shift++) {
            Vec3 light = direction_of(shift, y);
            float weight =
                (float)(lobe(blur->roughness, vec3_dot(normal, light)) * hypot(light.x, light.z));
            total += weight;
            for (size_t i = 0; weight > 0 && i < COUNT_OF(sums); i++) {
                sums[i] += weight * source[(i + 3 * shift) % COUNT_OF(sums)];
            }
        }
    }
    float *result = image_row(&blur->result, row);
    for (size_t i = 0; i < COUNT_OF(sums); i++) {
        result[i] = (float)(sums[i] / total);
    }
}

Image panorama_blur(const Image *panorama, Arena *arena) {
    Image slices = image_create(ENVIRONMENT_WIDTH, ENVIRONMENT_HEIGHT * ENVIRONMENT_SLICES, 3,
                                SAMPLE_F32, arena);
    Image slice = slices;
    slice.height = ENVIRONMENT_HEIGHT;
    resize(panorama, &slice);
    Blur blur = {.source = image_create(WIDTH, HEIGHT, 3, SAMPLE_F32, arena),
                 .result = image_create(WIDTH, HEIGHT, 3, SAMPLE_F32, arena)};
    resize(&slice, &blur.source);
    for (size_t index = 1; index < ENVIRONMENT_SLICES; index++) {
        blur.roughness = (double)index / (ENVIRONMENT_SLICES - 1);
        parallel_for(HEIGHT, blur_row, &blur);
        slice.pixels = image_row(&slices, index * ENVIRONMENT_HEIGHT);
        resize(&blur.result, &slice);
    }
    return slices;
}

Color panorama_horizon(const Image *panorama) {
    const float *row = image_row(panorama, (size_t)panorama->height * 15 / 32);
    Color sum = {0};
    for (int x = 0; x < panorama->width; x++, row += 3) {
        sum = color_add(sum, (Color){row[0], row[1], row[2]});
    }
    return color_scale(sum, 1.0 / panorama->width);
}
