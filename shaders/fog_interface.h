// The fog's part of interface.h, which is likewise both C and GLSL. Positions are in metres from
// the camera, along the world's axes. Members are ordered so that C lays them out as std140 does.
// NOLINTBEGIN(modernize-macro-to-enum): GLSL has no enums

#define VOLUMES_BINDING 8
#define LIGHT_VOLUMES_BINDING 9

// The fog has the texture units 9 to 12 and 20 to 22, and the image units 0 and 1. Its sweeps
// borrow two more before any fragment is drawn.
#define VOLUME_TILES_UNIT 9
#define FROXELS_UNIT 10
#define SMOOTH_SLICES_UNIT 11
#define DEEP_SHADOWS_UNIT 12
#define GRID_CELLS_UNIT 20
#define GRID_GAPS_UNIT 21
#define LATTICE_UNIT 22
#define FOG_OUTPUT_IMAGE 0
#define FOG_INPUT_IMAGE 1
#define FOG_RADIANCE_IMAGE 2
#define FOG_FACES_IMAGE 5

#define LAYER_SLOTS 8
#define VOLUME_SLOTS 64 // and one more that is empty
#define VOLUME_TILE_SIZE 16
#define FROXEL_SLICES 48
#define GRID_BLOCK_SIZE 8 // cells along a side of the blocks by which empty space is skipped
#define LATTICE_SIZE 36   // cells along a side

// What a fog layer does. The first eight are 1 << FogMode.
#define LAYER_SMOOTHSTEP 0x1
#define LAYER_LINEAR 0x2
#define LAYER_EXP 0x4
#define LAYER_EXP2 0x8
#define LAYER_HEIGHT 0x10
#define LAYER_GROUND 0x20
#define LAYER_RAMP 0x40
#define LAYER_BOX 0x80
#define LAYER_SPHERE 0x100
#define LAYER_SOFT_BOX 0x200
#define LAYER_CONSTANT_BELOW 0x400
#define LAYER_CURVE 0x800
#define LAYER_START_SCALES 0x1000
#define LAYER_TINTED 0x2000 // its extinction is not 1
#define LAYER_INSCATTERING 0x4000
#define LAYER_POOL 0x8000
#define LAYER_SURFACE_NOISE 0x10000
#define LAYER_3D_NOISE 0x20000
#define LAYER_SUN_PHYSICAL 0x40000
#define LAYER_SUN_POWER 0x80000
#define LAYER_SUN_START 0x100000
#define LAYER_SHAFTS 0x200000
#define LAYER_GLOW 0x400000          // `lamps`, integrated apart from the march
#define LAYER_DIMS 0x800000          // lamps' light and, if it scatters, suns' too
#define LAYER_MARCHED_GLOW 0x1000000 // `lamps`, with shadows or grids in the way
#define LAYER_SCATTERS 0x2000000     // a real medium
#define LAYER_GRID 0x4000000
#define LAYER_SHAPED 0x8000000 // its opacity is not 1 − exp(−optical depth); set only for the march
#define LAYER_VOLUME (LAYER_BOX | LAYER_SOFT_BOX | LAYER_SPHERE)
#define LAYER_LIT (LAYER_SUN_PHYSICAL | LAYER_SUN_POWER | LAYER_INSCATTERING)
#define LAYER_HETEROGENEOUS (LAYER_3D_NOISE | LAYER_GRID)
#define LAYER_MARCHED (LAYER_HETEROGENEOUS | LAYER_SHAFTS | LAYER_MARCHED_GLOW | LAYER_SCATTERS)

// What the lattice's texture holds, each LATTICE_SIZE deep: skylight, or the diffuse light.
#define LATTICE_PLANES 3

// The planes of the image in which the diffusion equation is set up, each LATTICE_SIZE deep.
#define DIFFUSION_ABSORPTION 0 // σa; w: the extinction, to tell where there is no fog
#define DIFFUSION_TRANSPORT 1  // σa + (1 − g) σs; w: 1 if the cell belongs to the medium
#define DIFFUSION_SOURCE 2
#define DIFFUSION_DRIFT 3 // the source's first moment
#define DIFFUSION_WALLS                                                                            \
    4 // for each axis, 1 if a surface lies between this cell and the next; w: how much the cell
      // counts in interpolation
