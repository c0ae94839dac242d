#include <stdlib.h>

#include "base/memory.h"
#include "passes/passes.h"
#include "raster/depth_map.h"

static bool draw_map(const Drawing *drawing, const View *view, const KeptShadows *kept, int layer,
                     Error *error) {
    DrawSources sources = draw_sources(drawing);
    float *depths = memory_resize(NULL, (size_t)view->width * (size_t)view->height, sizeof *depths);
    DrawOptions options = {DRAW_SHADOW, 1, drawing->frame->drawing.full_detail, INFINITY};
    bool good = depth_map_draw(&sources, view, &options, depths, error);
    if (good) {
        gl.TextureSubImage3D(kept->maps.texture, 0, 0, 0, layer, view->width, view->height, 1,
                             GL_DEPTH_COMPONENT, GL_FLOAT, depths);
    }
    if (good && kept->air_maps.texture) {
        depth_map_dilate(depths, (size_t)view->width);
        gl.TextureSubImage3D(kept->air_maps.texture, 0, 0, 0, layer, view->width, view->height, 1,
                             GL_RED, GL_FLOAT, depths);
    }
    free(depths);
    return good;
}

// Who reads the maps.
typedef struct Readers {
    GLuint unit, air_image;
    bool in_air;
} Readers;

static bool draw_maps(const Drawing *drawing, const ShadowMaps *maps, KeptShadows *kept,
                      Readers readers, Error *error) {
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
    shape.format = GL_R32F;
    if (!readers.in_air) {
        target_release(&kept->air_maps);
    } else if (target_ensure(&kept->air_maps, shape)) {
        memset(kept->keys, 0, sizeof kept->keys);
    }
    bool good = true;
    for (size_t i = 0; good && i < maps->count; i++) {
        const ShadowMap *map = &maps->items[i];
        if (!hash_equal(kept->keys[i], map->key)) {
            good = draw_map(drawing, &map->view, kept, (int)i, error);
            kept->keys[i] = good ? map->key : (Hash){0};
        }
    }
    gl.BindTextureUnit(readers.unit, kept->maps.texture);
    gl.BindImageTexture(readers.air_image, kept->air_maps.texture, 0, GL_TRUE, 0, GL_READ_ONLY,
                        GL_R32F);
    return good;
}

bool shadow_pass(const Drawing *drawing, Error *error) {
    Passes *passes = drawing->passes;
    const Shadows *shadows = &drawing->frame->shadows;
    const FogPlan *fog = drawing->frame->fog;
    Readers of_suns = {SHADOW_UNIT, SUN_AIR_IMAGE, fog->bits & (LAYER_SHAFTS | LAYER_SCATTERS)};
    Readers of_lamps = {LAMP_SHADOW_UNIT, LAMP_AIR_IMAGE, fog->lighting.by_lamps};
    return draw_maps(drawing, &shadows->of_suns, &passes->sun_shadows, of_suns, error) &&
           draw_maps(drawing, &shadows->of_lamps, &passes->lamp_shadows, of_lamps, error);
}
