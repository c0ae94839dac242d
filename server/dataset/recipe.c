#include "dataset/recipe.h"

#include <stdlib.h>
#include <strings.h>

#include "base/memory.h"
#include "dataset/json.h"
#include "dataset/labels.h"
#include "jobs/format.h"
#include "scene/random_fog.h"
#include "scene/scene.h"

#define AT(field) offsetof(RecipeFlags, field)

static const Flag table[] = {
    {"visibility", FLAG_TEXT, AT(visibility), "METRES,...",
     .help = "Visibilities to make; LOW..HIGH draws one for each photo"},
    {"color", FLAG_TEXT, AT(color), "COLOR",
     .help = "Of the fog: #rrggbb, a CSS name, or auto for each photo's own; white by default"},
    {"seed", FLAG_TEXT, AT(seed), "N", .help = "Picks the draws of random fog; 0 by default"},
    {"group", FLAG_TEXT, AT(group), "GROUP",
     .help = "Which photos share a draw and an auto colour: photo, rig or sequence"},
    {"space", FLAG_TEXT, AT(space), "SPACE",
     .help = "Mix as light (linear, the default) or as encoded values (srgb)"},
    {"refine", FLAG_SWITCH, AT(refine), .help = "Smooth the fog along the photo's edges"},
    {"preset", FLAG_TEXT, AT(preset), "NAME",
     .help = "The data set whose encoding the depth maps have, if their names do not show it"},
    {"depth-scale", FLAG_NUMBER, AT(depth_scale), "METRES", "One stored unit of depth",
     .min = 1e-12},
    {"depth-kind", FLAG_TEXT, AT(depth_kind), "KIND",
     .help = "depth, distance, disparity, inverse or relative"},
    {"baseline", FLAG_NUMBER, AT(baseline), "METRES", "Between the cameras, for disparity",
     .min = 1e-12},
    {"nearest", FLAG_NUMBER, AT(nearest), "METRES",
     "To the nearest thing, for inverse or relative depth", .min = 1e-12},
    {"farthest", FLAG_NUMBER, AT(farthest), "METRES", "To the farthest thing, likewise",
     .min = 1e-12},
    {"stretch", FLAG_SWITCH, AT(stretch),
     .help = "Stretch depth maps of another shape over their photos"},
    {"estimate-depth", FLAG_SWITCH, AT(estimate_depth),
     .help = "Fog photos that have no depth, taking the ground as level"},
    {"holes", FLAG_TEXT, AT(holes), "POLICY",
     .help = "Where depth is missing: fill (the default), far, clear or error"},
    {"intrinsics", FLAG_TEXT, AT(intrinsics), "FX,FY,CX,CY",
     .help = "Of the camera, in pixels; by default from camera files beside the photos"},
    {"fov", FLAG_NUMBER, AT(fov), "DEGREES", "Vertical field of view, in place of intrinsics",
     .min = 1e-12},
    {"camera-height", FLAG_NUMBER, AT(camera_height), "METRES", "Above the ground", .min = 1e-12},
    {"camera-pitch", FLAG_TEXT, AT(camera_pitch), "DEGREES", .help = "Above the horizon"},
    {"format", FLAG_TEXT, AT(format), "FORMAT",
     .help = "Of the pictures: png (the default), jpeg, webp or npy"},
    {"channels", FLAG_TEXT, AT(channels), "NAME,...",
     .help = "Also write clear, depth, distance, depth_source, transmittance or report"},
    {"channel-format", FLAG_TEXT, AT(channel_format), "FORMAT",
     .help = "Of data channels: npy (the default) or png"},
    {"labels", FLAG_TEXT, AT(labels), "SOURCE",
     .help = "Carry boxes through: kitti, a folder of KITTI's files, or a COCO file"},
    {"min-transmittance", FLAG_NUMBER, AT(min_transmittance), "T", "Drop boxes with less than this",
     .max = 1},
    {"scene", FLAG_TEXT, AT(scene), "FILE",
     .help = "A scene's JSON with any other settings; flags override it"},
    {0}};

typedef struct ChannelUse {
    const char *name;
    bool has_fog, is_picture, in_metres;
    const char *labels; // the extension of a file of labels
} ChannelUse;

static const ChannelUse channel_uses[] = {
    {"color", .has_fog = true, .is_picture = true},
    {"transmittance", .has_fog = true},
    {"report", .has_fog = true},
    {"clear", .is_picture = true},
    {"depth", .in_metres = true},
    {"distance", .in_metres = true},
    {.name = "depth_source"},
};

// What --visibility asks for.
typedef struct Visibility {
    double low, high; // equal unless it is drawn; NAN if the flag is absent
} Visibility;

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

