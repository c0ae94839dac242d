// A batch: one scene and the merge patches that vary it, all checked. Immutable once read.
#pragma once

#include "batch/coco.h"
#include "scene/scene.h"

typedef enum BatchFormat { BATCH_ZIP, BATCH_APNG, BATCH_WEBP } BatchFormat;

typedef struct BatchRules {
    Limits limits;
    size_t max_variants;
    // Optional, as for scene_visit_files: sees every file that a variant names.
    bool (*check_file)(void *context, const char *name, Error *error);
    void *context;
} BatchRules;

typedef struct Batch {
    json_t *scene, *variants;
    size_t count;
    bool has_frames; // the variants were made from `frames` or `path`
    bool has_path;
    BatchFormat format;
    double fps;
    const CocoOptions *coco; // NULL: no labels
    Limits limits;
    // Objects are most of a scene, so the variants that leave them alone share one reading of them.
    json_t *scene_without_objects;
    Objects shared_objects;
} Batch;

// The batch lives in `arena`, and keeps references into `json`.
const Batch *batch_read(json_t *json, const BatchRules *rules, Arena *arena, Error *error);

// The scene of one variant, which lives in `arena` and the batch's. Thread-safe.
const Scene *batch_scene(const Batch *batch, size_t index, Arena *arena, Error *error);

// A new reference: the variant's random fog as it is drawn, or NULL if it has none. Thread-safe.
json_t *batch_drawn_fog(const Batch *batch, size_t index);

// Points a variant's error at that variant, unless the field at fault is the scene's alone.
void batch_blame(const Batch *batch, size_t index, Error *error);

// Whether a variant's patch differs from the one before it in fog and output alone.
bool batch_repeats_surfaces(const Batch *batch, size_t index);

// The format of an animation's frames.
static inline Format batch_frame_format(const Batch *batch) {
    return batch->format == BATCH_WEBP ? FORMAT_WEBP : FORMAT_PNG;
}
