// All that marched fog works out before any fragment is drawn: first the light, in the world, and
// then the froxel grid, along the camera's rays.
#include "base/poisson.h"
#include "frame/fog_steps.h"
#include "frame/fog_walls.h"
#include "passes/passes.h"
#include "raster/depth_map.h"

// A compute shader in shaders/fog.
typedef struct Kernel {
    const char *name;
    int local_size[3]; // as the shader declares it
    bool is_general;   // one program serves all fog
} Kernel;

static const Kernel DEEP_SHADOWS = {"fog/deep_shadows.comp", {4, 2, 1}, false},
                    SKYLIGHT = {"fog/skylight.comp", {2, 2, 2}, false},
                    CELLS = {"fog/diffusion_cells.comp", {2, 2, 2}, false},
                    OUTLINE = {"fog/diffusion_outline.comp", {4, 2, 1}, true},
                    SYSTEM = {"fog/diffusion_system.comp", {4, 2, 1}, true},
                    FLUX = {"fog/diffusion_flux.comp", {4, 2, 1}, true},
                    SWEEP = {"fog/ordinates_sweep.comp", {8, 1, 1}, true},
                    MOMENTS = {"fog/ordinates_moments.comp", {4, 2, 1}, true},
                    FROXELS = {"fog/froxels.comp", {4, 2, 1}, false},
                    SMOOTH_SLICES = {"fog/smooth_slices.comp", {8, 1, 1}, true},
                    SMOOTH_CELLS = {"fog/smooth_cells.comp", {8, 1, 1}, true};

static bool run(const Drawing *drawing, const Kernel *kernel, int x, int y, int z, Error *error) {
    Defines defines = {0};
    if (!kernel->is_general) {
        fog_add_defines(&defines, drawing->frame->fog);
        defines_flag(&defines, "ORTHOGRAPHIC", drawing->frame->view.orthographic);
        fog_add_shadow_defines(&defines, drawing->frame->fog, &drawing->frame->shadows);
    }
    if (!programs_use(&drawing->passes->device.programs, NULL, kernel->name, &defines, error)) {
        return false;
    }
    const int *local = kernel->local_size;
    gl.DispatchCompute((GLuint)howmany(x, local[0]), (GLuint)howmany(y, local[1]),
                       (GLuint)howmany(z, local[2]));
    gl.MemoryBarrier(GL_ALL_BARRIER_BITS);
    return true;
}

static bool run_on_lattice(const Drawing *drawing, const Kernel *kernel, Error *error) {
    return run(drawing, kernel, LATTICE_SIZE, LATTICE_SIZE, LATTICE_SIZE, error);
}

static void bind_image(const Target *target, GLuint image_unit) {
    gl.BindImageTexture(image_unit, target->texture, 0, GL_TRUE, 0, GL_READ_WRITE,
                        target->shape.format);
}

// The next kernel writes it, and later shaders sample it.
static void set_output(Target *target, TargetShape shape, GLuint unit) {
    target_ensure(target, shape);
    bind_image(target, FOG_OUTPUT_IMAGE);
    gl.BindTextureUnit(unit, target->texture);
}

static TargetShape lattice_shape(int planes) {
    return (TargetShape){GL_TEXTURE_3D, GL_RGBA32F, LATTICE_SIZE, LATTICE_SIZE,
                         planes * LATTICE_SIZE};
}

static void write_plane(const Target *image, int plane, const void *cells) {
    gl.TextureSubImage3D(image->texture, 0, 0, 0, plane * LATTICE_SIZE, LATTICE_SIZE, LATTICE_SIZE,
                         LATTICE_SIZE, GL_RGBA, GL_FLOAT, cells);
}

// The shaders have set up a linear system, and get its solution back.
static void solve_diffusion(const Target *image, Arena *arena) {
    enum { PLANES = DIFFUSION_RIGHT_SIDE + 1 - DIFFUSION_COUPLING };
    Float4 *planes = arena_alloc_raw(arena, (size_t)PLANES * LATTICE_CELLS, sizeof *planes);
    gl.GetTextureSubImage(image->texture, 0, 0, 0, DIFFUSION_COUPLING * LATTICE_SIZE, LATTICE_SIZE,
                          LATTICE_SIZE, PLANES * LATTICE_SIZE, GL_RGBA, GL_FLOAT,
                          (size_t)PLANES * LATTICE_CELLS * sizeof *planes, planes);
    PoissonSystem system = {
        .side = LATTICE_SIZE,
        .coupling = planes,
        .diagonal = planes + (size_t)(DIFFUSION_DIAGONAL - DIFFUSION_COUPLING) * LATTICE_CELLS,
        .right_side = planes + (size_t)(DIFFUSION_RIGHT_SIDE - DIFFUSION_COUPLING) * LATTICE_CELLS};
    write_plane(image, DIFFUSION_FLUENCE, poisson_solve(&system, arena));
}

// Where no light casts shadows, all of it passes through objects.
static const vec4 *find_walls(const Drawing *drawing) {
    const Frame *frame = drawing->frame;
    const Shadows *shadows = &frame->shadows;
    bool solid = shadows->first_sun_casts || shadows->further_suns_cast || shadows->of_lamps.count;
    return fog_walls_find(&frame->fog->data.lattice, frame->view.eye,
                          solid ? frame->world : &(World){0}, drawing->passes->resources,
                          drawing->arena);
}