// The files' names are the pairs' to fill in; these stand in for them while scenes are checked.
static bool set_photo(const RecipeFlags *flags, json_t *photo, Error *error) {
    set_text(photo, "color", "color");
    set_text(photo, "depth", "depth");
    json_object_del(photo, "estimate_depth");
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
    if (flags->stretch) {
        json_object_set_new(photo, "stretch", json_true());
    }
    set_number(photo, "camera_height", flags->camera_height);
    return !flags->camera_pitch ||
           json_object_set_new(photo, "camera_pitch",
                               json_real(parse_number(flags->camera_pitch, ""))) == 0 ||
           FAIL(error, ERROR_INVALID, "--camera-pitch takes degrees, not \"%s\"",
                flags->camera_pitch);
}

static bool set_draws(const Planner *planner) {
    static const char *const groups[] = {[GROUP_PHOTO] = "photo", "rig", "sequence"};
    const RecipeFlags *flags = planner->flags;
    for (Grouping group = GROUP_PHOTO; flags->group && group <= GROUP_SEQUENCE; group++) {
        if (strcasecmp(flags->group, groups[group]) == 0) {
            planner->recipe->grouping = group;
        }
    }
    if (flags->group && planner->recipe->grouping == GROUP_DEFAULT) {
        return FAIL(planner->error, ERROR_INVALID,
                    "--group takes photo, rig or sequence, not \"%s\"", flags->group);
    }
    return !flags->seed ||
           json_object_set_new(planner->base, "seed", json_real(parse_number(flags->seed, ""))) ==
               0 ||
           FAIL(planner->error, ERROR_INVALID, "--seed takes a whole number, not \"%s\"",
                flags->seed);
}

// A colour, or a range of them as in "#ccc..#fff".
static json_t *color_of(const char *text) {
    const char *dots = strstr(text, "..");
    json_t *range =
        dots ? json_pack("{s[s%s]}", "range", text, (size_t)(dots - text), dots + 2) : NULL;
    return range ? range : json_printable(text);
}

