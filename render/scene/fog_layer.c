// The fields of one of Brume's own fog layers.
#include "scene/fog_presets.h"
#include "scene/tables.h"

// clang-format off
#define ANISOTROPY RANGE(-0.95, 0.95), SLIDER(-0.95, 0.95)

static const Field NOISE_ROWS[] = {
    {"kind", &KEYWORD_FIELD, offsetof(FogNoise, kind), .initial = {NOISE_3D},
     .keywords = WORDS("surface", "3d"), .synonyms = WORDS("type"),
     .help = "`3d` varies the density along the ray. `surface` is cheaper: it varies the whole by "
             "the surface point, and is a ramp's only kind."},
    {"scale", &NUMBER_FIELD, offsetof(FogNoise, scale), .initial = {10}, POSITIVE, .unit = "m",
     LOG_SLIDER(0.1, 500), .help = "Width of the largest features."},
    {"strength", &NUMBER_FIELD, offsetof(FogNoise, strength), .initial = {0.5}, FRACTION,
     .help = "At 1 the fog has clear gaps."},
    {"octaves", &INTEGER_FIELD, offsetof(FogNoise, octaves), .initial = {3},
     RANGE(1, MAX_NOISE_OCTAVES), SLIDER(1, MAX_NOISE_OCTAVES),
     .help = "Levels of ever finer detail."},
    {"wind", &VEC3_FIELD, offsetof(FogNoise, wind), .unit = "m/s", SLIDER(-10, 10),
     .help = "Moves the noise as the scene's `time` passes."},
    {"seed", &INTEGER_FIELD, offsetof(FogNoise, seed), SEED, .help = "Picks the pattern."},
};

static const Field SUN_ROWS[] = {
    {"strength", &NUMBER_FIELD, offsetof(FogSun, strength), .initial = {1}, NOT_NEGATIVE,
     SLIDER(0, 4), .help = "Multiplies the glow."},
    {"color", &COLOR_FIELD, offsetof(FogSun, color), .initial = {0xffffff},
     .help = "Tints the glow."},
    {"shafts", &BOOLEAN_FIELD, offsetof(FogSun, shafts), .help = "Shadows fall through the fog."},
    {"phase", &KEYWORD_FIELD, offsetof(FogSun, phase), .advanced = true,
     .keywords = WORDS("henyey_greenstein", "power"),
     .help = "How the glow falls off away from the sun: physically, or as game engines do."},
    {"anisotropy", &NUMBER_FIELD, offsetof(FogSun, anisotropy), .initial = {0.6}, ANISOTROPY,
     .help = "0 glows evenly; towards 1 the glow gathers around the sun.",
     WHEN("phase", BIT(PHASE_HENYEY_GREENSTEIN))},
    {"exponent", &NUMBER_FIELD, offsetof(FogSun, exponent), .initial = {8}, POSITIVE,
     LOG_SLIDER(1, 128), .help = "Power of the cosine of the angle to the sun.",
     WHEN("phase", BIT(PHASE_POWER))},
    {"start_distance", &NUMBER_FIELD, offsetof(FogSun, start_distance), .unset = "the layer's own",
     NOT_NEGATIVE, .unit = "m", SLIDER(0, 200), .advanced = true,
     .help = "No glow comes from fog nearer than this."},
};

static const Field LAMPS_ROWS[] = {
    {"strength", &NUMBER_FIELD, offsetof(FogLamps, strength), .initial = {1}, NOT_NEGATIVE,
     SLIDER(0, 4), .help = "Multiplies the glow."},
    {"anisotropy", &NUMBER_FIELD, offsetof(FogLamps, anisotropy), .initial = {0.3}, ANISOTROPY,
     .help = "0 glows evenly; towards 1 light is scattered onwards."},
    {"dim", &BOOLEAN_FIELD, offsetof(FogLamps, dim), .initial = {true},
     .help = "The layer dims the lamps' light on its way."},
};

static const Field SCATTERING_ROWS[] = {
    {"albedo", &SCALE_FIELD, offsetof(FogScattering, albedo), .initial = {0.95, 0.95, 0.95},
     FRACTION, .help = "The share of the extinction that is scattered and not absorbed: one "
                       "number, or linear red, green and blue."},
    {"anisotropy", &NUMBER_FIELD, offsetof(FogScattering, anisotropy), .initial = {0.6}, ANISOTROPY,
     .help = "The Henyey-Greenstein g: 0 scatters evenly, and water droplets have about 0.85.",
     .synonyms = WORDS("g", "phase")},
    {"multiple", &BOOLEAN_FIELD, offsetof(FogScattering, multiple),
     .help = "Adds light that is scattered more than once, in all the scene's real media."},
    {"dim", &BOOLEAN_FIELD, offsetof(FogScattering, dim), .initial = {true}, .advanced = true,
     .help = "The layer dims light on its way. Game engines' volumetric fog does not."},
    {"ambient", &NUMBER_FIELD, offsetof(FogScattering, ambient), .initial = {1}, NOT_NEGATIVE,
     SLIDER(0, 2), .help = "Multiplies the ambient and environment light that it scatters.",
     .advanced = true},
};

