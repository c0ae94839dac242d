// Ray marching, for all that has no closed form: noise, grids, shadows and real media.
#include "lib/fog/grid.glsl"
#include "lib/fog/lamp_scattering.glsl"
#include "lib/fog/mixing.glsl"

// From the camera up to some distance.
struct Integrals {
    Attenuation attenuation;
    // Optical depths with and without noise and grids: of the layers that fill space, and of
    // volumes.
    vec4 heterogeneous;
    Blend colors; // with one layer, the share of it that is sunlit
    vec3 glow;
    int lights_met; // a bit for each
};

const Integrals NO_INTEGRALS =
    Integrals(NO_ATTENUATION, vec4(0), Blend(vec3(0), Spectrum(0)), vec3(0), 0);

// A step being chosen: each layer may shorten it.
struct Stride {
    float from, to, coarseness;
};

// The greatest density of the layer around a point of the ray.
float density_bound(Medium m, float at) {
    if (HAS(m, RAMPED)) {
        return 3 * m.layer.inverse_range;
    }
    if (HAS(m, LAYER_HEIGHT)) {
        float height = m.layer.height + point_on(m.ray, at).y;
        height = HAS(m, LAYER_CONSTANT_BELOW) ? max(height, 0.0) : height;
        return m.layer.density * exp(clamp(-m.layer.falloff * height, -60.0, 50.0));
    }
    return m.layer.density * (HAS(m, LAYER_EXP2) ? 2 : 1);
}

// The longest step that resolves a layer from `at` on.
float longest_step(Medium m, float at, float coarseness) {
    float density = max(density_bound(m, at) * largest(vec3(extinction_of(m))), 1e-30);
    // A grid's own values say little about how dense it is, but its cells resolve it.
    float longest = HAS(m, LAYER_GRID)
                        ? ENDLESS
                        : (HAS(m, LAYER_SCATTERS) ? 0.25 : 0.45) * coarseness / density;
    if (HAS(m, LAYER_HEIGHT)) { // towards denser fog
        float rate = -m.layer.falloff * m.ray.direction.y;
        longest = rate > 1e-9 ? min(longest, max(log(0.05 * longest * rate), 1.0) / rate) : longest;
    }
    if (HAS(m, LAYER_3D_NOISE)) {
        // Finer octaves are fainter, and a step that takes next to no light needs none of them.
        float feature = 0.9 / (m.layer.noise_frequency * exp2(0.8 * (m.layer.noise_octaves - 1)));
        longest = min(longest, max(feature, 0.02 / density) * coarseness);
    }
    if (is_volume(m)) {
        float across = 2 / length(by_rows(m.layer.to_volume, vec4(m.ray.direction, 0)));
        float steps = HAS(m, LAYER_GRID) ? clamp(largest(m.layer.grid_size), 32.0, 72.0) : 10.0;
        longest = min(longest, across / steps * sqrt(coarseness));
    }
    return longest * step_scale;
}

void limit_stride(inout Medium m, inout Stride stride) {
    // Layers that need no march of their own still mix their colours with those that do.
    if (HAS(m, LAYER_RAMP) || (!HAS(m, LAYER_MARCHED) && !is_volume(m))) {
        return;
    }
    vec2 span = medium_span(m, m.ray.origin, m.ray.direction);
    float start = start_of(m) + (HAS(m, RAMPED) ? m.layer.start : 0.0);
    span = vec2(max(span.x, start / m.distance_scale),
                min(span.y, min(m.layer.end_distance / m.distance_scale, m.t_max)));
    float from = max(stride.from, span.x), longest = longest_step(m, from, stride.coarseness);
    if (HAS(m, LAYER_GRID)) {
        longest = max(longest, grid_gap(m.layer, point_on(m.ray, from), m.ray.direction));
    }
    // A shaped layer may never hide all, so its steps must end somewhere.
    bool matters = span.y > from && m.opacity > 0 && !(HAS(m, LAYER_SHAPED) && from > slicing.w);
    // A step ends where a layer begins, unless that would leave next to nothing of it.
    bool waits = span.x > stride.from * 1.0001 + 0.02 * min(longest, span.y - span.x);
    stride.to = matters ? min(stride.to, waits ? span.x : min(from + longest, span.y)) : stride.to;
}

