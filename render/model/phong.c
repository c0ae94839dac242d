#include "model/phong.h"

#include "base/memory.h"
#include "image/texture.h"

enum { HOLE_MAP_SIDE = 256, HOLE_PROBES = 4096, SIGNED_BYTES = 1024 };

// What an image holds, judged from its pixels.
typedef struct Survey {
    bool has_alpha;
    bool alpha_is_sharp, red_is_sharp; // nearly all texels are empty or full
    bool has_normals;
    const bool *holes; // a coarse map of where alpha is empty, if `has_alpha`
} Survey;

PhongMaterial phong_material_unset(void) {
    const Color unset = {NAN, NAN, NAN};
    return (PhongMaterial){unset, unset, unset, NAN, NAN, NAN, NAN, .bump_strength = 1};
}

bool phong_is_from_blender(Bytes file) {
    static const char *const marks[] = {"# Blender", "Blender (stable FBX IO)",
                                        "<authoring_tool>Blender"};
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        if (memmem(file.data, file.size < SIGNED_BYTES ? file.size : SIGNED_BYTES, marks[i],
                   strlen(marks[i]))) {
            return true;
        }
    }
    return false;
}

static bool is_between(uint8_t value) {
    return value > 25 && value < 230;
}

static Survey survey_pixels(const Image *rgba) {
    size_t count = (size_t)rgba->width * (size_t)rgba->height;
    size_t soft_alpha = 0;
    size_t soft_red = 0;
    size_t bluish = 0;
    Survey survey = {0};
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

static const bool *map_holes(const Image *rgba, Arena *arena) {
    bool *holes = ARENA_NEW(arena, bool, (size_t)HOLE_MAP_SIDE *HOLE_MAP_SIDE);
    for (size_t y = 0; y < HOLE_MAP_SIDE; y++) {
        const uint8_t *row =
            image_row(rgba, (2 * y + 1) * (size_t)rgba->height / 2 / HOLE_MAP_SIDE);
        for (size_t x = 0; x < HOLE_MAP_SIDE; x++) {
            size_t column = (2 * x + 1) * (size_t)rgba->width / 2 / HOLE_MAP_SIDE;
            holes[y * HOLE_MAP_SIDE + x] = row[4 * column + 3] < 128;
        }
    }
    return holes;
}

// An image that cannot be decoded fails the import.
static Survey survey_image(Import *import, const File *file) {
    Hash key = hash_more(file->key, "survey", strlen("survey"));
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
        survey->holes = survey->has_alpha ? map_holes(&image, &import->scratch) : NULL;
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

// The share of a triangle mesh's texture coordinates that falls on holes, from probes spread over
// its triangles by the R2 sequence.
static double share_on_holes(const Mesh *mesh, const TextureUse *use, const bool *holes) {
    size_t hits = 0;
    for (size_t probe = 0; probe < HOLE_PROBES; probe++) {
        const uint32_t *corners =
            mesh->indices + 3 * (probe * mesh_element_count(mesh) / HOLE_PROBES);
        double a = fmod(0.7548776662 * (double)probe, 1);
        double b = fmod(0.5698402910 * (double)probe, 1);
        const double weights[] = {fabs(1 - a - b), a + b > 1 ? 1 - a : a, a + b > 1 ? 1 - b : b};
        size_t cell[2];
        for (size_t axis = 0; axis < 2; axis++) {
            const float *row = use->transform + 3 * axis;
            double place = row[2];
            for (size_t c = 0; c < 3; c++) {
                const float *uv = mesh->uvs[use->uv_set] + 2 * (size_t)corners[c];
                place += weights[c] * (row[0] * uv[0] + row[1] * uv[1]);
            }
            cell[axis] =
                (size_t)fmin(fmax((place - floor(place)) * HOLE_MAP_SIDE, 0), HOLE_MAP_SIDE - 1);
        }
        hits += holes[cell[1] * HOLE_MAP_SIDE + cell[0]];
    }
    return (double)hits / HOLE_PROBES;
}

void phong_find_cutout(Import *import, Surface *surface, const Mesh *mesh) {
    const TextureUse *use = &surface->textures[SLOT_COLOR];
    if (surface->alpha_mode != ALPHA_OPAQUE || !use->image || !mesh->uvs[use->uv_set] ||
        mesh->topology != TOPOLOGY_TRIANGLES || !texture_may_have_alpha(use->image->bytes)) {
        return;
    }
    // Soft or wholly empty alpha is something else, such as gloss. A scan's atlas has holes only
    // between its islands, and cutting those out would open cracks along its seams.
    Survey survey = survey_image(import, use->image);
    double share =
        survey.has_alpha && survey.alpha_is_sharp ? share_on_holes(mesh, use, survey.holes) : 0;
    if (share > 0.03 && share < 0.995) {
        surface->alpha_mode = ALPHA_MASK;
    }
}

static void choose_normals(Import *import, const PhongMaterial *material, Surface *surface) {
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

static double choose_roughness(const PhongMaterial *material, double fallback) {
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
static Color choose_color(Color given, bool is_linear, bool replaced, Color fallback) {
    if (replaced || !isfinite(given.r + given.g + given.b)) {
        return replaced ? (Color){1, 1, 1} : fallback;
    }
    Color color = {greater(given.r, 0), greater(given.g, 0), greater(given.b, 0)};
    return is_linear
               ? color
               : (Color){srgb_to_linear(color.r), srgb_to_linear(color.g), srgb_to_linear(color.b)};
}

Surface *phong_surface(Import *import, const PhongMaterial *material, bool has_vertex_colors) {
    const TextureUse *maps = material->textures;
    // These formats do not say which side is out, and scans and CAD parts are often open.
    Surface surface = {
        .double_sided = true, .alpha_cutoff = 0.5, .normal_scale = 1, .occlusion_strength = 1};
    const double grey = srgb_to_linear(PHONG_GREY);
    memcpy(surface.textures, maps, sizeof surface.textures);
    surface.color =
        choose_color(material->diffuse, material->is_linear,
                     has_vertex_colors || maps[SLOT_COLOR].image, (Color){grey, grey, grey});
    surface.emissive = choose_color(material->emissive, material->is_linear,
                                    maps[SLOT_EMISSIVE].image, (Color){0});
    surface.roughness = choose_roughness(material, 0.8);
    surface.metallic = maps[SLOT_METALLIC].image ? 1 : clamp(fmax(material->metallic, 0), 0, 1);
    surface.alpha = clamp(fmin(material->opacity, 1), 0, 1);
    choose_alpha(import, &surface);
    choose_normals(import, material, &surface);
    return arena_copy(import->arena, &surface, sizeof surface);
}

TextureUse phong_texture(const File *image, const double scale[2], const double offset[2]) {
    TextureUse use = {.image = image};
    vec3_store(use.transform, (Vec3){scale[0], 0, offset[0]});
    vec3_store(use.transform + 3, (Vec3){0, scale[1], 1 - scale[1] - offset[1]});
    return use;
}

void phong_linearize_colors(float *colors, size_t count) {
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
