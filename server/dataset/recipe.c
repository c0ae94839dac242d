#include "dataset/recipe.h"

#include <stdlib.h>
#include <strings.h>

#include "base/memory.h"
#include "dataset/json.h"
#include "dataset/listing.h"
#include "jobs/format.h"
#include "scene/scene.h"

#define AT(field) offsetof(RecipeFlags, field)

static const Flag table[] = {
    {"visibility", FLAG_TEXT, AT(visibility), "METRES,...", .help = "Visibilities to make"},
    {"color", FLAG_TEXT, AT(color), "COLOR",
     .help = "Of the fog: #rrggbb, a CSS name, or auto for each photo's own; white by default"},
    {"space", FLAG_TEXT, AT(space), "SPACE",
     .help = "Mix as light (linear, the default) or as encoded values (srgb)"},
    {"refine", FLAG_SWITCH, AT(refine), .help = "Smooth the fog along the photo's edges"},
    {"preset", FLAG_TEXT, AT(preset), "NAME",
     .help = "Depth as in kitti, cityscapes, virtual_kitti, nyu, tum, carla or middlebury"},
    {"depth-scale", FLAG_NUMBER, AT(depth_scale), "METRES", "One stored unit of depth",
     .min = 1e-12},
    {"depth-kind", FLAG_TEXT, AT(depth_kind), "KIND",
     .help = "depth, distance, disparity or inverse"},
    {"baseline", FLAG_NUMBER, AT(baseline), "METRES", "Between the cameras, for disparity",
     .min = 1e-12},
    {"nearest", FLAG_NUMBER, AT(nearest), "METRES", "To the nearest thing, for inverse depth",
     .min = 1e-12},
    {"farthest", FLAG_NUMBER, AT(farthest), "METRES", "To the farthest thing, for inverse depth",
     .min = 1e-12},
    {"holes", FLAG_TEXT, AT(holes), "POLICY",
     .help = "Where depth is missing: fill (the default), far, clear or error"},
    {"intrinsics", FLAG_TEXT, AT(intrinsics), "FX,FY,CX,CY",
     .help = "Of the camera, in pixels; by default from camera files beside the photos"},
    {"fov", FLAG_NUMBER, AT(fov), "DEGREES", "Vertical field of view, in place of intrinsics",
     .min = 1e-12},
    {"format", FLAG_TEXT, AT(format), "FORMAT",
     .help = "Of the pictures: png (the default), jpeg, webp or npy"},
    {"channels", FLAG_TEXT, AT(channels), "NAME,...",
     .help = "Also write clear, depth, distance, transmittance or report"},
    {"channel-format", FLAG_TEXT, AT(channel_format), "FORMAT",
     .help = "Of data channels: npy (the default) or png"},
    {"scene", FLAG_TEXT, AT(scene), "FILE",
     .help = "A scene's JSON with any other settings; flags override it"},
    {0}};

typedef struct ChannelUse {
    const char *name;
    bool has_fog, is_picture, in_metres;
} ChannelUse;

static const ChannelUse channel_uses[] = {
    {"color", .has_fog = true, .is_picture = true},
    {"transmittance", .has_fog = true},
    {"report", .has_fog = true},
    {"clear", .is_picture = true},
    {"depth", .in_metres = true},
    {"distance", .in_metres = true},
};

typedef struct Planner {
    const RecipeFlags *flags;
    const Limits *limits;
    json_t *base;
    Arena *arena;
    Recipe *recipe;
    Error *error;
} Planner;

FlagGroup recipe_flags(RecipeFlags *values) {
    return (FlagGroup){.flags = table, .values = values};
}

static void set_text(json_t *object, const char *key, const char *text) {
    if (text) {
        json_object_set_new(object, key, json_printable(text));
    }
}

static void set_number(json_t *object, const char *key, double number) {
    if (number > 0) {
        json_object_set_new(object, key, json_real(number));
    }
}

// NAN unless the word is a finite number, with or without `unit`.
static double parse_number(const char *word, const char *unit) {
    char *end = NULL;
    double number = strtod(word, &end);
    return end > word && isfinite(number) && (!*end || strcmp(end, unit) == 0) ? number : NAN;
}

static bool set_camera(const Planner *planner, json_t *camera) {
    static const char *const keys[] = {"fx", "fy", "cx", "cy"};
    const RecipeFlags *flags = planner->flags;
    if (flags->intrinsics || flags->fov > 0) {
        json_object_del(camera, "intrinsics");
        json_object_del(camera, "fov");
    }
    set_number(camera, "fov", flags->fov);
    Words words = split_list(flags->intrinsics, planner->arena);
    for (size_t i = 0; i < words.count; i++) {
        double number = parse_number(words.items[i], "");
        if (words.count != COUNT_OF(keys) || isnan(number)) {
            return FAIL(planner->error, ERROR_INVALID,
                        "--intrinsics takes four numbers, fx,fy,cx,cy, not \"%s\"",
                        flags->intrinsics);
        }
        json_object_set_new(json_section(camera, "intrinsics"), keys[i], json_real(number));
    }
    return true;
}

static void set_photo(const RecipeFlags *flags, json_t *photo) {
    set_text(photo, "color", PHOTO_NAME);
    set_text(photo, "depth", DEPTH_NAME);
    set_text(photo, "preset", flags->preset);
    set_text(photo, "depth_kind", flags->depth_kind);
    set_text(photo, "holes", flags->holes);
    set_number(photo, "depth_scale", flags->depth_scale);
    set_number(photo, "baseline", flags->baseline);
    set_number(photo, "nearest", flags->nearest);
    set_number(photo, "farthest", flags->farthest);
    if (flags->refine) {
        json_section(photo, "refine");
    }
}

