#include "model/gltf/animation.h"

#include "model/gltf/accessor.h"

// A copy that outlives the import, made once for all the samplers that share the accessor.
static const float *keep_floats(Gltf *gltf, const json_t *accessor, size_t width) {
    const float *values = gltf_floats(gltf, accessor, (ElementShape){.width = width});
    if (!values) {
        return NULL;
    }
    const float **kept = GLTF_MEMO(gltf, accessor, GLTF_NONE, const float *);
    size_t size = gltf_count(gltf, accessor) * width * sizeof(float);
    if (!*kept && import_unpack(gltf->import, size, 1)) {
        *kept = arena_copy(gltf->import->arena, values, size);
    }
    return *kept;
}

static bool read_times(Gltf *gltf, const json_t *accessor, Track *track) {
    track->times = keep_floats(gltf, accessor, 1);
    bool *checked = GLTF_MEMO(gltf, accessor, 0, bool);
    for (size_t k = 0; track->times && !*checked && k < track->key_count; k++) {
        if (!isfinite(track->times[k]) || (k && track->times[k] < track->times[k - 1])) {
            return GLTF_FAIL(gltf, accessor, "the times of its keys must be finite and rising");
        }
    }
    *checked = track->times != NULL;
    return *checked;
}

static bool read_sampler(Gltf *gltf, const json_t *sampler, Track *track) {
    static const char *const interpolations[] = {"LINEAR", "STEP", "CUBICSPLINE", NULL};
    static const size_t widths[] = {[PROPERTY_TRANSLATION] = 3,
                                    [PROPERTY_ROTATION] = 4,
                                    [PROPERTY_SCALE] = 3,
                                    [PROPERTY_WEIGHTS] = 1};
    const json_t *input = gltf_require(gltf, sampler, "input", "accessors");
    const json_t *output = gltf_require(gltf, sampler, "output", "accessors");
    track->interpolation =
        gltf_keyword(gltf, sampler, "interpolation", interpolations, INTERPOLATION_LINEAR);
    track->key_count = gltf_count(gltf, input);
    size_t needed = track->key_count * (track->interpolation == INTERPOLATION_CUBIC ? 3 : 1);
    size_t given = gltf_count(gltf, output);
    bool weights = track->property == PROPERTY_WEIGHTS;
    if (!needed || (weights ? given % needed != 0 : given != needed)) {
        return GLTF_FAIL(gltf, sampler, "it has %zu values for %zu keys", given, track->key_count);
    }
    track->width = weights ? given / needed : widths[track->property];
    track->values = keep_floats(gltf, output, widths[track->property]);
    return track->values && read_times(gltf, input, track);
}

static void read_channel(Gltf *gltf, const json_t *channel, const json_t *samplers, Clip *clip) {
    static const char *const paths[] = {"translation", "rotation", "scale", "weights", NULL};
    const json_t *target = json_object_get(channel, "target");
    // A channel without a node belongs to an extension, which is reported as ignored.
    if (!gltf_follow(gltf, target, "node", "nodes")) {
        return;
    }
    Track track = {.node = gltf_size(gltf, target, "node", 0),
                   .property = gltf_keyword(gltf, target, "path", paths, GLTF_REQUIRED)};
    size_t sampler =
        gltf_index(gltf, channel, json_object_get(channel, "sampler"), samplers, "samplers");
    if (read_sampler(gltf, json_array_get(samplers, sampler), &track)) {
        *LIST_PUSH(gltf->import->arena, &clip->tracks) = track;
        clip->duration = greater(clip->duration, track.times[track.key_count - 1]);
    }
}

void gltf_read_animations(Gltf *gltf) {
    enum { MOST_FAULTS = 16 }; // placing a fault searches the whole file
    Import *import = gltf->import;
    const json_t *animations = gltf_array(gltf, gltf->root, "animations");
    for (size_t a = 0, faults = 0; a < json_array_size(animations) && gltf_ok(gltf); a++) {
        const json_t *animation = json_array_get(animations, a);
        const json_t *channels = gltf_array(gltf, animation, "channels");
        const json_t *samplers = gltf_array(gltf, animation, "samplers");
        Clip *clip = LIST_PUSH(import->arena, &import->rig->clips);
        *clip = (Clip){.name = import_name(import, gltf_string(gltf, animation, "name", NULL))};
        for (size_t c = 0; c < json_array_size(channels) && gltf_ok(gltf); c++) {
            read_channel(gltf, json_array_get(channels, c), samplers, clip);
        }
        if (!gltf_ok(gltf) && ++faults <= MOST_FAULTS) {
            clip->fault = import_name(import, import->error->detail);
            import_warn(import, "animation %zu of the model is damaged: %s", a, clip->fault);
            *import->error = (Error){0};
        }
    }
}
