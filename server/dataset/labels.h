// Carries KITTI's and COCO's boxes through the fog, with each object's transmittance.
#pragma once

#include "dataset/pair.h"

// Lives in the arena that it was opened with, and is only read afterwards, by any thread.
typedef struct Labels {
    const Listing *listing;
    const char *folder;        // of KITTI files named like the photos; NULL: the data set's own
    const json_t *coco;        // the whole file; NULL for KITTI's format
    const json_t *images;      // COCO's, by file name
    const json_t *annotations; // a list for each image's id, written as JSON
    double threshold;          // objects with less transmittance are dropped
} Labels;

bool labels_are_coco(const char *source);

// `source` is "kitti", a folder or a COCO file. Fails if it has labels for none of the pairs.
bool labels_open(const char *source, double threshold, const Listing *listing, const Pairs *pairs,
                 Arena *arena, Labels *labels, Error *error);

// Sets `*objects` to the photo's, each with a `box` in pixels, or to NULL if it has no labels. They
// live as long as `arena`.
bool labels_read(const Labels *labels, const Pair *pair, Arena *arena, json_t **objects,
                 Error *error);

// Gives each object its transmittance, from an NPY file of that channel, and says if it is `kept`.
void labels_measure(const Labels *labels, json_t *objects, Bytes transmittance);

// The lines of the objects that are kept.
Bytes labels_as_kitti(const json_t *objects, Arena *arena);

// A new COCO document with no images yet, and the step that adds a photo's measured objects to it.
json_t *labels_begin_coco(const Labels *labels);
void labels_add_to_coco(const Labels *labels, const Pair *pair, const json_t *objects,
                        const char *file_name, json_t *document);
