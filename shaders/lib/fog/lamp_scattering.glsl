// The light of point and spot lights that one step of the march scatters towards the camera.
#include "lib/fog/blurred_cone.glsl"
#include "lib/fog/lamps.glsl"
#include "lib/fog/scattering.glsl"

vec3 scattered_from_lamp(Step step, float cosine, Attenuation view, Attenuation light, DirectParts parts) {
    vec3 sum = scattered_by_media(step, cosine, view, light, parts);
    if (has_lobe(PAINTED_LOBE)) {
        Lobe lobe = step.lobes[PAINTED_LOBE];
        sum += lobe.scattering * exp(-view.depth - light.depth) *
               (henyey_greenstein(lobe.g, cosine) * parts.straight);
    }
    return sum;
}

// Each turn within the forward peak moves light sideways, by more the farther it then goes (Eyges
// 1948, "Multiple scattering with energy loss"). On the way from a spot that blurs its cone. On the
// way to the camera it also blurs the bright fog around the lamp. The factors are fitted to a
// Monte Carlo solution for endless fog.
struct Blur {
    BlurredCone cone;
    float angle, start; // on the way to the camera, and where along the ray that fog begins
};

Blur blur_of(Step step, LightData lamp, Attenuation from_lamp) {
    float turn = pow(1 - max(step.lobes[OPEN_LOBE].g, step.lobes[VOLUME_LOBE].g), 0.7);
    float to_camera = max(mean(step.before.peak + 0.5 * step.within.peak), 0.0);
    float steps_in_front = mean(step.before.peak) / max(mean(step.within.peak), 1e-9);
    float start = max(step.from - steps_in_front * (step.to - step.from), 0.0);
    return Blur(blurred_cone(lamp, 0.65 * turn * sqrt(turns_if_any(mean(from_lamp.peak) + to_camera))),
                0.6 * turn * sqrt(to_camera), start);
}

// What a Gaussian blur multiplies 1 / r² by: 2x times Dawson's integral of x, as a rational function.
float softened(float radius, float blur) {
    float x2 = min(square(radius / max(blur, 1e-6)), 1e6);
    return x2 * (2 + x2) / (1 + x2 * (1 + x2));
}

// A spot's straight light is integrated apart from the rest, since it has sharp edges.
const int STRAIGHT = 1, TURNED = 2;

// At `distance` along the ray, which is `radius` from the lamp towards `away`.
DirectParts parts_at(int which, Blur blur, float distance, float radius, vec3 away, float cosine) {
    DirectParts parts = DirectParts(which != TURNED ? 1.0 : 0.0, which != STRAIGHT ? 1.0 : 0.0, 0.0, cosine);
    if (which == TURNED) {
        parts.aureole = share_of(blur.cone, away);
        parts.wide_cosine = -dot(heading_in(blur.cone, away), media_ray.direction);
    }
    parts.wide = parts.aureole * softened(radius, blur.angle * (distance - blur.start));
    return parts;
}

// The froxel grid has few rays, and noise in them would show as blotches.
#ifdef FOG_PASS
const float SHADOW_OVERSAMPLING = 1;
#else
const float SHADOW_OVERSAMPLING = 2;
#endif

// Adds the lamp to `met` if it reaches the step. `contrast` is how much a unit of light shows.
vec3 direct_lamplight(Step step, LightData spot, int index, int which, float contrast,
                      inout int met) {
    LightData lamp = which == TURNED ? without_cone(spot) : spot;
    Arc arc = arc_past(lamp, media_ray, step.from, step.to);
    float per_metre = 1 / max(step.to - step.from, 1e-9);
    vec3 to_closest = point_on(media_ray, arc.closest) - lamp.position.xyz;

    // The light's attenuation is found once, and taken to grow with the distance from the lamp.
    vec2 middle = rotation_by(0.5 * arc.angle) * arc.heading;
    float middle_radius = arc.miss / max(middle.x, 1e-6);
    Attenuation to_middle = lamp_attenuation(
        index, lamp, to_closest / middle_radius + media_ray.direction * middle.y, middle_radius);

    Blur blur = blur_of(step, spot, to_middle);

    float wanted =
        arc.angle * (lamp.shadow >= 0 ? 50 : 12) / (step_scale * sqrt(coarseness(step.before)));
#ifdef LAMP_SHADOWS
    // Towards the lamp the angle is small, but fog that scatters forwards is brightest there.
    vec3 unshadowed = lamp.color *
                      scattered_from_lamp(step, -middle.y, step.before, to_middle, all_parts(-middle.y)) *
                      (arc.angle / arc.miss * per_metre);
    float shows = lamp.shadow >= 0 ? 2 * contrast * largest(unshadowed) : 0.0;
    wanted = max(wanted, SHADOW_OVERSAMPLING * shadow_samples(step, 2 * (arc.span.y - arc.span.x), shows));
#endif
    float count = contrast > 0 ? clamp(ceil(wanted), 1.0, most_samples) : 1.0;
    float turn = 0.5 * arc.angle / count;

    mat3 axes = lamp_axes(lamp);
    vec3 seen_closest = to_closest * axes, seen_direction = media_ray.direction * axes;
    mat2 half_step = rotation_by(turn), whole_step = half_step * half_step;
    vec2 heading = half_step * arc.heading;
    vec3 sum = vec3(0);
    float reached = 0, left = count;
    do {
        float radius = arc.miss / max(heading.x, 1e-6);
        float along =
            clamp(radius * heading.y, arc.span.x, arc.span.y); // rounding must not pass a wall
        vec3 offset = to_closest + media_ray.direction * along;
        float share = lamplight_in_air(lamp, seen_closest + seen_direction * along);
        reached += share;
        share *= lamp_reach(lamp, offset / radius, radius * radius) * near_lamp_fade(radius);
        float into = saturate((arc.closest + along - step.from) * per_metre);
        Attenuation view = Attenuation(step.before.depth + step.within.depth * into,
                                       step.before.peak + step.within.peak * into);
        Attenuation light = Attenuation(to_middle.depth * (radius / middle_radius),
                                        to_middle.peak * (radius / middle_radius));
        DirectParts parts = parts_at(which, blur, arc.closest + along, radius, offset / radius, -heading.y);
        sum += share * scattered_from_lamp(step, -heading.y, view, light, parts);
        heading = whole_step * heading;
    } while (--left > 0);
    bool in_reach = arc.span.y > arc.span.x;
    met |= light_bit(index, in_reach ? reached : 0.0);
    return in_reach ? lamp.color.rgb * sum * (2 * turn / arc.miss * per_metre) : vec3(0);
}

LightData first_lamp() {
    return LightData(first_lamp_color, first_lamp_cone_scale, first_lamp_direction,
                     first_lamp_cone_offset, first_lamp_position, first_lamp_inverse_range2,
                     first_lamp_shadow, first_lamp_shadow_faces, first_lamp_shadow_scale,
                     first_lamp_shadow_texel);
}

vec3 lamplight_in(Step step, LightData lamp, int index, float contrast, inout int met) {
#ifdef BLURRED_SPOTS
    return direct_lamplight(step, lamp, index, STRAIGHT, contrast, met) +
           direct_lamplight(step, lamp, index, TURNED, contrast, met);
#else
    return direct_lamplight(step, lamp, index, STRAIGHT | TURNED, contrast, met);
#endif
}
