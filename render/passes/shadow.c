#include <stdlib.h>

#include "base/memory.h"
#include "passes/passes.h"
#include "raster/depth_map.h"

static bool draw_level(const Drawing *drawing, size_t level, Error *error) {
    const View *view = &drawing->frame->shadows.levels[level];
    DrawSources sources = draw_sources(drawing);
    float *depths = memory_resize(NULL, (size_t)view->width * (size_t)view->height, sizeof *depths);
    bool good = depth_map_draw(&sources, view, drawing->frame->drawing.full_detail, depths, error);
    if (good) {
        gl.TextureSubImage3D(drawing->passes->shadow_maps.texture, 0, 0, 0, (GLint)level,
                             view->width, view->height, 1, GL_DEPTH_COMPONENT, GL_FLOAT, depths);
    }
    free(depths);
    return good;
}

bool shadow_pass(const Drawing *drawing, Error *error) {
    Passes *passes = drawing->passes;
    const Shadows *shadows = &drawing->frame->shadows;
    if (!shadows->count) {
        return true;
    }
    // An odd number of layers is never a power of two, for which llvmpipe would compile again.
    int size = shadows->levels[0].width;
    int layers = MAX(MAX((int)shadows->count | 1, 3), passes->shadow_maps.shape.depth);
    TargetShape shape = {GL_TEXTURE_2D_ARRAY, GL_DEPTH_COMPONENT32F, size, size, layers};
    if (target_ensure(&passes->shadow_maps, shape)) {
        gl.TextureParameteri(passes->shadow_maps.texture, GL_TEXTURE_COMPARE_MODE,
                             GL_COMPARE_REF_TO_TEXTURE);
        gl.TextureParameteri(passes->shadow_maps.texture, GL_TEXTURE_COMPARE_FUNC, GL_GEQUAL);
        memset(passes->shadow_keys, 0, sizeof passes->shadow_keys);
    }
    bool good = true;
    for (size_t level = 0; good && level < shadows->count; level++) {
        if (!hash_equal(passes->shadow_keys[level], shadows->keys[level])) {
            good = draw_level(drawing, level, error);
            passes->shadow_keys[level] = good ? shadows->keys[level] : (Hash){0};
        }
    }
    gl.BindTextureUnit(SHADOW_UNIT, passes->shadow_maps.texture);
    return good;
}
