#include "model/surface.h"

unsigned lobes_in_use(const Lobes *lobes, const TextureUse textures[SLOT_COUNT]) {
    Color tint = lobes->specular_color;
    Color sheen = lobes->sheen_color;
    bool is_usual = lobes->ior == LOBES_PLAIN.ior && lobes->specular == 1 && tint.r == 1 &&
                    tint.g == 1 && tint.b == 1 && !textures[SLOT_SPECULAR].image &&
                    !textures[SLOT_SPECULAR_COLOR].image;
    return (is_usual ? 0 : LOBE_SPECULAR) | (sheen.r + sheen.g + sheen.b > 0 ? LOBE_SHEEN : 0) |
           (lobes->clearcoat > 0 ? LOBE_CLEARCOAT : 0) |
           (lobes->iridescence > 0 ? LOBE_IRIDESCENCE : 0) |
           (lobes->anisotropy > 0 ? LOBE_ANISOTROPY : 0) |
           (lobes->transmission > 0 ? LOBE_TRANSMISSION : 0);
}