#define DIFFUSION_COUPLING 5 // with the next cell; a plane for each axis
#define DIFFUSION_DIAGONAL 8
#define DIFFUSION_RIGHT_SIDE 9
#define DIFFUSION_FLUENCE 10    // the solution
#define DIFFUSION_NORMAL 11     // of the medium's surface
#define DIFFUSION_SCATTERING 12 // outside the forward peak; w: its mean cosine
#define DIFFUSION_EMISSION                                                                         \
    13 // the radiance that a metre adds, and in the next plane its first moment
#define DIFFUSION_EXTINCTION 15 // outside the forward peak; w: 1 / the cell's width
#define DIFFUSION_PLANES 16
#define ORDINATES 32 // directions along which light is swept through the lattice
// NOLINTEND(modernize-macro-to-enum)

struct LayerData {
    VEC3 color;
    float density;

    float start, inverse_range, planar; // of the distance modes; `planar` is 0 or 1
    float height;                       // of the camera, over the base or the bottom
    float falloff, thickness, softness;
    int bits;
    float start_distance, end_distance, cutoff_distance, sky_distance;
    float opacity, max_opacity, sky, curve;

    VEC3 extinction;
    float pool_height; // of the camera over it
    VEC3 inscattering;
    float pool_density;
    VEC3 sunlight;
    float sun_shape; // the anisotropy or the exponent
    VEC3 albedo;     // or the strength of `lamps`
    float anisotropy;
    float ambient; // multiplies the surroundings' light that it scatters

    VEC3 noise_origin; // the camera, in lattice units
    float noise_frequency;
    float noise_gain, noise_octaves;
    int noise_seed;
    float sun_start_distance;

    VEC3 grid_size;
    float grid_offset; // of its first slice, in the texture that holds all grids
    vec4 to_volume[3]; // rows, to coordinates that run from −1 to 1 across it
};

// Slice k of the froxel grid lies at the distance near + scale · (exp(k · growth) − 1).
struct FroxelData {
    float near, scale, growth;
    float far;        // beyond which shaped layers need no more steps
    float sky_offset; // FROXEL_SLICES if the background has slices of its own, else 0
    float columns, rows;
    float column_spacing, row_spacing; // in pixels
    float tolerance; // of the second difference between rays; interpolation errs by a quarter of it
};

// The world-space lattice for skylight and diffuse light. Along each axis, cell i begins at
// focus + scale · sinh(first + i · step).
struct LatticeData {
    VEC3 focus;
    float empty_below; // an extinction that counts as no fog
    VEC3 scale;
    float open_sides; // 0 if the fog goes on beyond them
    VEC3 first;
    float thinning; // multiplies the densities that multiple scattering is solved for
    VEC3 step;
    float deepening; // how many metres deeper a unit of optical depth lies for that
};

struct FogData {
    vec4 to_sun;
    int sun_count, light_count;
    int dimming_low, dimming_high; // a bit for each volume that dims light

    float first_mixing_step, mixing_tolerance;
    float glow_steps_per_radian, glow_free_path;

    float step_scale; // of the march: 1 at the default quality, and less when finer
    // Limits that keep a shader's loops within what llvmpipe allows: steps along one ray, samples
    // of a light in one step, and steps through one layer for its exact transmittance.
    int most_steps, most_samples, most_exact_steps;

    LatticeData lattice;
    FroxelData froxels;
    LayerData layers[LAYER_SLOTS];
};

// Where a light's deep shadow map lies.
struct DeepShadowData {
    // Rows. For a sun, to coordinates from 0 to 1 across the map and along the light. For a lamp,
    // the axes of its view.
    vec4 to_map[3];
    float spread;      // of a lamp's map: the sine of a quarter of the angle across it
    float near, depth; // in metres
};

struct LightVolumesData {
    VEC3 extinction; // of the heterogeneous layers, which the maps take to be alike in these
    float size;      // texels along a side of one map
    VEC3 albedo;
    float anisotropy;
    DeepShadowData maps[DECLARED_LIGHTS];
};