static bool diffuse_light(const Drawing *drawing, Error *error) {
    FogResources *resources = &drawing->passes->fog;
    target_ensure(&resources->diffusion, lattice_shape(DIFFUSION_PLANES));
    write_plane(&resources->diffusion, DIFFUSION_WALLS, find_walls(drawing));
    bind_image(&resources->diffusion, FOG_OUTPUT_IMAGE);
    bind_image(&resources->diffusion, FOG_INPUT_IMAGE);
    if (!run_on_lattice(drawing, &CELLS, error) || !run_on_lattice(drawing, &OUTLINE, error) ||
        !run_on_lattice(drawing, &SYSTEM, error)) {
        return false;
    }
    solve_diffusion(&resources->diffusion, drawing->arena);
    return run_on_lattice(drawing, &FLUX, error);
}

static bool sweep_light(const Drawing *drawing, Error *error) {
    enum { SWEEPS = 4 };
    FogResources *resources = &drawing->passes->fog;
    target_ensure(&resources->radiances,
                  (TargetShape){GL_TEXTURE_3D, GL_RGBA32F, ORDINATES * LATTICE_SIZE, LATTICE_SIZE,
                                LATTICE_SIZE});
    target_ensure(&resources->faces, (TargetShape){GL_TEXTURE_2D, GL_RGBA32F,
                                                   ORDINATES * LATTICE_SIZE, LATTICE_SIZE + 1, 1});
    bind_image(&resources->radiances, FOG_RADIANCE_IMAGE);
    bind_image(&resources->faces, FOG_FACES_IMAGE);
    set_output(&resources->lattice, lattice_shape(LATTICE_PLANES), LATTICE_UNIT);
    bool good = true;
    for (int i = 0; good && i < SWEEPS; i++) {
        good = run(drawing, &SWEEP, ORDINATES, 1, 1, error) &&
               run_on_lattice(drawing, &MOMENTS, error);
    }
    return good;
}

static bool prepare_light(const Drawing *drawing, Error *error) {
    FogResources *resources = &drawing->passes->fog;
    const FogLighting *lighting = &drawing->frame->fog->lighting;
    int size = (int)lighting->volumes.size, maps = lighting->deep_shadows;
    if (maps) {
        set_output(&resources->deep_shadows,
                   (TargetShape){GL_TEXTURE_3D, GL_R32F, size, size, maps * size},
                   DEEP_SHADOWS_UNIT);
        if (!run(drawing, &DEEP_SHADOWS, size, size, maps, error)) {
            return false;
        }
    }
    if (lighting->skylight) {
        set_output(&resources->lattice, lattice_shape(LATTICE_PLANES), LATTICE_UNIT);
        return run_on_lattice(drawing, &SKYLIGHT, error);
    }
    return !lighting->multiple || (diffuse_light(drawing, error) && sweep_light(drawing, error));
}

// NULL on failure.
static const uint32_t *wanted_slices(const Drawing *drawing, Error *error) {
    const Frame *frame = drawing->frame;
    const FroxelData *froxels = &frame->fog->data.froxels;
    if (!frame->world->instances.count) {
        return frame->fog->resolved_slices;
    }
    View grid = fog_froxel_view(froxels, &frame->view);
    size_t rays = (size_t)grid.width * (size_t)grid.height;
    float *depths = arena_alloc_raw(drawing->arena, rays, sizeof *depths);
    DrawSources sources = draw_sources(drawing);
    if (!depth_map_draw(&sources, &grid, &(DrawOptions){DRAW_COLOR, 1, false, INFINITY}, depths,
                        error)) {
        return NULL;
    }
    uint32_t *slices =
        arena_copy(drawing->arena, frame->fog->resolved_slices, 4 * rays * sizeof *slices);
    fog_drop_hidden_slices(froxels, &grid, depths, slices);
    return slices;
}

static bool fill_froxels(const Drawing *drawing, Error *error) {
    FogResources *resources = &drawing->passes->fog;
    const FogPlan *plan = drawing->frame->fog;
    const FroxelData *froxels = &plan->data.froxels;
    int columns = (int)froxels->columns, rows = (int)froxels->rows;
    int sets = froxels->sky_offset > 0 ? 2 : 1;
    // Room for whole groups of invocations, and no side that is a power of two.
    int width = roundup(columns, 8) + 1, height = roundup(rows, 2) + 1;
    const uint32_t *wanted = wanted_slices(drawing, error);
    if (!wanted) {
        return false;
    }
    TargetShape bits = {GL_TEXTURE_2D, GL_RGBA32UI, width, height, 1};
    target_ensure(&resources->smooth_slices, bits);
    gl.TextureSubImage2D(resources->smooth_slices.texture, 0, 0, 0, columns, rows, GL_RGBA_INTEGER,
                         GL_UNSIGNED_INT, wanted);
    bind_image(&resources->smooth_slices, FOG_INPUT_IMAGE);
    set_output(&resources->froxels,
               (TargetShape){GL_TEXTURE_2D_ARRAY, GL_RGBA32F, width, height,
                             fog_froxel_planes(plan) * sets * FROXEL_SLICES},
               FROXELS_UNIT);
    if (!run(drawing, &FROXELS, width - 1, height - 1, sets, error)) {
        return false;
    }
    bind_image(&resources->froxels, FOG_INPUT_IMAGE);
    bind_image(&resources->smooth_slices, FOG_OUTPUT_IMAGE);
    if (!run(drawing, &SMOOTH_SLICES, columns, rows, 1, error)) {
        return false;
    }
    bind_image(&resources->smooth_slices, FOG_INPUT_IMAGE);
    set_output(&resources->smooth_cells, bits, SMOOTH_SLICES_UNIT);
    return run(drawing, &SMOOTH_CELLS, columns - 1, rows - 1, 1, error);
}

bool march_pass(const Drawing *drawing, Error *error) {
    const Frame *frame = drawing->frame;
    if (!(frame->fog->bits & LAYER_MARCHED) || frame->is_data) {
        return true;
    }
    return prepare_light(drawing, error) && fill_froxels(drawing, error);
}
