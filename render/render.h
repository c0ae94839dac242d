// The whole renderer: a checked scene in, an encoded picture out.
//
// A Renderer owns a GL context and its caches. A process has at most one, uses it from one thread,
// and must not fork after creating it.
#pragma once

#include "assets/file.h"
#include "base/arena.h"
#include "base/bytes.h"
#include "base/error.h"
#include "base/limits.h"
#include "gl/backend.h"
#include "passes/stats.h"
#include "scene/scene.h"

typedef struct RendererOptions {
    Backend backend;
    int threads;                  // for rasterising, decoding and encoding
    size_t cache_bytes;           // for all that is kept between renders
    const char *shader_cache_dir; // an existing folder for Mesa's disk cache; NULL: none
    Limits limits;
} RendererOptions;

typedef struct RenderResult {
    Bytes body;   // in the scene's output format
    double scale; // of a data channel in a PNG: what one stored unit stands for; else 0
    Warnings warnings;
    RenderStats stats; // filled in on failure too
} RenderResult;

typedef struct Renderer Renderer;

// Sets Mesa's environment variables, so call it before other threads exist.
Renderer *renderer_create(const RendererOptions *options, Error *error);
void renderer_destroy(Renderer *renderer);

typedef enum Warming { WARMING_GOES_ON, WARMING_DONE, WARMING_FAILED } Warming;

// Draws one of the small scenes, counted from 0, that between them compile the common programs.
Warming renderer_warm(Renderer *renderer, size_t step, RenderStats *stats, Error *error);

// The result lives in `arena`. The same scene and files always give the same bytes.
bool renderer_render(Renderer *renderer, const Scene *scene, const FileSource *files, Arena *arena,
                     RenderResult *result, Error *error);