static const Field FORWARD_ROWS[] = {
    {"share", &NUMBER_FIELD, offsetof(FogForward, share), .initial = {0.4}, RANGE(0, 0.9),
     SLIDER(0, 0.9), .help = "The share of the extinction that only turns light a little."},
    {"angle", &NUMBER_FIELD, offsetof(FogForward, angle), .initial = {4}, RANGE(0.1, 30),
     .unit = "°", LOG_SLIDER(0.5, 20),
     .help = "Root-mean-square radius of a halo in thin fog. It grows in thicker fog."},
    {"lamps", &NUMBER_FIELD, offsetof(FogForward, lamps), .initial = {10}, RANGE(1, 1000),
     LOG_SLIDER(1, 100),
     .help = "How many times white a clipped highlight is taken to be, where the fog is dark."},
};

static const Field POOL_ROWS[] = {
    {"height", &NUMBER_FIELD, offsetof(FogPool, height), .unit = "m", SLIDER(-20, 20),
     .help = "Level of the pool's top."},
    {"density", &NUMBER_FIELD, offsetof(FogPool, density), .initial = {0.1}, .unit = "1/m",
     SLIDER(-2, 2), .help = "For each metre below the top; if negative, above it."},
};

static const Table NOISE_TABLE = {"noise", "Noise", "Uneven density, fixed in the world.",
                                  TABLE_OF(FogNoise, NOISE_ROWS)};
const Table FOG_SUN_TABLE = {"sun", "Sun in the fog", "Sunlight scattered towards the camera.",
                             TABLE_OF(FogSun, SUN_ROWS)};
static const Table LAMPS_TABLE = {"lamps", "Lamps in the fog",
                                  "Glow and cones around point and spot lights.",
                                  TABLE_OF(FogLamps, LAMPS_ROWS)};
const Table FOG_SCATTERING_TABLE = {"scattering", "Scattering",
                                           "A real medium, lit by all the scene's lights.",
                                           TABLE_OF(FogScattering, SCATTERING_ROWS)};
static const Table FORWARD_TABLE = {"forward_scattering", "Forward scattering",
                                    "Halos around a photo's lamps, and softer distant detail.",
                                    TABLE_OF(FogForward, FORWARD_ROWS)};
static const Table POOL_TABLE = {"pool", "Pool", "Fog that gathers on surfaces below a height.",
                                 TABLE_OF(FogPool, POOL_ROWS)};

#define AT(member) offsetof(FogLayer, member)
#define FOR_MODES(modes) WHEN("mode", (modes))
#define RANGED (BIT(FOG_SMOOTHSTEP) | BIT(FOG_LINEAR))
#define MEDIA (BIT(FOG_EXP) | BIT(FOG_HEIGHT) | BIT(FOG_GROUND) | BIT(FOG_VOLUME))
#define ALONG_RAY FOR_MODES(RANGED | MEDIA | BIT(FOG_EXP2))
#define FAR_LIMIT ANY_DISTANCE, .unit = "m", LOG_SLIDER(1, 10000), .advanced = true

