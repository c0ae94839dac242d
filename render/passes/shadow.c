#include <stdlib.h>

#include "base/memory.h"
#include "passes/passes.h"
#include "raster/depth_map.h"

static bool draw_map(const Drawing *drawing, const View *view, GLuint texture, int layer,
                     Error *error) {
    DrawSources sources = draw_sources(drawing);
    float *depths = memory_resize(NULL, (size_t)view->width * (size_t)view->height, sizeof *depths);
    bool good = depth_map_draw(&sources, view, drawing->frame->drawing.full_detail, depths, error);
    if (good) {
        gl.TextureSubImage3D(texture, 0, 0, 0, layer, view->width, view->height, 1,
                             GL_DEPTH_COMPONENT, GL_FLOAT, depths);
    }
    free(depths);
    return good;
}

static bool draw_maps(const Drawing *drawing, const ShadowMaps *maps, KeptShadows *kept,
                      GLuint unit, Error *error) {
    if (!maps->count) {
        return true;
    }
    // An odd number of layers is never a power of two, for which llvmpipe would compile again.
    int size = maps->items->view.width,
        had = kept->maps.shape.width == size ? kept->maps.shape.depth : 3;
    TargetShape shape = {GL_TEXTURE_2D_ARRAY, GL_DEPTH_COMPONENT32F, size, size,
                         MAX((int)maps->count | 1, had)};
    if (target_ensure(&kept->maps, shape)) {
        gl.TextureParameteri(kept->maps.texture, GL_TEXTURE_COMPARE_MODE,
                             GL_COMPARE_REF_TO_TEXTURE);
        gl.TextureParameteri(kept->maps.texture, GL_TEXTURE_COMPARE_FUNC, GL_GEQUAL);
        memset(kept->keys, 0, sizeof kept->keys);
    }
    bool good = true;
    for (size_t i = 0; good && i < maps->count; i++) {
        const ShadowMap *map = &maps->items[i];
        if (!hash_equal(kept->keys[i], map->key)) {
            good = draw_map(drawing, &map->view, kept->maps.texture, (int)i, error);
            kept->keys[i] = good ? map->key : (Hash){0};
        }
    }
    gl.BindTextureUnit(unit, kept->maps.texture);
    return good;
}

bool shadow_pass(const Drawing *drawing, Error *error) {
    Passes *passes = drawing->passes;
    const Shadows *shadows = &drawing->frame->shadows;
    return draw_maps(drawing, &shadows->of_suns, &passes->sun_shadows, SHADOW_UNIT, error) &&
           draw_maps(drawing, &shadows->of_lamps, &passes->lamp_shadows, LAMP_SHADOW_UNIT, error);
}
