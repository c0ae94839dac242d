#include "passes/passes.h"

static void add_lobes(Defines *defines, unsigned lobes) {
    defines_flag(defines, "SHEEN", lobes & LOBE_SHEEN);
    defines_flag(defines, "CLEARCOAT", lobes & LOBE_CLEARCOAT);
    defines_flag(defines, "IRIDESCENCE", lobes & LOBE_IRIDESCENCE);
    defines_flag(defines, "ANISOTROPY", lobes & LOBE_ANISOTROPY);
    defines_flag(defines, "TRANSMISSION", lobes & LOBE_TRANSMISSION);
}

bool shade_pass(const Drawing *drawing, const MappedBuffer *gbuffer, int fragment_texels,
                LitBatch *lit, Error *error) {
    Passes *passes = drawing->passes;
    const Frame *frame = drawing->frame;
    const Lighting *lighting = &frame->lighting;
    Rows rows = surface_rows(&lit->batch);
    if (!rows.count) {
        return true;
    }
    Defines defines = pass_defines(frame, "SHADE_PASS");
    defines_add(&defines, "FRAGMENT_TEXELS %d", fragment_texels);
    defines_flag(&defines, "SUN_SHADOWS", frame->shadows.first_sun_casts);
    defines_flag(&defines, "FURTHER_SUN_SHADOWS", frame->shadows.further_suns_cast);
    defines_flag(&defines, "LAMP_SHADOWS", frame->shadows.of_lamps.count);
    bool further_lights = lighting->count > (lighting->sun ? 1 : 0);
    defines_flag(&defines, "FURTHER_LIGHTS", further_lights);
    // A black sky adds nothing. Only the plainest programs gain enough by leaving it out.
    bool is_plainest = !further_lights && fragment_texels == BASIC_TEXELS;
    defines_flag(&defines, "SKY_LIGHT", (lighting->by_sky || !is_plainest) && !lighting->panorama);
    defines_flag(&defines, "PANORAMA_LIGHT", lighting->panorama);
    defines_flag(&defines, "STUDIO_LIGHT", lighting->in_studio);
    add_lobes(&defines, frame->world->lobes);
    if (frame->fog->bits & LAYER_DIMS) {
        fog_add_defines(&defines, frame->fog);
    }
    bool is_short = !further_lights && !lighting->panorama && !(frame->fog->bits & LAYER_DIMS) &&
                    fragment_texels <= EXTENDED_TEXELS;
    mapped_buffer_bind(gbuffer, SOURCE_IMAGE);
    bool has_glass = frame->world->lobes & LOBE_TRANSMISSION;
    if (has_glass) {
        target_ensure(&lit->passages, target_picture(GL_RGBA32UI, BATCH_WIDTH,
                                                     (int)(lit->batch.capacity / BATCH_WIDTH)));
        gl.BindImageTexture(PASSAGE_IMAGE, lit->passages.texture, 0, GL_FALSE, 0, GL_WRITE_ONLY,
                            GL_RGBA32UI);
    }
    bool drawn =
        fragment_list_draw(&passes->device, &(ListProgram){"shade.frag", defines, is_short},
                           &lit->fragments, (Rows[2]){rows}, error);
    if (has_glass) {
        gl.MemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
    }
    return drawn;
}
