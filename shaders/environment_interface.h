// The layout of the environment map, for C and GLSL. It is one texture: the panorama as surfaces of
// roughness 0.1, 0.2, ... 1 mirror it, one level below the other, and then the sharp panorama as
// level 0. Each is twice as wide as high, with one more column on either side so that it wraps.
// NOLINTBEGIN(modernize-macro-to-enum): GLSL has no enums
#define ENVIRONMENT_LEVELS 10      // blurred ones
#define ENVIRONMENT_FIRST_ROWS 256 // of level 1; each later one has half as many, down to
#define ENVIRONMENT_FEWEST_ROWS 32
#define ENVIRONMENT_BLURRED_ROWS 672
#define ENVIRONMENT_GROUP 8 // texels of a row in a work group of the prefilter
// NOLINTEND(modernize-macro-to-enum)