// A step being filled in.
struct Gathering {
    Step step;
    vec4 heterogeneous;
    Blend in_shadow, in_sun;
};

void add_to_lobe(inout Lobe lobe, vec3 scattering, float g) {
    lobe.scattering += scattering;
    lobe.g += g * mean(scattering);
}

void gather(inout Medium m, inout Gathering all) {
    if (HAS(m, LAYER_RAMP)) {
        return;
    }
    float from = all.step.from, to = all.step.to;
    float plain = min(optical_depth_between(m, from, to), 1e4) * sign(m.opacity), factor = 1;
    if (HAS(m, LAYER_HETEROGENEOUS)) {
        factor = density_factor(m, point_on(m.ray, 0.5 * (from + to)), to - from);
        vec2 depths = plain * vec2(factor, 1);
        all.heterogeneous += is_volume(m) ? vec4(0, 0, depths) : vec4(depths, 0, 0);
    }
    Spectrum depth = plain * m.gain * extinction_of(m);
    if (HAS(m, LAYER_SHAPED) && HAS(m, LAYER_GRID)) {
        depth *= m.opacity;
    } else if (HAS(m, LAYER_SHAPED)) {
        Spectrum in_front = optical_depth_to(m, from) * extinction_of(m);
        Spectrum before = max(1 - opacity_of(m, in_front), 1e-7);
        Spectrum after = max(1 - opacity_of(m, in_front + plain * extinction_of(m)), 1e-7);
        depth = max(log(before / after), 0.0);
    }
    depth *= factor;
    all.step.within.depth += depth;
    blend_in(all.in_shadow, color_of(m, Spectrum(0)), depth + TRACE);
    blend_in(all.in_sun, color_of(m, Spectrum(1)), depth + TRACE);

    vec3 scattering = depth * m.layer.albedo;
    if (HAS(m, LAYER_SCATTERS)) {
        add_to_lobe(all.step.lobes[is_volume(m) ? VOLUME_LOBE : OPEN_LOBE], scattering,
                    m.layer.anisotropy);
        all.step.within.peak += Spectrum(scattering) * peak_share(m.layer.anisotropy);
        all.step.skylit += scattering * m.layer.ambient;
        all.step.endless += HAS(m, LAYER_EXP) ? scattering : vec3(0);
        all.step.bounded += HAS(m, LAYER_EXP) ? Spectrum(0) : depth;
    }
    if (HAS(m, LAYER_MARCHED_GLOW)) {
        add_to_lobe(all.step.lobes[PAINTED_LOBE], scattering, m.layer.anisotropy);
    }
}

void complete_lobe(inout Lobe lobe) {
    lobe.g /= max(mean(lobe.scattering), 1e-30);
}

vec3 light_so_far(Integrals sums) {
#ifdef ONE_LAYER
    vec3 color = color_of(media[0], Spectrum(blended_color(sums.colors))) * media[0].ceiling;
#else
    vec3 color = blended_color(sums.colors);
#endif
    return from_mixing_space(color * (1 - exp(-sums.attenuation.depth))) + max(sums.glow, 0.0);
}

