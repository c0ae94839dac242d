#include "batch/options.h"

#include "field/messages.h"
#include "field/schema.h"
#include "field/types.h"

static bool read_scene(Reader *reader, const Field *field, const json_t *json, void *slot) {
    *(const json_t **)slot = json;
    return json_is_object(json) || REFUSE_VALUE(reader, field->name, "an object", json);
}

static json_t *describe_scene(UNUSED const Field *field, UNUSED json_t *definitions) {
    return json_pack("{ss}", "$ref", "#/$defs/scene");
}

static bool read_variants(Reader *reader, const Field *field, const json_t *json, void *slot) {
    *(const json_t **)slot = json;
    return json_array_size(json) > 0 ||
           REFUSE_VALUE(reader, field->name, "a list of one or more objects", json);
}

static json_t *describe_variants(UNUSED const Field *field, UNUSED json_t *definitions) {
    return json_pack("{ss si s{ss}}", "type", "array", "minItems", 1, "items", "type", "object");
}

// Both stay JSON, because a patch applies to a scene before it is read.
static const FieldType SCENE_JSON = {"scene", read_scene, .describe = describe_scene};
static const FieldType PATCHES_JSON = {"patches", read_variants, .describe = describe_variants};

enum { MAX_FRAMES = 1000000 };

// clang-format off
#define AT(member) offsetof(BatchOptions, member)

static const Field ROWS[] = {
    {"scene", &SCENE_JSON, AT(scene), .required = true, .help = "What all pictures start from."},
    {"variants", &PATCHES_JSON, AT(variants), .excludes = WORDS("frames", "path"),
     .help = "One JSON merge patch (RFC 7396) of the scene for each picture."},
    {"frames", &INTEGER_FIELD, AT(frames), RANGE(1, MAX_FRAMES),
     .unset = "one for each variant, or enough for the path",
     .help = "In place of `variants`: this many pictures, `1 / fps` seconds of `time` apart."},
    {"turn", &NUMBER_FIELD, AT(turn), .unit = "°", .needs = "frames",
     .help = "How far the camera goes around its target over all frames; 360 is a turntable."},
    {"path", &LIST_FIELD, AT(path), .table = &KEY_FRAME_TABLE, .excludes = WORDS("turn"),
     .help = "Key frames that the camera moves through.",
     .synonyms = WORDS("keyframes", "camera_path", "keys")},
    {"interpolation", &KEYWORD_FIELD, AT(interpolation), .keywords = WORDS("smooth", "linear"),
     .needs = "path", .idle_at_zero = true,
     .help = "Between key frames: a cubic curve that never overshoots them, or straight lines."},
    {"draw", &KEYWORD_FIELD, AT(draw), .keywords = WORDS("once", "each"),
     .help = "Random fog is drawn once for all pictures of one `name`. With `each`, a picture "
             "that is given no name of its own is named by its index."},
    {"fps", &NUMBER_FIELD, AT(fps), .initial = {24}, RANGE(0.1, 1000),
     .help = "Frames a second."},
    {"format", &KEYWORD_FIELD, AT(format), .keywords = WORDS("zip", "apng", "webp"),
     .help = "A ZIP of the pictures with a manifest, or one looping animation."},
    {"coco", &OPTIONAL_FIELD, AT(coco), .table = &COCO_TABLE, WHEN("format", BIT(BATCH_ZIP)),
     .synonyms = WORDS("labels", "annotations"),
     .help = "Adds `annotations.json`, with a COCO label for each copy of a named object."},
};
// clang-format on

static bool settle_path(Reader *reader, const json_t *json, BatchOptions *options) {
    bool has_frames = is_given(json, "frames");
    KeyFrames *path = &options->path;
    if (!path_settle(path, has_frames ? (options->frames - 1) / options->fps : NAN,
                     reader->error)) {
        error_locate(reader->error, "/path");
        return false;
    }
    if (has_frames) {
        return true;
    }
    // A key at 0.7 s is on frame 7 at 10 a second, however the product rounds.
    double frames = floor(path->items[path->count - 1].time * options->fps + 1e-6) + 1;
    options->frames = (int)lesser(frames, MAX_FRAMES);
    return frames <= MAX_FRAMES ||
           REFUSE_AT(reader, "path",
                     "the path lasts %.0f frames, and the limit is %d; its times "
                     "are seconds after the first frame",
                     frames, MAX_FRAMES);
}

static bool check_options(Reader *reader, const json_t *json, void *value) {
    BatchOptions *options = value;
    if (is_given(json, "path")) {
        return settle_path(reader, json, options);
    }
    if (options->variants && options->format == BATCH_ZIP && is_given(json, "fps")) {
        return REFUSE_AT(reader, "fps", "\"fps\" applies only to \"frames\" or to an animation");
    }
    return options->variants || is_given(json, "frames") ||
           REFUSE_AT(reader, "variants", "a batch needs \"variants\", \"frames\" or \"path\"");
}

static const Table TABLE = {"batch", "Batch", "Many pictures of one scene.",
                            TABLE_OF(BatchOptions, ROWS), .check = check_options};

bool batch_options_read(const json_t *json, const Limits *limits, Arena *arena,
                        BatchOptions *options, Error *error) {
    *options = (BatchOptions){0};
    table_reset(&TABLE, options);
    return table_read(&(Reader){limits, arena, .error = error}, &TABLE, json, options);
}

json_t *batch_schema(json_t *definitions) {
    return table_schema(&TABLE, definitions);
}
