#include "raster/kernel/lobes.h"

enum {
    SPECULAR_RED_GREEN,
    SPECULAR_BLUE_WEIGHT,
    IOR_TRANSMISSION,
    THICKNESS,
    ATTENUATION_RED_GREEN,
    ATTENUATION_BLUE_DEPTH,
    SHEEN,
    CLEARCOAT,
    CLEARCOAT_NORMAL,
    IRIDESCENCE_IOR,
    FILM_ANISOTROPY,
    ANISOTROPY_DIRECTION
};

// As a half float. What is too small for a normal one becomes zero.
INLINE Ints half_bits(Floats value) {
    Ints bits = ((Ints)clamped(value, 0, 65504) + (1 << 12) - ((127 - 15) << 23)) >> 13;
    return choose_ints(less(value, floats(0x1p-14F)), ints(0), ints_maximum(bits, ints(0)));
}

INLINE Ints halves(Floats low, Floats high) {
    return half_bits(low) | half_bits(high) << 16;
}

// One channel of a slot's texture, times its factor.
static Floats value_of(Surfels *at, TextureSlot slot, int channel, double factor) {
    Floats texel[4];
    look_up(at, slot, 1U << channel, texel);
    return texel[channel] * (float)factor;
}

static Vectors color_of(Surfels *at, TextureSlot slot, Color factor) {
    Floats texel[4];
    look_up(at, slot, RGB, texel);
    return (Vectors){texel[0] * (float)factor.r, texel[1] * (float)factor.g,
                     texel[2] * (float)factor.b};
}

void KERNEL(plain_lobes)(Ints words[LOBE_WORDS]) {
    memset(words, 0, LOBE_WORDS * sizeof *words);
    words[SPECULAR_RED_GREEN] = words[SPECULAR_BLUE_WEIGHT] = halves(floats(1), floats(1));
    words[IOR_TRANSMISSION] = half_bits(floats((float)LOBES_PLAIN.ior));
    words[IRIDESCENCE_IOR] = halves(floats(0), floats(1));
}

static void find_volume(Surfels *at, const Lobes *lobes, Ints words[LOBE_WORDS]) {
    Floats thickness =
        value_of(at, SLOT_THICKNESS, 1, lobes->thickness) * at->uv_block[RECORD_SCALE];
    Color color = lobes->attenuation_color;
    words[THICKNESS] = (Ints)(clamped(thickness, 0, (float)LARGEST_WORLD) *
                              (at->material->source->maps->is_ball ? -1.0F : 1.0F));
    words[ATTENUATION_RED_GREEN] = halves(floats((float)color.r), floats((float)color.g));
    words[ATTENUATION_BLUE_DEPTH] =
        halves(floats((float)color.b), thickness / (float)lobes->attenuation_distance);
}

static Ints sheen_word(Surfels *at, const Lobes *lobes) {
    Vectors color = color_of(at, SLOT_SHEEN_COLOR, lobes->sheen_color);
    Ints roughness = unit_bits(value_of(at, SLOT_SHEEN_ROUGHNESS, 3, lobes->sheen_roughness), 8);
    return unit_bits(square_root(color.x), 8) | unit_bits(square_root(color.y), 8) << 8 |
           unit_bits(square_root(color.z), 8) << 16 | (Ints)((Words)roughness << 24);
}

// Gives the strength.
static Floats find_anisotropy(Surfels *at, const Lobes *lobes, Vectors normal, Ints *direction) {
    Floats texel[4];
    look_up(at, SLOT_ANISOTROPY, RGB, texel);
    Floats x = 2 * texel[0] - 1,
           y = at->material->textures[SLOT_ANISOTROPY] ? 2 * texel[1] - 1 : floats(0);
    float cosine = (float)cos(lobes->anisotropy_rotation),
          sine = (float)sin(lobes->anisotropy_rotation);
    *direction = pack_normal(KERNEL(from_tangent_space)(
        at, SLOT_ANISOTROPY, normal,
        (Vectors){cosine * x - sine * y, sine * x + cosine * y, floats(0)}));
    return texel[2] * (float)lobes->anisotropy;
}

void KERNEL(find_lobes)(Surfels *at, Vectors normal, Ints words[LOBE_WORDS]) {
    const Lobes *lobes = &at->material->source->maps->lobes;
    unsigned used = at->material->source->lobes;
    KERNEL(plain_lobes)(words);
    Vectors tint = color_of(at, SLOT_SPECULAR_COLOR, lobes->specular_color);
    words[SPECULAR_RED_GREEN] = halves(tint.x, tint.y);
    words[SPECULAR_BLUE_WEIGHT] = halves(tint.z, value_of(at, SLOT_SPECULAR, 3, lobes->specular));
    words[IOR_TRANSMISSION] =
        halves(floats((float)lobes->ior), value_of(at, SLOT_TRANSMISSION, 0, lobes->transmission));
    if (used & LOBE_TRANSMISSION) {
        find_volume(at, lobes, words);
    }
    if (used & LOBE_SHEEN) {
        words[SHEEN] = sheen_word(at, lobes);
    }
    if (used & LOBE_CLEARCOAT) {
        words[CLEARCOAT] =
            halves(value_of(at, SLOT_CLEARCOAT, 0, lobes->clearcoat),
                   value_of(at, SLOT_CLEARCOAT_ROUGHNESS, 1, lobes->clearcoat_roughness));
        words[CLEARCOAT_NORMAL] = pack_normal(KERNEL(mapped_normal)(
            at, SLOT_CLEARCOAT_NORMAL, lobes->clearcoat_normal_scale, normal));
    }
    Floats nanometres = floats(0), anisotropy = floats(0);
    if (used & LOBE_IRIDESCENCE) {
        words[IRIDESCENCE_IOR] = halves(value_of(at, SLOT_IRIDESCENCE, 0, lobes->iridescence),
                                        floats((float)lobes->film_ior));
        nanometres =
            (float)lobes->film_thinnest +
            value_of(at, SLOT_FILM_THICKNESS, 1, lobes->film_thickest - lobes->film_thinnest);
    }
    if (used & LOBE_ANISOTROPY) {
        anisotropy = find_anisotropy(at, lobes, normal, &words[ANISOTROPY_DIRECTION]);
    }
    words[FILM_ANISOTROPY] = halves(nanometres / 1000, anisotropy);
}
