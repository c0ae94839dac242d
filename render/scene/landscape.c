// Terrain, and copies scattered over it.
#include "scene/tables.h"

// clang-format off
#define NOISE_ONLY .excludes = WORDS("height_map")

static const Field TERRAIN_ROWS[] = {
    {"height_map", &FILE_FIELD, offsetof(Terrain, height_map), .unset = "seeded noise",
     .help = "A grey picture: black is y = 0, and white is y = 1."},
    {"resolution", &INTEGER_FIELD, offsetof(Terrain, resolution), .initial = {128}, RANGE(2, 2048),
     SLIDER(16, 512), .help = "Cells along a side."},
    {"seed", &INTEGER_FIELD, offsetof(Terrain, seed), SEED, .help = "Picks the hills.", NOISE_ONLY},
    {"frequency", &NUMBER_FIELD, offsetof(Terrain, frequency), .initial = {3}, RANGE(0, 1024),
     .above_min = true, SLIDER(1, 16), .help = "Hills along a side.", NOISE_ONLY},
    {"octaves", &INTEGER_FIELD, offsetof(Terrain, octaves), .initial = {5}, RANGE(1, 10),
     SLIDER(1, 10), .help = "Levels of ever finer detail.", NOISE_ONLY},
    {"gain", &NUMBER_FIELD, offsetof(Terrain, gain), .initial = {0.5}, FRACTION, NOISE_ONLY,
     .help = "Each octave's height, as a share of the one before."},
    {"valley", &NUMBER_FIELD, offsetof(Terrain, valley), FRACTION,
     .help = "How deeply a valley along Z is cut."},
};

#define AT(member) offsetof(Scatter, member)

static const Field SCATTER_ROWS[] = {
    {"count", &INTEGER_FIELD, AT(count), .initial = {100}, NOT_NEGATIVE, LOG_SLIDER(1, 20000),
     .help = "How many copies."},
    {"seed", &INTEGER_FIELD, AT(seed), SEED, .help = "Picks the places."},
    {"center", &VEC3_FIELD, AT(center), .unit = "m", .help = "Middle of the area."},
    {"size", &VEC2_FIELD, AT(size), .initial = {100, 100}, NOT_NEGATIVE, .unit = "m",
     .help = "Extent of the area along X and Z.", .synonyms = WORDS("area")},
    {"clearing", &NUMBER_FIELD, AT(clearing), NOT_NEGATIVE, .unit = "m", SLIDER(0, 50),
     .help = "Radius kept free around the middle."},
    {"scale", &VEC2_FIELD, AT(scale), .initial = {1, 1}, POSITIVE,
     .help = "Least and greatest size of a copy."},
    {"turn", &BOOLEAN_FIELD, AT(turn), .initial = {true},
     .help = "Gives each copy a random rotation about Y."},
    {"color_variation", &NUMBER_FIELD, AT(color_variation), FRACTION,
     .help = "How much darker a copy may be."},
    {"on", &TEXT_FIELD, AT(on), .help = "Name of an earlier terrain that the copies stand on."},
};
// clang-format on

const Table TERRAIN_TABLE = {"terrain", "Terrain",
                             "Hills that fill the unit square in XZ, from y = 0 up to at most 1.",
                             TABLE_OF(Terrain, TERRAIN_ROWS)};

static bool check_scatter(Reader *reader, UNUSED const json_t *json, void *value) {
    const Scatter *scatter = value;
    if (scatter->scale[0] > scatter->scale[1]) {
        return REFUSE_AT(reader, "scale", "\"scale\" is [least, greatest]; swap the two");
    }
    // Places are drawn until one is free, so the corners must keep a fair share.
    double widest = 0.45 * hypot(scatter->size[0], scatter->size[1]);
    return scatter->clearing <= widest ||
           REFUSE_AT(reader, "clearing",
                     "the clearing leaves no room for copies; keep it within %.4g, or give a "
                     "larger \"size\"",
                     widest);
}

const Table SCATTER_TABLE = {
    "scatter", "Scatter",
    "Copies at seeded random places. Each is the object as placed, then scaled, turned and moved.",
    TABLE_OF(Scatter, SCATTER_ROWS), .check = check_scatter};
