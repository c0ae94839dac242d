#include "model/gltf/lobes.h"

#include "model/gltf/texture.h"

typedef struct Reading {
    Gltf *gltf;
    const json_t *material;
    TextureUse *textures;
    Lobes lobes;
} Reading;

static double fraction(Gltf *gltf, const json_t *holder, const char *key, double fallback) {
    return clamp(gltf_number(gltf, holder, key, fallback), 0, 1);
}

static void read_specular(Reading *reading) {
    Gltf *gltf = reading->gltf;
    Lobes *lobes = &reading->lobes;
    const json_t *json = gltf_extension(reading->material, "KHR_materials_specular");
    double ior = gltf_number(gltf, gltf_extension(reading->material, "KHR_materials_ior"), "ior",
                             lobes->ior);
    // Zero stands for an infinite index, as converters from specular-glossiness write it.
    lobes->ior = ior == 0 ? GREATEST_IOR : clamp(ior, 1, GREATEST_IOR);
    lobes->specular = fraction(gltf, json, "specularFactor", 1);
    lobes->specular_color = gltf_color(gltf, json, "specularColorFactor", 1);
    reading->textures[SLOT_SPECULAR] = gltf_texture(gltf, json, "specularTexture");
    reading->textures[SLOT_SPECULAR_COLOR] = gltf_texture(gltf, json, "specularColorTexture");
}

static void read_sheen(Reading *reading) {
    Gltf *gltf = reading->gltf;
    const json_t *json = gltf_extension(reading->material, "KHR_materials_sheen");
    Color color = reading->lobes.sheen_color = gltf_color(gltf, json, "sheenColorFactor", 0);
    if (color.r + color.g + color.b > 0) {
        reading->lobes.sheen_roughness = fraction(gltf, json, "sheenRoughnessFactor", 0);
        reading->textures[SLOT_SHEEN_COLOR] = gltf_texture(gltf, json, "sheenColorTexture");
        reading->textures[SLOT_SHEEN_ROUGHNESS] = gltf_texture(gltf, json, "sheenRoughnessTexture");
    }
}

static void read_clearcoat(Reading *reading) {
    Gltf *gltf = reading->gltf;
    Lobes *lobes = &reading->lobes;
    const json_t *json = gltf_extension(reading->material, "KHR_materials_clearcoat");
    lobes->clearcoat = fraction(gltf, json, "clearcoatFactor", 0);
    if (lobes->clearcoat > 0) {
        lobes->clearcoat_roughness = fraction(gltf, json, "clearcoatRoughnessFactor", 0);
        lobes->clearcoat_normal_scale =
            gltf_number(gltf, json_object_get(json, "clearcoatNormalTexture"), "scale", 1);
        reading->textures[SLOT_CLEARCOAT] = gltf_texture(gltf, json, "clearcoatTexture");
        reading->textures[SLOT_CLEARCOAT_ROUGHNESS] =
            gltf_texture(gltf, json, "clearcoatRoughnessTexture");
        reading->textures[SLOT_CLEARCOAT_NORMAL] =
            gltf_texture(gltf, json, "clearcoatNormalTexture");
    }
}

static void read_iridescence(Reading *reading) {
    Gltf *gltf = reading->gltf;
    Lobes *lobes = &reading->lobes;
    const json_t *json = gltf_extension(reading->material, "KHR_materials_iridescence");
    lobes->iridescence = fraction(gltf, json, "iridescenceFactor", 0);
    if (lobes->iridescence > 0) {
        lobes->film_ior = clamp(gltf_number(gltf, json, "iridescenceIor", 1.3), 1, GREATEST_IOR);
        lobes->film_thinnest = gltf_number(gltf, json, "iridescenceThicknessMinimum", 100);
        lobes->film_thickest = gltf_number(gltf, json, "iridescenceThicknessMaximum", 400);
        reading->textures[SLOT_IRIDESCENCE] = gltf_texture(gltf, json, "iridescenceTexture");
        reading->textures[SLOT_FILM_THICKNESS] =
            gltf_texture(gltf, json, "iridescenceThicknessTexture");
    }
}

static void read_anisotropy(Reading *reading) {
    Gltf *gltf = reading->gltf;
    const json_t *json = gltf_extension(reading->material, "KHR_materials_anisotropy");
    reading->lobes.anisotropy = fraction(gltf, json, "anisotropyStrength", 0);
    if (reading->lobes.anisotropy > 0) {
        reading->lobes.anisotropy_rotation = gltf_number(gltf, json, "anisotropyRotation", 0);
        reading->textures[SLOT_ANISOTROPY] = gltf_texture(gltf, json, "anisotropyTexture");
    }
}

static void read_transmission(Reading *reading) {
    Gltf *gltf = reading->gltf;
    Lobes *lobes = &reading->lobes;
    const json_t *json = gltf_extension(reading->material, "KHR_materials_transmission");
    const json_t *volume = gltf_extension(reading->material, "KHR_materials_volume");
    lobes->transmission = fraction(gltf, json, "transmissionFactor", 0);
    if (lobes->transmission > 0) {
        double distance = gltf_number(gltf, volume, "attenuationDistance", INFINITY);
        lobes->thickness = greater(gltf_number(gltf, volume, "thicknessFactor", 0), 0);
        lobes->attenuation_color = gltf_color(gltf, volume, "attenuationColor", 1);
        lobes->attenuation_distance = distance > 0 ? distance : INFINITY;
        reading->textures[SLOT_TRANSMISSION] = gltf_texture(gltf, json, "transmissionTexture");
        reading->textures[SLOT_THICKNESS] = gltf_texture(gltf, volume, "thicknessTexture");
    }
}

void gltf_read_lobes(Gltf *gltf, const json_t *material, Surface *surface) {
    Reading reading = {gltf, material, surface->textures, LOBES_PLAIN};
    read_specular(&reading);
    read_sheen(&reading);
    read_clearcoat(&reading);
    read_iridescence(&reading);
    read_anisotropy(&reading);
    read_transmission(&reading);
    if (lobes_in_use(&reading.lobes, surface->textures)) {
        surface->lobes = arena_copy(gltf->import->arena, &reading.lobes, sizeof reading.lobes);
    }
}
