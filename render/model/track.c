#include "model/track.h"

// The last key at or before `time`, or the first.
static size_t find_key(const Track *track, double time) {
    size_t low = 0;
    size_t high = track->key_count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(track->times[middle] <= time ? &low : &high) = middle;
    }
    return low;
}

static const float *key_value(const Track *track, size_t key) {
    bool cubic = track->interpolation == INTERPOLATION_CUBIC;
    return track->values + (cubic ? 3 * key + 1 : key) * track->width;
}

// The weights of two quaternions for a steady turn along the shorter arc.
static void spherical_weights(const float *from, const float *to, double t, double weights[2]) {
    double cosine = 0;
    for (int i = 0; i < 4; i++) {
        cosine += (double)from[i] * to[i];
    }
    if (fabs(cosine) < 1 - 1e-6) {
        double angle = acos(fabs(cosine));
        weights[0] = sin((1 - t) * angle) / sin(angle);
        weights[1] = sin(t * angle) / sin(angle);
    }
    weights[1] = copysign(weights[1], cosine);
}

void track_sample(const Track *track, double time, double *values) {
    size_t key = find_key(track, time);
    const float *from = key_value(track, key);
    if (key + 1 == track->key_count || time <= track->times[key] ||
        track->interpolation == INTERPOLATION_STEP) {
        for (size_t i = 0; i < track->width; i++) {
            values[i] = from[i];
        }
        return;
    }
    const float *to = key_value(track, key + 1);
    double span = (double)track->times[key + 1] - track->times[key];
    double t = (time - track->times[key]) / span;
    double weights[] = {1 - t, t};
    if (track->interpolation == INTERPOLATION_CUBIC) {
        const float *leaving = from + track->width;
        const float *arriving = to - track->width;
        for (size_t i = 0; i < track->width; i++) {
            values[i] = from[i] + t * t * (3 - 2 * t) * ((double)to[i] - from[i]) +
                        span * t * (1 - t) * ((1 - t) * leaving[i] - t * arriving[i]);
        }
        return;
    }
    if (track->property == PROPERTY_ROTATION) {
        spherical_weights(from, to, t, weights);
    }
    for (size_t i = 0; i < track->width; i++) {
        values[i] = weights[0] * from[i] + weights[1] * to[i];
    }
}