// The flags speak of the first layer.
static void set_fog(const RecipeFlags *flags, double visibility, json_t *scene) {
    json_t *fog = json_section(scene, "fog");
    json_t *layer = json_is_array(fog) ? json_array_get(fog, 0) : fog;
    if (json_is_string(fog)) {
        layer = json_pack("{sO}", "preset", fog);
        json_object_set_new(scene, "fog", layer);
    }
    set_text(layer, "color", flags->color);
    set_text(layer, "space", flags->space);
    for (size_t i = 1; i < json_array_size(fog); i++) {
        set_text(json_array_get(fog, i), "space", flags->space);
    }
    if (!isnan(visibility)) {
        json_object_del(layer, "density");
        set_number(layer, "visibility", visibility);
        if (!json_object_get(layer, "mode") && !json_object_get(layer, "preset")) {
            set_text(layer, "mode", "exp");
        }
    }
}

// Data channels take none of the settings that are for pictures.
static void set_output(const RecipeFlags *flags, const ChannelUse *use, json_t *scene) {
    json_t *given = json_section(scene, "output");
    if (use->is_picture) {
        json_object_del(given, "depth_scale");
        set_text(given, "channel", use->name);
        set_text(given, "format", flags->format);
        return;
    }
    json_t *output = json_object();
    bool report = strcmp(use->name, "report") == 0;
    const char *format = flags->channel_format ? flags->channel_format : "npy";
    set_text(output, "format", report ? "json" : format);
    set_text(output, "channel", report ? NULL : use->name);
    if (!report && strcasecmp(format, "png") == 0) {
        json_object_set(output, "compression", json_object_get(given, "compression"));
        json_object_set(output, "depth_scale",
                        use->in_metres ? json_object_get(given, "depth_scale") : NULL);
    }
    json_object_set_new(scene, "output", output);
}

static bool add_product(const Planner *planner, const ChannelUse *use, double visibility) {
    Arena *arena = planner->arena;
    Recipe *recipe = planner->recipe;
    Product product = {.channel = use->name, .visibility = visibility, .folder = use->name};
    if (!isnan(visibility)) {
        product.folder = arena_printf(arena, "%s/%.15gm", use->name, visibility);
    }
    for (size_t i = 0; i < recipe->products.count; i++) {
        if (strcmp(recipe->products.items[i].folder, product.folder) == 0) {
            return true;
        }
    }
    json_t *json = arena_json(arena, json_deep_copy(planner->base));
    set_output(planner->flags, use, json);
    if (use->has_fog) {
        set_fog(planner->flags, visibility, json);
    } else {
        json_object_del(json, "fog");
    }
    const Scene *scene = scene_read(json, planner->limits, arena, planner->error);
    if (!scene) {
        return false;
    }
    if (use->has_fog && !scene->fog.count) {
        return FAIL(planner->error, ERROR_INVALID, "the scene has no fog layer");
    }
    product.scene = json;
    product.extension = format_extension(scene->output.format);
    recipe->disparity = scene->photo->depth_kind == DEPTH_KIND_DISPARITY;
    *LIST_PUSH(arena, &recipe->products) = product;
    return true;
}

static bool add_channel(const Planner *planner, const char *name) {
    const ChannelUse *use = channel_uses;
    while (strcasecmp(use->name, name) != 0) {
        if (++use == channel_uses + COUNT_OF(channel_uses)) {
            return FAIL(planner->error, ERROR_INVALID,
                        "--channels takes clear, depth, distance, transmittance and "
                        "report, not \"%s\"",
                        name);
        }
    }
    Words words = split_list(use->has_fog ? planner->flags->visibility : NULL, planner->arena);
    for (size_t i = 0; i < words.count; i++) {
        double visibility = parse_number(words.items[i], "m");
        if (!(visibility > 0)) {
            return FAIL(planner->error, ERROR_INVALID,
                        "--visibility takes metres above 0, such as 150,300,600, not \"%s\"",
                        words.items[i]);
        }
        if (!add_product(planner, use, visibility)) {
            return false;
        }
    }
    return words.count || add_product(planner, use, NAN);
}

bool recipe_make(const RecipeFlags *flags, const Limits *limits, Arena *arena, Recipe *recipe,
                 Error *error) {
    *recipe = (Recipe){0};
    json_t *base = flags->scene ? json_read_file(flags->scene, limits, arena, error)
                                : arena_json(arena, json_object());
    if (!base) {
        return false;
    }
    if (!flags->visibility && !json_object_get(base, "fog")) {
        return FAIL(error, ERROR_INVALID,
                    "say how much fog to make: --visibility 150,300,600, or a --scene with fog");
    }
    const char *channel =
        json_string_value(json_object_get(json_object_get(base, "output"), "channel"));
    if (channel && strcasecmp(channel, "color") != 0) {
        return FAIL(error, ERROR_INVALID,
                    "%s: ask for other channels with --channels, not output.channel", flags->scene);
    }
    Planner planner = {flags, limits, base, arena, recipe, error};
    set_photo(flags, json_section(base, "photo"));
    bool ok = set_camera(&planner, json_section(base, "camera")) && add_channel(&planner, "color");
    Words channels = split_list(flags->channels, arena);
    for (size_t i = 0; ok && i < channels.count; i++) {
        ok = add_channel(&planner, channels.items[i]);
    }
    return ok;
}
