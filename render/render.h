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
#include "scene/scene.h"

// BACKEND_AUTO is OSMesa where it exists, else EGL.
typedef enum Backend { BACKEND_AUTO, BACKEND_OSMESA, BACKEND_EGL } Backend;

typedef struct RendererOptions {
    Backend backend;
    int threads;                  // for rasterising, decoding and encoding
    size_t cache_bytes;           // for models, meshes and textures together
    const char *shader_cache_dir; // an existing folder for Mesa's disk cache; NULL: none
    Limits limits;
} RendererOptions;

typedef enum Stage {
    STAGE_LOAD,
    STAGE_PLAN,
    STAGE_DRAW,
    STAGE_FOG,
    STAGE_ENCODE,
    STAGE_COUNT
} Stage;

// Plain numbers, so that they can cross to the daemon as they are.
typedef struct RenderStats {
    double stage_seconds[STAGE_COUNT];
    uint64_t program_compiles, program_cache_hits; // during this call
    bool surfaces_reused;                          // colour and depth came from the render before
} RenderStats;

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

// Draws the common program variants, so that first requests compile nothing.
bool renderer_warm(Renderer *renderer, RenderStats *stats, Error *error);

// The result lives in `arena`. The same scene and files always give the same bytes.
bool renderer_render(Renderer *renderer, const Scene *scene, const FileSource *files, Arena *arena,
                     RenderResult *result, Error *error);