// The flags speak of the first layer.
static void set_fog(const RecipeFlags *flags, Visibility visibility, json_t *scene) {
    json_t *fog = json_section(scene, "fog");
    json_t *layer = json_is_array(fog) ? json_array_get(fog, 0) : fog;
    if (json_is_string(fog)) {
        layer = json_pack("{sO}", "preset", fog);
        json_object_set_new(scene, "fog", layer);
    }
    if (flags->color) {
        json_object_set_new(layer, "color", color_of(flags->color));
    }
    set_text(layer, "space", flags->space);
    for (size_t i = 1; i < json_array_size(fog); i++) {
        set_text(json_array_get(fog, i), "space", flags->space);
    }
    if (!isnan(visibility.low)) {
        json_object_del(layer, "density");
        json_object_set_new(layer, "visibility",
                            visibility.low == visibility.high
                                ? json_real(visibility.low)
                                : json_pack("{s[ff]}", "range", visibility.low, visibility.high));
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
    const char *format = flags->channel_format && !use->labels ? flags->channel_format : "npy";
    const char *channel = use->labels ? "transmittance" : use->name;
    set_text(output, "format", report ? "json" : format);
    set_text(output, "channel", report ? NULL : channel);
    if (!report && strcasecmp(format, "png") == 0) {
        json_object_set(output, "compression", json_object_get(given, "compression"));
        json_object_set(output, "depth_scale",
                        use->in_metres ? json_object_get(given, "depth_scale") : NULL);
    }
    json_object_set_new(scene, "output", output);
}

// A volume is placed relative to the camera, so with one the camera stays where it is.
static void note_needs(const Scene *scene, const json_t *json, Arena *arena, FogNeeds *needs) {
    const char *text = json_line(json_object_get(json, "fog"), arena);
    needs->airlight = strcasestr(text, "\"auto\"") != NULL;
    needs->pose = strstr(text, "\"noise\"") != NULL;
    for (size_t i = 0; i < scene->fog.count; i++) {
        needs->pose |= scene->fog.items[i].noise != NULL;
    }
    needs->pose &= !strcasestr(text, "\"volume\"");
}

static Product product_of(const ChannelUse *use, Visibility visibility, Arena *arena) {
    Product product = {.channel = use->name,
                       .visibility = visibility.low == visibility.high ? visibility.low : NAN,
                       .folder = use->name,
                       .extension = use->labels,
                       .has_fog = use->has_fog,
                       .labels = use->labels != NULL};
    if (visibility.low == visibility.high) {
        product.folder = arena_printf(arena, "%s/%.15gm", use->name, visibility.low);
    } else if (!isnan(visibility.low)) {
        product.folder =
            arena_printf(arena, "%s/%.15g..%.15gm", use->name, visibility.low, visibility.high);
    }
    return product;
}

static bool add_product(const Planner *planner, const ChannelUse *use, Visibility visibility) {
    Arena *arena = planner->arena;
    Recipe *recipe = planner->recipe;
    Product product = product_of(use, visibility, arena);
    json_t *json = arena_json(arena, json_deep_copy(planner->base));
    set_output(planner->flags, use, json);
    if (use->has_fog) {
        set_fog(planner->flags, visibility, json);
    } else {
        json_object_del(json, "fog");
        json_object_del(json, "seed");
    }
    const Scene *scene = scene_read(json, planner->limits, arena, planner->error);
    if (!scene) {
        return false;
    }
    if (use->has_fog && !scene->fog.count && !fog_is_random(json_object_get(json, "fog"))) {
        return FAIL(planner->error, ERROR_INVALID, "the scene has no fog layer");
    }
    if (use->has_fog) {
        note_needs(scene, json, arena, &recipe->needs);
    }
    product.scene = json;
    product.extension = use->labels ? use->labels : format_extension(scene->output.format);
    recipe->disparity = scene->photo->depth_kind == DEPTH_KIND_DISPARITY;
    for (size_t i = 0; i < recipe->products.count; i++) {
        const Product *other = &recipe->products.items[i];
        if (strcmp(other->folder, product.folder) == 0 &&
            strcmp(other->extension, product.extension) == 0) {
            return true;
        }
    }
    *LIST_PUSH(arena, &recipe->products) = product;
    return true;
}

static Visibility parse_visibility(const char *word, Arena *arena) {
    const char *dots = strstr(word, "..");
    double high = parse_number(dots ? dots + 2 : word, "m");
    const char *low = dots ? arena_printf(arena, "%.*s", (int)(dots - word), word) : word;
    return (Visibility){parse_number(low, "m"), high};
}

static bool add_use(const Planner *planner, const ChannelUse *use) {
    Words words = split_list(use->has_fog ? planner->flags->visibility : NULL, planner->arena);
    for (size_t i = 0; i < words.count; i++) {
        Visibility visibility = parse_visibility(words.items[i], planner->arena);
        if (!(visibility.low > 0 && visibility.high >= visibility.low)) {
            return FAIL(
                planner->error, ERROR_INVALID,
                "--visibility takes metres above 0, such as 150,300,600, or a rising range, "
                "such as 50..600; not \"%s\"",
                words.items[i]);
        }
        if (!add_product(planner, use, visibility)) {
            return false;
        }
    }
    return words.count || add_product(planner, use, (Visibility){NAN, NAN});
}

static bool add_channel(const Planner *planner, const char *name) {
    for (size_t i = 0; i < COUNT_OF(channel_uses); i++) {
        if (strcasecmp(channel_uses[i].name, name) == 0) {
            return add_use(planner, &channel_uses[i]);
        }
    }
    return FAIL(planner->error, ERROR_INVALID,
                "--channels takes clear, depth, distance, depth_source, transmittance and report, "
                "not \"%s\"",
                name);
}

static bool add_labels(const Planner *planner) {
    const RecipeFlags *flags = planner->flags;
    if (!flags->labels) {
        return flags->min_transmittance == 0 ||
               FAIL(planner->error, ERROR_INVALID, "--min-transmittance needs --labels");
    }
    return add_use(planner, &(ChannelUse){"labels", .has_fog = true, .labels = "json"}) &&
           (labels_are_coco(flags->labels) ||
            add_use(planner, &(ChannelUse){"labels", .has_fog = true, .labels = "txt"}));
}

static void note_settings(const Planner *planner) {
    Arena *arena = planner->arena;
    Recipe *recipe = planner->recipe;
    json_t *scene = arena_json(arena, json_deep_copy(planner->base));
    recipe->photo_settings =
        arena_json(arena, json_pack("{sOsO}", "photo", json_object_get(scene, "photo"), "camera",
                                    json_object_get(scene, "camera")));
    set_fog(planner->flags, (Visibility){NAN, NAN}, scene);
    json_object_del(scene, "photo");
    json_object_del(scene, "camera");
    recipe->fog_settings = arena_printf(arena, "%s %d", json_line(scene, arena), recipe->grouping);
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
    recipe->estimate = flags->estimate_depth ||
                       json_is_true(json_object_get(json_section(base, "photo"), "estimate_depth"));
    bool ok = set_photo(flags, json_section(base, "photo"), error) && set_draws(&planner) &&
              set_camera(&planner, json_section(base, "camera")) && add_channel(&planner, "color");
    Words channels = split_list(flags->channels, arena);
    for (size_t i = 0; ok && i < channels.count; i++) {
        ok = add_channel(&planner, channels.items[i]);
    }
    ok = ok && add_labels(&planner);
    if (ok) {
        note_settings(&planner);
    }
    return ok;
}