// Adds the light that real media and `lamps` scatter, and gives the share of the step that the
// first sun reaches. `shafts` is the light that hangs on that share.
float add_scattered_light(Step step, float shafts, inout Integrals sums) {
    complete_lobe(step.lobes[OPEN_LOBE]);
    complete_lobe(step.lobes[VOLUME_LOBE]);
    complete_lobe(step.lobes[PAINTED_LOBE]);
    bool matters = mean(step.within.depth) > 0;
    Attenuation view = mean_view_attenuation(step);
    vec3 middle = point_on(media_ray, 0.5 * (step.from + step.to));
    // How much a change of light shows in the picture, which is more the darker that is so far.
    float contrast = 0.5 * exposure * inversesqrt(0.002 + exposure * mean(light_so_far(sums)));
#ifdef FOG_SUNS
    vec3 unshadowed = scattered_sunlight(step, 0, sun_direction, sun_color, middle, view);
#else
    vec3 unshadowed = vec3(0);
#endif
#ifdef FIRST_SUN_CASTS
    float first_sunlit =
        sunlit_share(first_sun_shadow(), step, (largest(unshadowed) + shafts) * contrast);
    sums.glow += unshadowed * first_sunlit;
#else
    float first_sunlit =
        ANY(LAYER_SHAFTS) ? sunlit_share(first_sun_shadow(), step, shafts * contrast) : 1.0;
    sums.glow += unshadowed;
#endif
    int met = ANY(LAYER_SHAFTS | LAYER_SCATTERS) ? light_bit(0, first_sunlit * min(sun_count, 1)) : 0;
#ifdef FURTHER_FOG_SUNS
    int sun = 1;
    do {
        LightData light = lighting.lights[sun];
        vec3 scattered = scattered_sunlight(step, sun, light.direction, light.color, middle, view);
#ifdef FURTHER_SUN_SHADOWS
        float sunlit = sunlit_share(sun_shadow(light), step, largest(scattered) * contrast);
        sunlit = light.shadow >= 0 ? sunlit : 1.0;
        scattered *= sunlit;
        met |= light_bit(sun, sunlit);
#endif
        sums.glow += scattered;
    } while (++sun < sun_count);
#endif
#if defined(ONE_FOG_LAMP)
    sums.glow += lamplight_in(step, first_lamp(), sun_count, matters ? contrast : 0.0, met);
#elif defined(FOG_LAMPS)
    int lamp = sun_count;
    do {
        sums.glow += lamplight_in(step, lighting.lights[lamp], lamp, matters ? contrast : 0.0, met);
    } while (++lamp < light_count);
#endif
    if (ANY(LAYER_SCATTERS)) {
        sums.glow += indirect_light_in(step, middle, view);
    }
    sums.lights_met |= matters ? met : 0;
    return first_sunlit;
}

// Takes one step from `from` towards `limit`, and gives its end. With `hurried` it goes all the
// way.
float march_step(inout Integrals sums, float from, float limit, bool hurried) {
    Stride stride = Stride(from, limit, coarseness(sums.attenuation));
    EACH_MEDIUM(limit_stride, stride)
    bool hidden = stride.coarseness > 150;
    float to = hurried || hidden ? limit : min(max(stride.to, from * 1.00001), limit);

    const Lobe none = Lobe(vec3(0), 0.0);
    Gathering all = Gathering(Step(from, to, sums.attenuation, NO_ATTENUATION,
                                   Lobe[](none, none, none), vec3(0), vec3(0), Spectrum(0)),
                              vec4(0), NO_BLEND, NO_BLEND);
    EACH_MEDIUM(gather, all)
    all.step.to = min(to, 1e4 * (from + slicing.y)); // an endless step is lit as its beginning is
    Spectrum taken = exp(-sums.attenuation.depth) * (1 - exp(-all.step.within.depth));
    vec3 shafts = (all.in_sun.light - all.in_shadow.light) / max(all.in_sun.weight, TRACE) * taken;
    float sunlit = add_scattered_light(all.step, ANY(LAYER_SHAFTS) ? largest(shafts) : 0.0, sums);

#ifdef ONE_LAYER
    vec3 color = vec3(sunlit);
    if (!ANY(LAYER_SHAPED)) { // fog beyond the greatest opacity is not seen
        float last = 1 - media[0].ceiling / max(media[0].opacity, 1e-9);
        taken = clamp(exp(-sums.attenuation.depth) - last, Spectrum(0), taken);
    }
#else
    vec3 color = blended_color(all.in_sun);
    color = ANY(LAYER_SHAFTS) ? mix(blended_color(all.in_shadow), color, sunlit) : color;
#endif
    blend_in(sums.colors, color, taken + TRACE);
    sums.heterogeneous += all.heterogeneous;
    sums.attenuation.depth += all.step.within.depth;
    sums.attenuation.peak += all.step.within.peak;
    return to;
}

void scale_heterogeneous_layer(inout Medium m, inout vec2 gains) {
    m.gain *= !HAS(m, LAYER_HETEROGENEOUS) ? 1.0 : is_volume(m) ? gains.y : gains.x;
}

// Gives the layers the optical depth that noise and grids make of their closed forms on this ray.
void apply_heterogeneity(vec4 depths) {
    vec2 gains = (depths.xz + TRACE) / (depths.yw + TRACE);
    EACH_LAYER(VISIT_LAYER, scale_heterogeneous_layer, gains)
    volumes_gain = gains.y;
}