static const Field LAYER_ROWS[] = {
    {"preset", &FOG_PRESET_FIELD, .input_only = true,
     .help = "A kind of fog by name. The other fields override it."},
    {"mode", &KEYWORD_FIELD, AT(mode), .synonyms = WORDS("type"),
     .keywords = WORDS("smoothstep", "linear", "exp", "exp2", "height", "ground", "ramp", "volume"),
     .mistakes = WORDS("exponential_squared", "exp2", "exp_squared", "exp2"),
     .help = "How the fog is spread."},
    {"color", &COLOR_OR_AUTO_FIELD, AT(color), .initial = {0xffffff},
     .help = "Colour of the fog. `auto` is a photo's airlight, or the horizon's colour."},
    {"start", &NUMBER_FIELD, AT(start), .initial = {5}, .unit = "m", SLIDER(0, 200),
     .help = "Distance at which the fog begins.", FOR_MODES(RANGED), .synonyms = WORDS("near"),
     .idle_at_zero = true},
    {"end", &NUMBER_FIELD, AT(end), .initial = {15}, .unit = "m", LOG_SLIDER(1, 2000),
     .help = "Distance at which it hides everything.", FOR_MODES(RANGED), .synonyms = WORDS("far")},
    {"density", &NUMBER_FIELD, AT(density), .initial = {0.05}, NOT_NEGATIVE, .unit = "1/m",
     LOG_SLIDER(0.0001, 5), .help = "Extinction coefficient.", FOR_MODES(MEDIA | BIT(FOG_EXP2)),
     .synonyms = WORDS("beta")},
    {"visibility", &NUMBER_FIELD, AT(density), .input_only = true, .unset = "set by `density`",
     RANGE(1e-6, FIELD_LARGEST), .unit = "m", LOG_SLIDER(1, 20000), .excludes = WORDS("density"),
     .help = "Distance at which 5% of the contrast is left.", FOR_MODES(MEDIA | BIT(FOG_EXP2))},
    {"base", &NUMBER_FIELD, AT(base), .unit = "m", SLIDER(-50, 50), FOR_MODES(BIT(FOG_HEIGHT)),
     .help = "Height at which the fog has its stated density.", .synonyms = WORDS("height")},
    {"falloff", &NUMBER_FIELD, AT(falloff), .initial = {0.1}, .unit = "1/m", LOG_SLIDER(0.001, 5),
     .help = "How fast the fog thins upwards; if negative, downwards.", FOR_MODES(BIT(FOG_HEIGHT)),
     .idle_at_zero = true},
    {"constant_below", &BOOLEAN_FIELD, AT(constant_below), FOR_MODES(BIT(FOG_HEIGHT)),
     .help = "The fog grows no denser below its base.", .advanced = true},
    {"bottom", &NUMBER_FIELD, AT(bottom), .unit = "m", SLIDER(-20, 20),
     .help = "Height below which the fog is full.", FOR_MODES(BIT(FOG_GROUND) | BIT(FOG_RAMP))},
    {"top", &NUMBER_FIELD, AT(top), .initial = {2}, .unit = "m", SLIDER(-20, 50),
     .help = "Height above which there is none.", FOR_MODES(BIT(FOG_GROUND) | BIT(FOG_RAMP))},
    {"shape", &KEYWORD_FIELD, AT(shape), .keywords = WORDS("box", "sphere"),
     .help = "Fills the unit cube before it is placed.", FOR_MODES(BIT(FOG_VOLUME))},
    PLACEMENT_ROWS(AT(placement), FOR_MODES(BIT(FOG_VOLUME))),
    {"softness", &NUMBER_FIELD, AT(softness), FRACTION, FOR_MODES(BIT(FOG_VOLUME)),
     .help = "The outer share of the volume over which it fades."},
    {"distance", &KEYWORD_FIELD, AT(distance), .keywords = WORDS("radial", "planar"),
     .help = "Measured along the ray, or along the view axis.", .idle_at_zero = true,
     FOR_MODES(RANGED | BIT(FOG_EXP) | BIT(FOG_EXP2))},
    {"max_opacity", &NUMBER_FIELD, AT(max_opacity), .initial = {1}, FRACTION,
     .help = "The layer never hides more than this share."},
    {"sky", &NUMBER_FIELD, AT(sky), .initial = {1}, FRACTION,
     .help = "How much of the layer applies to the background."},
    {"noise", &OPTIONAL_FIELD, AT(noise), .table = &NOISE_TABLE, .help = "Makes the fog uneven."},
    {"sun", &OPTIONAL_FIELD, AT(sun), .table = &FOG_SUN_TABLE,
     .help = "Makes it glow towards the sun."},
    {"lamps", &OPTIONAL_FIELD, AT(lamps), .table = &LAMPS_TABLE, FOR_MODES(MEDIA),
     .help = "Makes it glow around point and spot lights."},
    {"scattering", &OPTIONAL_FIELD, AT(scattering), .table = &FOG_SCATTERING_TABLE, FOR_MODES(MEDIA),
     .help = "Makes it a real medium, which scatters and dims the light of all lights. `color`, "
             "`sun` and `lamps` then have no effect."},
    {"grid", &FILE_FIELD, AT(grid), .unset = "even density", FOR_MODES(BIT(FOG_VOLUME)),
     .help = "A 3-D NPY array with the axes `[z][y][x]`, or an OpenVDB file. It fills a box "
             "and multiplies `density`.", .synonyms = WORDS("vdb", "texture")},
    {"forward_scattering", &OPTIONAL_FIELD, AT(forward), .table = &FORWARD_TABLE,
     .synonyms = WORDS("halo", "halos", "blur", "bloom"),
     .help = "For photos: spreads lamps into halos, and softens what is far."},
    {"space", &KEYWORD_FIELD, AT(space), .keywords = WORDS("linear", "srgb"), .advanced = true,
     .help = "Colours are mixed as light, or as encoded values. All layers must agree."},
    {"brightness", &NUMBER_FIELD, AT(brightness), .initial = {1}, NOT_NEGATIVE, SLIDER(0, 4),
     .help = "Multiplies the colour.", .advanced = true},
    {"extinction", &SCALE_FIELD, AT(extinction), .initial = {1, 1, 1}, NOT_NEGATIVE,
     SLIDER(0, 4), .help = "Multiplies the optical depth of red, green and blue.",
     .advanced = true},
    {"inscattering", &SCALE_FIELD, AT(inscattering), .unset = "as `extinction`", NOT_NEGATIVE,
     SLIDER(0, 4), .help = "Factors like those of `extinction`, for the light that the fog adds.",
     .advanced = true},
    {"opacity", &NUMBER_FIELD, AT(opacity), .initial = {1}, FRACTION, .advanced = true,
     .help = "Multiplies the layer's opacity."},
    {"curve", &NUMBER_FIELD, AT(curve), .initial = {1}, POSITIVE, LOG_SLIDER(0.1, 10),
     .help = "Raises the layer's opacity to this power.", .advanced = true},
    {"start_distance", &NUMBER_FIELD, AT(start_distance), NOT_NEGATIVE, .unit = "m", ALONG_RAY,
     SLIDER(0, 200), .help = "There is no fog nearer than this.", .advanced = true},
    {"start_rule", &KEYWORD_FIELD, AT(start_rule), .keywords = WORDS("skip", "scale"), ALONG_RAY,
     .help = "Leave out the fog before `start_distance`, or thin all of it by that share.",
     .advanced = true, .idle_at_zero = true},
    {"end_distance", &NUMBER_FIELD, AT(end_distance), .unset = "no end", FAR_LIMIT, ALONG_RAY,
     .help = "There is no fog beyond this."},
    {"cutoff_distance", &NUMBER_FIELD, AT(cutoff_distance), .unset = "no cut-off", FAR_LIMIT,
     .help = "What lies beyond this gets none of the layer."},
    {"sky_distance", &NUMBER_FIELD, AT(sky_distance), .unset = "infinitely far", FAR_LIMIT,
     .help = "How far away the background is, for this layer."},
    {"pool", &OPTIONAL_FIELD, AT(pool), .table = &POOL_TABLE, .advanced = true,
     .help = "Veils low surfaces, as Godot's height fog does."},
};
// clang-format on

