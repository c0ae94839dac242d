// A scene's density grids, in GL's memory.
#pragma once

#include "assets/file.h"
#include "frame/fog_layer.h"
#include "gl/target.h"

enum { MOST_GRIDS = VOLUME_SLOTS };

// The latest scene's grids, one above the other in one texture. It starts zeroed.
typedef struct FogGrids {
    Hash key;
    GridPlace places[MOST_GRIDS];
    Target cells, gaps;
} FogGrids;

// Decodes and uploads the grids that the layers name, unless they are those of the scene before,
// and binds them. Gives a place for each layer, in `arena`. On failure the error points at the
// layer.
const GridPlace *fog_grids_load(FogGrids *grids, const Fog *fog, const FileSource *files,
                                Arena *arena, Error *error);
