// The guided filter (He, Sun and Tang, 2010) with a colour guide. In each window the transmittance
// is fitted as a linear function of the colour; a pixel then applies the mean of the fits over it.
#include "photo/photo.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "image/simd.h"

enum { BAND_ROWS = 256, FIT_TERMS = 4 };

// What is averaged to make a fit: colour, transmittance, and their products.
enum { R, G, B, T, RT, GT, BT, RR, RG, RB, GG, GB, BB, MOMENTS };

typedef struct Refining {
    const Image *guide;
    const Refine *refine;
    float *values; // the first of the channel being filtered
    size_t stride; // between its values
    float *fits;   // for each pixel: the slopes along red, green and blue, then the offset
    bool fitting;  // the first of the two passes
} Refining;

static ALWAYS_INLINE Vec3 color_at(const Image *guide, size_t pixel) {
    Vec3 stored = {image_sample(guide, 4 * pixel), image_sample(guide, 4 * pixel + 1),
                   image_sample(guide, 4 * pixel + 2)};
    return vec3_scale(stored, guide->type == SAMPLE_U8 ? 1.0 / UINT8_MAX : 1.0 / UINT16_MAX);
}

// Adds a row's terms to the sums of their columns, or with a `sign` of -1 takes them out.
static ALWAYS_INLINE void add_row(const Refining *job, size_t terms, size_t y, double sign,
                                  double *sums) {
    size_t width = (size_t)job->guide->width;
    for (size_t pixel = y * width; pixel < (y + 1) * width; pixel++, sums += terms) {
        if (terms == FIT_TERMS) {
            for (size_t i = 0; i < FIT_TERMS; i++) {
                sums[i] += sign * job->fits[FIT_TERMS * pixel + i];
            }
            continue;
        }
        Vec3 c = color_at(job->guide, pixel);
        double t = job->values[pixel * job->stride];
        double moments[MOMENTS] = {c.x,       c.y,       c.z,       t,         c.x * t,
                                   c.y * t,   c.z * t,   c.x * c.x, c.x * c.y, c.x * c.z,
                                   c.y * c.y, c.y * c.z, c.z * c.z};
        for (size_t i = 0; i < MOMENTS; i++) {
            sums[i] += sign * moments[i];
        }
    }
}

// Least squares, by Cramer's rule on the regularised covariance of the colours.
static ALWAYS_INLINE void store_fit(const Refining *job, size_t pixel, const double *m) {
    double epsilon = job->refine->epsilon;
    Vec3 mean = {m[R], m[G], m[B]};
    Vec3 red = vec3_sub((Vec3){m[RR] + epsilon, m[RG], m[RB]}, vec3_scale(mean, m[R]));
    Vec3 green = vec3_sub((Vec3){m[RG], m[GG] + epsilon, m[GB]}, vec3_scale(mean, m[G]));
    Vec3 blue = vec3_sub((Vec3){m[RB], m[GB], m[BB] + epsilon}, vec3_scale(mean, m[B]));
    Vec3 covariance = vec3_sub((Vec3){m[RT], m[GT], m[BT]}, vec3_scale(mean, m[T]));
    Vec3 first = vec3_cross(green, blue);
    Vec3 slope = {vec3_dot(first, covariance), vec3_dot(vec3_cross(blue, red), covariance),
                  vec3_dot(vec3_cross(red, green), covariance)};
    double determinant = vec3_dot(red, first);
    slope = vec3_scale(slope, determinant > 0 ? 1 / determinant : 0);
    float *fit = job->fits + FIT_TERMS * pixel;
    vec3_store(fit, slope);
    fit[3] = (float)(m[T] - vec3_dot(slope, mean));
}

static ALWAYS_INLINE void apply_fit(const Refining *job, size_t pixel, const double *fit) {
    double value = vec3_dot((Vec3){fit[0], fit[1], fit[2]}, color_at(job->guide, pixel)) + fit[3];
    job->values[pixel * job->stride] = (float)clamp(value, 0, 1);
}

// How many of `length` positions lie within `radius` of `at`.
static ALWAYS_INLINE long window_length(long at, long radius, long length) {
    return (at + radius < length ? at + radius + 1 : length) - (at > radius ? at - radius : 0);
}

static ALWAYS_INLINE void finish_row(const Refining *job, size_t terms, long y,
                                     const double *columns) {
    long width = job->guide->width;
    long radius = job->refine->radius;
    long rows = window_length(y, radius, job->guide->height);
    double sums[MOMENTS] = {0};
    for (long x = -radius; x < width; x++) {
        for (size_t i = 0; x + radius < width && i < terms; i++) {
            sums[i] += columns[(x + radius) * terms + i];
        }
        for (size_t i = 0; x > radius && i < terms; i++) {
            sums[i] -= columns[(x - radius - 1) * terms + i];
        }
        if (x >= 0) {
            double share = 1 / (double)(rows * window_length(x, radius, width));
            double means[MOMENTS];
            for (size_t i = 0; i < terms; i++) {
                means[i] = sums[i] * share;
            }
            if (terms == FIT_TERMS) {
                apply_fit(job, (size_t)(y * width + x), means);
            } else {
                store_fit(job, (size_t)(y * width + x), means);
            }
        }
    }
}

// Windows slide, so the time does not grow with their radius. They are cut off at the borders.
static ALWAYS_INLINE void average_band(const Refining *job, size_t terms, long first) {
    long height = job->guide->height;
    long radius = job->refine->radius;
    double *columns = memory_zeroed((size_t)job->guide->width * terms, sizeof *columns);
    for (long y = first - 2 * radius; y < first + BAND_ROWS && y < height; y++) {
        if (y + radius >= 0 && y + radius < height) {
            add_row(job, terms, (size_t)(y + radius), 1, columns);
        }
        if (y >= first) {
            finish_row(job, terms, y, columns);
            if (y >= radius) {
                add_row(job, terms, (size_t)(y - radius), -1, columns);
            }
        }
    }
    free(columns);
}

VECTORISED static void refine_band(void *context, size_t band) {
    const Refining *job = context;
    if (job->fitting) {
        average_band(job, MOMENTS, (long)band * BAND_ROWS);
    } else {
        average_band(job, FIT_TERMS, (long)band * BAND_ROWS);
    }
}

void photo_refine(const Photo *photo, const Refine *refine, Image *transmittance) {
    size_t bands = ((size_t)photo->color.height + BAND_ROWS - 1) / BAND_ROWS;
    Refining job = {.guide = &photo->color,
                    .refine = refine,
                    .stride = (size_t)transmittance->channels,
                    .fits =
                        memory_resize(NULL, image_area(transmittance), FIT_TERMS * sizeof(float))};
    for (int channel = 0; channel < transmittance->channels; channel++) {
        job.values = (float *)transmittance->pixels + channel;
        job.fitting = true;
        parallel_for(bands, refine_band, &job);
        job.fitting = false;
        parallel_for(bands, refine_band, &job);
    }
    free(job.fits);
}
