#include "scene/tables.h"

// clang-format off
#define AT(member) offsetof(Output, member)
// One scene serves every format that a batch's variants or a file's extension ask for.
#define FOR_FORMATS(formats) .when = {"format", (formats), ~0U}

static const Field OUTPUT_ROWS[] = {
    {"width", &INTEGER_FIELD, AT(width), .initial = {1280}, RANGE(1, OUTPUT_MAX_SIDE), .unit = "px",
     .help = "Width of the picture. A photo keeps its own size.", SLIDER(16, 3840)},
    {"height", &INTEGER_FIELD, AT(height), .initial = {720}, RANGE(1, OUTPUT_MAX_SIDE),
     .unit = "px", .help = "Height of the picture.", SLIDER(16, 2160)},
    {"samples", &INTEGER_FIELD, AT(samples), .initial = {4}, .codes = CODES(1, 4),
     .help = "Samples in each pixel: 4 smooths outlines. Photos and data channels have one.",
     .synonyms = WORDS("antialias", "msaa")},
    {"format", &KEYWORD_FIELD, AT(format),
     .keywords = WORDS("png", "jpeg", "webp", "npy", "exr", "json"),
     .help = "File type. `exr` is linear light, neither clipped nor tone mapped. `npy` is a "
             "NumPy array, and `json` a report on the camera, fog and objects."},
    {"channel", &KEYWORD_FIELD, AT(channel),
     .keywords = WORDS("color", "clear", "depth", "distance", "transmittance", "normal", "id", "instance",
                       "depth_source"),
     .help = "What each pixel holds. `clear` is the colour without fog. The rest are data, for "
             "`png` or `npy`."},
    {"tone_mapping", &KEYWORD_FIELD, AT(tone_mapping), .keywords = WORDS("none", "neutral", "aces"),
     .help = "How light above white is brought into a colour picture's range."},
    {"exposure", &NUMBER_FIELD, AT(exposure), .initial = {1}, POSITIVE, LOG_SLIDER(0.1, 10),
     .help = "Multiplies light before tone mapping."},
    {"dither", &BOOLEAN_FIELD, AT(dither), .advanced = true,
     .help = "Hides the bands in a colour picture's smooth gradients with fine noise."},
    {"bit_depth", &INTEGER_FIELD, AT(bit_depth), .initial = {8}, .codes = CODES(8, 16),
     .help = "Bits for each of a colour PNG's red, green and blue.", .advanced = true},
    {"dtype", &KEYWORD_FIELD, AT(dtype), .keywords = WORDS("float32", "uint8", "uint16"),
     .help = "Type of a colour NPY's numbers. Data channels are always `float32`.",
     FOR_FORMATS(BIT(FORMAT_NPY)), .advanced = true},
    {"compression", &KEYWORD_FIELD, AT(compression), .keywords = WORDS("fast", "small"),
     .help = "Whether a PNG or an EXR is written for speed or for size.",
     FOR_FORMATS(BIT(FORMAT_PNG) | BIT(FORMAT_EXR)), .advanced = true},
    {"quality", &INTEGER_FIELD, AT(quality), .initial = {90}, RANGE(1, 100), SLIDER(1, 100),
     .help = "Quality of a JPEG or WebP. At 100 a WebP is lossless.",
     FOR_FORMATS(BIT(FORMAT_JPEG) | BIT(FORMAT_WEBP))},
    {"labels", &KEYWORD_FIELD, AT(labels), .keywords = WORDS("boxes", "masks", "none"),
     .help = "What the report says of objects in view. `masks` adds COCO's run lengths, and `none` "
             "saves drawing them.", FOR_FORMATS(BIT(FORMAT_JSON)), .advanced = true},
    {"depth_scale", &NUMBER_FIELD, AT(depth_scale), .unset = "the finest round scale that fits",
     POSITIVE, .unit = "m", .help = "What one stored unit of a depth or distance PNG stands for.",
     FOR_FORMATS(BIT(FORMAT_PNG)), .advanced = true},
};

static const Field QUALITY_ROWS[] = {
    {"detail", &KEYWORD_FIELD, offsetof(Quality, detail), .keywords = WORDS("auto", "full"),
     .help = "`full` tessellates curved shapes more finely, and draws objects that the fog hides. "
             "A model's triangles are never simplified."},
    {"shadow_size", &INTEGER_FIELD, offsetof(Quality, shadow_size), .initial = {1024},
     RANGE(256, 4096), SLIDER(256, 4096),
     .help = "Texels along a side of a shadow map. All lamps together get at most as many texels as two point lights would."},
    {"fog_steps", &INTEGER_FIELD, offsetof(Quality, fog_steps), .initial = {48}, RANGE(16, 256),
     SLIDER(16, 256), .help = "Steps along each ray, for noise, grids, shadows and `scattering`."},
    {"fog_columns", &INTEGER_FIELD, offsetof(Quality, fog_columns), .initial = {112},
     RANGE(32, 640), SLIDER(32, 640),
     .help = "Rays that neighbouring pixels share, across the picture's longer side. More catch thinner "
             "beams of light."},
};
// clang-format on

enum { WEBP_MAX_SIDE = 16383 };

static bool check_output(Reader *reader, UNUSED const json_t *json, void *value) {
    const Output *output = value;
    bool lossy = output->format == FORMAT_JPEG || output->format == FORMAT_WEBP;
    if (lossy && output->channel != CHANNEL_COLOR && output->channel != CHANNEL_CLEAR) {
        return REFUSE_AT(
            reader, "format",
            "JPEG and WebP cannot hold a data channel exactly; use \"png\" or \"npy\"");
    }
    if (lossy && output->bit_depth == 16) {
        return REFUSE_AT(reader, "bit_depth", "JPEG and WebP have 8 bits; use \"png\" for 16");
    }
    if (output->format == FORMAT_WEBP &&
        (output->width > WEBP_MAX_SIDE || output->height > WEBP_MAX_SIDE)) {
        return REFUSE_AT(reader, output->width > WEBP_MAX_SIDE ? "width" : "height",
                         "a WebP has at most %d pixels a side; use \"png\"", WEBP_MAX_SIDE);
    }
    return true;
}

const Table OUTPUT_TABLE = {"output", "Output", "What the render gives back.",
                            TABLE_OF(Output, OUTPUT_ROWS), .check = check_output};

const Table QUALITY_TABLE = {"quality", "Quality", "Trades render time against detail.",
                             TABLE_OF(Quality, QUALITY_ROWS)};
