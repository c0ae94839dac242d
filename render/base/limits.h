// How much work one render may ask for. The operator sets these; past one, the answer is an error.
#pragma once

#include <stddef.h>

typedef struct Limits {
    size_t json_bytes;     // of a scene or batch, or of a glTF file's JSON
    size_t json_depth;     // nesting of arrays and objects
    size_t pixels;         // width × height of a result or a photo
    size_t triangles;      // stored in the scene's meshes and models
    size_t parts;          // meshes placed, after groups, instances and scattering are expanded
    size_t texture_size;   // pixels along either side of a texture
    size_t unpacked_bytes; // of a ZIP's files together, or of any other compressed data
} Limits;

#define LIMITS_DEFAULT                                                                             \
    ((Limits){.json_bytes = 32 << 20,                                                              \
              .json_depth = 64,                                                                    \
              .pixels = 36000000,                                                                  \
              .triangles = 10000000,                                                               \
              .parts = 1000000,                                                                    \
              .texture_size = 8192,                                                                \
              .unpacked_bytes = 1 << 30})
