#include "scene/tables.h"

// clang-format off
#define AT(member) offsetof(Material, member)

static const Field MATERIAL_ROWS[] = {
    {"color", &COLOR_FIELD, AT(color),
     .unset = "#cccccc, or white for glass and with a texture or vertex colours",
     .help = "Base colour.", .synonyms = WORDS("albedo", "diffuse")},
    {"roughness", &NUMBER_FIELD, AT(roughness), FRACTION,
     .unset = "0.8, or 0 for glass, or 1 with `metallic_roughness_texture`",
     .help = "0 is a mirror, and 1 is matte."},
    {"metallic", &NUMBER_FIELD, AT(metallic), FRACTION, .help = "1 for bare metal.",
     .unset = "0, or 1 with `metallic_roughness_texture`", .synonyms = WORDS("metalness")},
    {"emissive", &COLOR_FIELD, AT(emissive), .unset = "black, or white with an emissive texture",
     .help = "Light that the surface gives off. It lights nothing else."},
    {"emissive_intensity", &NUMBER_FIELD, AT(emissive_intensity), .unset = "1", NOT_NEGATIVE,
     SLIDER(0, 10), .help = "Multiplies `emissive`."},
    {"opacity", &NUMBER_FIELD, AT(opacity), .unset = "1", FRACTION,
     .help = "Below 1 the surface is blended, and fogged at its own depth.",
     .synonyms = WORDS("alpha", "transparent")},
    {"alpha_cutoff", &NUMBER_FIELD, AT(alpha_cutoff), .unset = "none", FRACTION,
     .help = "Texels with less alpha are cut out instead of blended.",
     .synonyms = WORDS("alpha_test")},
    {"transmission", &NUMBER_FIELD, AT(transmission), .unset = "0", FRACTION,
     .help = "1 is glass: it reflects, and what lies behind it shows through, tinted by `color`.",
     .synonyms = WORDS("glass")},
    {"ior", &NUMBER_FIELD, AT(ior), .unset = "1.5", RANGE(1, 1000), SLIDER(1, 2.5),
     .help = "Index of refraction, which also sets how much a non-metal reflects.",
     .title = "IOR", .synonyms = WORDS("refraction")},
    {"thickness", &NUMBER_FIELD, AT(thickness), .unset = "1 for a closed shape, else 0",
     NOT_NEGATIVE, SLIDER(0, 2),
     .help = "How far refracted light travels in glass, before `scale`. 0 is a thin wall."},
    {"unlit", &TOGGLE_FIELD, AT(unlit), .unset = "false",
     .help = "Shows the colour as it is, whatever the lights."},
    {"flat", &TOGGLE_FIELD, AT(flat), .unset = "false",
     .help = "Shades each triangle with its own normal."},
    {"texture", &FILE_FIELD, AT(texture), .help = "Multiplies the base colour.",
     .synonyms = WORDS("map")},
    {"normal_texture", &FILE_FIELD, AT(normal_texture), .synonyms = WORDS("normal_map"),
     .help = "A normal map in tangent space."},
    {"metallic_roughness_texture", &FILE_FIELD, AT(metallic_roughness_texture),
     .help = "Roughness in green and metalness in blue, as in glTF."},
    {"occlusion_texture", &FILE_FIELD, AT(occlusion_texture),
     .help = "Ambient occlusion in red."},
    {"emissive_texture", &FILE_FIELD, AT(emissive_texture), .help = "Multiplies `emissive`."},
    {"texture_repeat", &VEC2_FIELD, AT(texture_repeat), .unset = "[1, 1]",
     .help = "How often the textures repeat along u and v."},
};
// clang-format on

const Table MATERIAL_TABLE = {
    "material", "Material",
    "glTF's metallic-roughness surface. A field that is left out comes from the enclosing group, "
    "then the model's own material, then the default.",
    TABLE_OF(Material, MATERIAL_ROWS)};
