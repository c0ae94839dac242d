#include "model/classic.h"

#include "image/texture.h"

// What an image holds, judged from its pixels.
typedef struct Survey {
    bool done;
    bool has_alpha;
    bool alpha_is_sharp, red_is_sharp; // nearly all texels are empty or full
    bool has_normals;
} Survey;

ClassicMaterial classic_material_unset(void) {
    const Color unset = {NAN, NAN, NAN};
    return (ClassicMaterial){unset, unset, unset, NAN, NAN, NAN, NAN, .bump_strength = 1};
}

static bool is_between(uint8_t value) {
    return value > 25 && value < 230;
}

static Survey survey_pixels(const Image *rgba) {
    size_t count = (size_t)rgba->width * (size_t)rgba->height;
    size_t soft_alpha = 0;
    size_t soft_red = 0;
    size_t bluish = 0;
    Survey survey = {.done = true};
    for (size_t i = 0; i < count; i++) {
        const uint8_t *texel = (const uint8_t *)rgba->pixels + 4 * i;
        survey.has_alpha |= texel[3] < UINT8_MAX;
        soft_alpha += is_between(texel[3]);
        soft_red += is_between(texel[0]);
        bluish += texel[2] > texel[0] + 8 && texel[2] > texel[1] + 8;
    }
    survey.alpha_is_sharp = soft_alpha * 8 < count;
    survey.red_is_sharp = soft_red * 8 < count;
    survey.has_normals = bluish * 8 > count; // the space between an atlas's islands may be black
    return survey;
}

// An image that cannot be decoded fails the import.
static Survey survey_image(Import *import, const File *file) {
    Hash key = hash_more(file->identity, "survey", strlen("survey"));
    Survey *survey = cache_get(import->seen, key);
    if (survey) {
        return *survey;
    }
    survey = ARENA_NEW(&import->scratch, Survey, 1);
    cache_put(import->seen, key, survey, 0);
    Arena pixels = {0};
    Image image;
    if (texture_decode(file->bytes, import->limits->texture_size, false, &pixels, &image,
                       import->error)) {
        *survey = survey_pixels(&image);
    } else {
        error_explain(import->error, "%s", file->name);
    }
    arena_free(&pixels);
    return *survey;
}

// An opacity map is often the colour map again, for its alpha. One with sharp edges is a cut-out,
// such as a leaf, which needs no sorting and has a depth.
static void choose_alpha(Import *import, Surface *surface) {
    TextureUse *opacity = &surface->textures[SLOT_OPACITY];
    const File *color = surface->textures[SLOT_COLOR].image;
    surface->alpha_mode = surface->alpha < 1 ? ALPHA_BLEND : ALPHA_OPAQUE;
    if (!opacity->image) {
        return;
    }
    Survey survey = survey_image(import, opacity->image);
    bool sharp = survey.red_is_sharp;
    if (opacity->image == color ||
        (survey.has_alpha && color && survey_image(import, color).has_alpha)) {
        opacity->image = NULL;
        sharp = survey.alpha_is_sharp;
    }
    surface->alpha_mode = sharp && surface->alpha >= 1 ? ALPHA_MASK : ALPHA_BLEND;
}

static void choose_normals(Import *import, const ClassicMaterial *material, Surface *surface) {
    const File *bump = material->bump.image;
    if (!bump || surface->textures[SLOT_NORMAL].image) {
        return;
    }
    if (survey_image(import, bump).has_normals) {
        surface->textures[SLOT_NORMAL] = material->bump;
        surface->normal_scale = material->bump_strength;
    } else {
        import_warn(import, "the bump map %s was ignored: it holds heights, not normals",
                    bump->name);
    }
}

static double choose_roughness(const ClassicMaterial *material, double fallback) {
    if (material->textures[SLOT_METALLIC_ROUGHNESS].image) {
        return 1;
    }
    if (!isnan(material->roughness)) {
        return clamp(material->roughness, 0, 1);
    }
    Color specular = material->specular;
    if (specular.r + specular.g + specular.b <= 0) {
        return 1;
    }
    // The GGX lobe as wide as a Blinn-Phong one has α² = 2 / (n + 2), and α is roughness².
    return material->shininess >= 0 ? pow(2 / (material->shininess + 2), 0.25) : fallback;
}

// Exporters write any factor beside a map, even black, and mean the map alone.
static Color choose_color(Color srgb, bool replaced, Color fallback) {
    if (replaced || !isfinite(srgb.r + srgb.g + srgb.b)) {
        return replaced ? (Color){1, 1, 1} : fallback;
    }
    return (Color){srgb_to_linear(greater(srgb.r, 0)), srgb_to_linear(greater(srgb.g, 0)),
                   srgb_to_linear(greater(srgb.b, 0))};
}

Surface *classic_surface(Import *import, const ClassicMaterial *material, bool has_vertex_colors) {
    const TextureUse *maps = material->textures;
    // These formats do not say which side is out, and scans and CAD parts are often open.
    Surface surface = {
        .double_sided = true, .alpha_cutoff = 0.5, .normal_scale = 1, .occlusion_strength = 1};
    const double grey = srgb_to_linear(CLASSIC_GREY);
    memcpy(surface.textures, maps, sizeof surface.textures);
    surface.color = choose_color(material->diffuse, has_vertex_colors || maps[SLOT_COLOR].image,
                                 (Color){grey, grey, grey});
    surface.emissive = choose_color(material->emissive, maps[SLOT_EMISSIVE].image, (Color){0});
    surface.roughness = choose_roughness(material, 0.8);
    surface.metallic = maps[SLOT_METALLIC].image ? 1 : clamp(fmax(material->metallic, 0), 0, 1);
    surface.alpha = clamp(fmin(material->opacity, 1), 0, 1);
    choose_alpha(import, &surface);
    choose_normals(import, material, &surface);
    return arena_copy(import->arena, &surface, sizeof surface);
}

TextureUse classic_texture(const File *image, const double scale[2], const double offset[2]) {
    TextureUse use = {.image = image};
    vec3_store(use.transform, (Vec3){scale[0], 0, offset[0]});
    vec3_store(use.transform + 3, (Vec3){0, scale[1], 1 - scale[1] - offset[1]});
    return use;
}

void classic_linearize_colors(float *colors, size_t count) {
    double unit = 1;
    for (size_t i = 0; i < 4 * count; i++) {
        unit = i % 4 < 3 && colors[i] > 2 ? UINT8_MAX : unit;
    }
    for (size_t i = 0; i < 4 * count; i++) {
        if (i % 4 < 3) {
            colors[i] = (float)srgb_to_linear(clamp(colors[i] / unit, 0, 1));
        }
    }
}

Vec3 classic_local_origin(Vec3 first_vertex) {
    double distance = vec3_length(first_vertex);
    return distance > 1e4 && isfinite(distance) ? first_vertex : (Vec3){0};
}
