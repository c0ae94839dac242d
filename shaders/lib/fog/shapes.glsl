// Lengths of a ray in fog, in metres at full density, in closed form. The ray runs from a to b.

// The integral of exp(−falloff · (height + rise · s)). Taken from the denser end, so that it stays
// finite for a level ray, for no falloff and far below the base.
float exponential_length(float height, float rise, float falloff, float a, float b) {
    float densest = max(-falloff * (height + rise * a), -falloff * (height + rise * b));
    float drop = abs(falloff * rise) * (b - a);
    float mean = drop > 0.03 ? (1 - exp(-drop)) / drop : 1 - drop * (0.5 - drop * (1.0 / 6));
    return (b - a) * mean * exp(min(densest, 50.0));
}

// The same where density is constant below height 0.
float floored_exponential_length(float height, float rise, float falloff, float a, float b) {
    float crossing = clamp(-height / nonzero(rise), a, b);
    bool up = nonzero(rise) > 0;
    return (up ? crossing - a : b - crossing) +
           exponential_length(height, rise, falloff, up ? crossing : a, up ? b : crossing);
}

// Density is full below height 0 and falls linearly to nothing at `thickness`.
float ground_length(float height, float rise, float thickness, float a, float b) {
    float run = 1 / nonzero(rise);
    float bottom = clamp(-height * run, a, b), top = clamp((thickness - height) * run, a, b);
    float middle = saturate(1 - (height + rise * 0.5 * (bottom + top)) / thickness);
    return (run > 0 ? bottom - a : b - bottom) + abs(top - bottom) * middle;
}

// Where the ray o + s · d enters and leaves the unit sphere; the same point twice for a miss.
vec2 sphere_span(vec3 o, vec3 d) {
    float slowness2 = 1 / dot(d, d), closest = -dot(o, d) * slowness2;
    vec3 miss = o + d * closest;
    return closest + vec2(-1, 1) * sqrt(max(1 - dot(miss, miss), 0.0) * slowness2);
}

// The integral of max(half² − u², 0) from u.x to u.y.
float parabola_area(float half2, vec2 u) {
    float half_chord = sqrt(max(half2, 0.0));
    u = clamp(u, -half_chord, half_chord);
    return (u.y - u.x) * (half2 - (u.x * u.x + u.x * u.y + u.y * u.y) / 3);
}

// A soft sphere's density is the difference of two paraboloids, over their difference at the core.
float sphere_length(vec3 o, vec3 d, float softness, float a, float b) {
    vec2 span = sphere_span(o, d), inside = clamp(span, a, b);
    float rim = softness * (2 - softness), speed2 = dot(d, d);
    float half2 = square(0.5 * (span.y - span.x));
    vec2 u = inside - 0.5 * (span.x + span.y);
    float soft = (parabola_area(half2, u) - parabola_area(half2 - rim / speed2, u)) * speed2 / rim;
    return rim > 0.0005 ? soft : inside.y - inside.x;
}

// For each axis, where the ray enters and leaves the slab from −half_size to half_size.
void slabs(vec3 o, vec3 d, float half_size, out vec3 enter, out vec3 leave) {
    vec3 slowness = 1 / vec3(nonzero(d.x), nonzero(d.y), nonzero(d.z));
    enter = (-o - half_size * sign(slowness)) * slowness;
    leave = (-o + half_size * sign(slowness)) * slowness;
}

vec2 box_span(vec3 o, vec3 d) {
    vec3 enter, leave;
    slabs(o, d, 1.0, enter, leave);
    return vec2(largest(enter), max(largest(enter), -largest(-leave)));
}

float box_length(vec3 o, vec3 d, float a, float b) {
    vec2 inside = clamp(box_span(o, d), a, b);
    return inside.y - inside.x;
}

float soft_box_density(vec3 q, float sharpness) {
    vec3 fade = saturate((1 - abs(q)) * sharpness);
    return fade.x * fade.y * fade.z;
}

// Between the planes where the fades begin the density is a cubic, which two Gauss points
// integrate exactly.
float soft_box_length(vec3 o, vec3 d, float softness, float a, float b) {
    vec2 inside = clamp(box_span(o, d), a, b);
    vec3 enter, leave;
    slabs(o, d, 1 - softness, enter, leave);
    float from = inside.x, total = 0, sharpness = 1 / softness;
    do {
        vec3 next = min(mix(vec3(inside.y), enter, greaterThan(enter, vec3(from))),
                        mix(vec3(inside.y), leave, greaterThan(leave, vec3(from))));
        float to = min(-largest(-next), inside.y), half_step = 0.5 * (to - from);
        vec3 middle = o + d * (from + half_step), spread = d * (half_step * 0.57735027);
        total += half_step * (soft_box_density(middle - spread, sharpness) +
                              soft_box_density(middle + spread, sharpness));
        from = to;
    } while (from < inside.y);
    return total;
}