// Meteorological optical range.
static const double CONTRAST_THRESHOLD = 0.05;

static bool settle_ramp_noise(Reader *reader, const json_t *json, FogLayer *layer) {
    if (layer->mode != FOG_RAMP || !layer->noise || layer->noise->kind == NOISE_SURFACE) {
        return true;
    }
    if (is_given(json_object_get(json, "noise"), "kind")) {
        return REFUSE_AT(reader, "noise/kind",
                         "a ramp has no density along the ray; use \"surface\" noise, or the mode "
                         "\"ground\"");
    }
    ((FogNoise *)layer->noise)->kind = NOISE_SURFACE;
    return true;
}

static bool check_layer(Reader *reader, const json_t *json, void *value) {
    FogLayer *layer = value;
    if (is_given(json, "visibility")) {
        double depth = -log(CONTRAST_THRESHOLD);
        layer->density = (layer->mode == FOG_EXP2 ? sqrt(depth) : depth) / layer->density;
    }
    if (layer->grid && layer->shape != SHAPE_BOX) {
        return REFUSE_AT(reader, "grid", "a grid fills a box; leave out \"shape\"");
    }
    if (layer->scattering && layer->space == FOG_SPACE_SRGB) {
        return REFUSE_AT(reader, "space",
                         "a layer with \"scattering\" adds light, so its space is \"linear\"");
    }
    return order_check(reader, json, "start", layer->start, "end", layer->end) &&
           order_check(reader, json, "bottom", layer->bottom, "top", layer->top) &&
           order_check(reader, json, "start_distance", layer->start_distance, "end_distance",
                       layer->end_distance) &&
           placement_check(reader, &layer->placement) && settle_ramp_noise(reader, json, layer);
}

const Table FOG_LAYER_TABLE = {"fog_layer", "Fog layer",
                               "Layers multiply, and their order does not matter.",
                               TABLE_OF(FogLayer, LAYER_ROWS), .check = check_layer};
