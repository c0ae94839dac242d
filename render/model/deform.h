// Morph targets and skinning.
#pragma once

#include "model/rig.h"

typedef struct Deformation {
    const double *weights; // of morph targets
    size_t weight_count;
    const Transform *joints; // from the bind pose to the model's space
    size_t joint_count;
} Deformation;

bool deformation_skins(const Deformation *deformation, const Primitive *primitive);
bool deformation_changes(const Deformation *deformation, const Primitive *primitive);

// The primitive's mesh, morphed and then skinned. It shares the arrays that did not change.
const Mesh *deformation_apply(const Deformation *deformation, const Primitive *primitive,
                              Arena *arena, Error *error);
