// A spot's cone, blurred without gain or loss of light. Directions are measured by their chord c
// from the axis, over which the sphere has the area of a disc. The profile 1 / (1 + (c / radius)^power)
// runs from a sharp edge to a peak with long tails.

struct BlurredCone {
    vec3 axis;
    float sharp_radius2, radius2, power, gain;
};

LightData without_cone(LightData lamp) {
    lamp.cone_scale = 0, lamp.cone_offset = 1;
    return lamp;
}

// `blur` is an angle. A point light stays as it is.
BlurredCone blurred_cone(LightData lamp, float blur) {
    vec2 chords2 = 2 - 2 * (vec2(1, 0) - lamp.cone_offset) / nonzero(lamp.cone_scale); // inner, outer
    float area = max(dot(chords2, vec2(2, 1) / 3), 1e-9); // over π, that its light would fill
    float radius2 = min(area + blur * blur, 2.0);
    float edge = length(vec2(0.15 * (chords2.y - chords2.x) * inversesqrt(area), blur));
    float power = min(4 + 2 * sqrt(area) / max(edge, 1e-6), 40.0);
    float whole = radius2 * (2 * PI / power) / sin(2 * PI / power) -
                  8 / (power - 2) * pow(0.25 * radius2, 0.5 * power);
    return lamp.cone_scale > 0 ? BlurredCone(lamp.direction, area, radius2, power, area / whole)
                               : BlurredCone(lamp.direction, 1e9, 1e9, 4.0, 1.0);
}

float share_of(BlurredCone cone, vec3 away) {
    float ratio2 = clamp((2 - 2 * dot(away, cone.axis)) / cone.radius2, 1e-9, 1e9);
    return cone.gain / (1 + exp2(clamp(0.5 * cone.power * log2(ratio2), -60.0, 60.0)));
}

// Light that has been moved out of the sharp cone still heads as it did within it.
vec3 heading_in(BlurredCone cone, vec3 away) {
    vec3 chord = away - cone.axis;
    return normalize(cone.axis + chord * sqrt(cone.sharp_radius2 / max(cone.radius2, dot(chord, chord))));
}
