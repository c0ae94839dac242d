// A material as the rasteriser needs it for one purpose, with its textures decoded.
#pragma once

#include "frame/draws.h"
#include "world/textures.h"

// A visible triangle's record has blocks of sixteen numbers, as many as its material needs.
typedef enum RecordBlock {
    BLOCK_BASIC,
    BLOCK_UVS, // with the weight that undoes perspective; every later block needs it
    BLOCK_TANGENTS,
    BLOCK_COLORS,
    BLOCK_FURTHER_UVS,
    BLOCK_KINDS
} RecordBlock;

typedef struct RasterMaterial {
    const DrawMaterial *source;          // NULL: nothing in view has this material
    const Texture *textures[SLOT_COUNT]; // those that the purpose reads
    unsigned blocks;                     // a bit for each RecordBlock
    bool translucent;                    // drawn in layers
    bool cut_out;                        // samples with less alpha than `alpha_cutoff` are holes
    float alpha_cutoff;
    float shadow_transmission; // times its texture; from SOLID_ALPHA up it is a hole too
    int tangent_uv_set;
} RasterMaterial;

typedef LIST_OF(TextureRequest) TextureRequests;

// Begins a material, and asks for its textures.
void raster_material_begin(RasterMaterial *material, const DrawMaterial *source, Purpose purpose,
                           TextureRequests *requests, Arena *arena);

// Call it once the textures are loaded.
void raster_material_finish(RasterMaterial *material, Purpose purpose, bool has_vertex_alpha);

// How many texels of the G-buffer a fragment of this material takes.
int raster_material_texels(const RasterMaterial *material);
