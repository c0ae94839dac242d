// The fog pass: from each sample's depth to its position, through the fog, to the finished pixel.
#define SCREEN_STAGE
#define VARYING in
#include "lib/blocks.glsl"
#include "lib/pixel.glsl"

layout(binding = BLENDED_UNIT) uniform SAMPLER blended_surfaces; // premultiplied, already fogged

#ifdef ONE_COLOR
flat in vec4 one_color;
#endif
out vec4 pixel;

vec4 blended_at(int index) {
    return texelFetch(blended_surfaces, HERE, index);
}

#if SAMPLES > 1 && !defined(NO_EDGES)
// Unlike max(), this compiles to no test for NaN. Depths are never negative.
int greatest(ivec4 bits) {
    return max(max(bits.x, bits.y), max(bits.z, bits.w));
}

// Each sample is fogged at its own depth before they are averaged, or edges would get fringes.
// Samples at one depth share the work, so most pixels take one turn of the loop and edges two.
vec4 resolved() {
    vec4 depths = vec4(stored_depth(0), stored_depth(1), stored_depth(2), stored_depth(3));
    mat4 blended = mat4(blended_at(0), blended_at(1), blended_at(2), blended_at(3));
    uvec4 first = uvec4(stored_texel(0), stored_texel(1)),
          last = uvec4(stored_texel(2), stored_texel(3));
    Samples samples = unpack_colors(uvec4(first.xz, last.xz), uvec4(first.yw, last.yw));
    samples.fogged = max(samples.fogged, vec4(equal(depths, vec4(0)))); // stale on the background
    ivec4 left = floatBitsToInt(depths);                                // −1 once done
    int nearest = greatest(left);
    vec4 sum = vec4(0);
    do {
        int limit = floatBitsToInt(same_surface_limit(intBitsToFloat(nearest)));
        bvec4 taken = greaterThanEqual(left, ivec4(limit));
        bool clear = false;
#ifdef WIDE_TEXELS
        clear = dot(vec4(taken), samples.fogged) == 0;
        taken = greaterThan(vec4(taken) * (samples.fogged + float(clear)), vec4(0));
#endif
        vec4 group = vec4(taken);
        float count = dot(group, vec4(1)), each = 1 / count;
        vec2 place = THIS_PIXEL;
        if (ANY(~BY_DISTANCE)) {
            place += each * vec2(dot(group, SAMPLE_X), dot(group, SAMPLE_Y));
        }
        sum += count * seen(place, each * dot(group, depths), each * weighted_color(samples, group),
                            clear, each * (blended * group));
        left = mix(left, ivec4(-1), taken);
        nearest = greatest(left);
    } while (nearest >= 0);
    return 0.25 * sum;
}
#else
vec4 resolved() {
    float depth = stored_depth(0);
#ifdef NO_EDGES
    // Stored depth is linear across a flat face, so one sample gives that of the pixel's centre.
    depth -= SAMPLE_X.x * dFdx(depth) + SAMPLE_Y.x * dFdy(depth);
#endif
    return seen(THIS_PIXEL, depth, surface_color().rgb, stays_clear(), blended_at(0));
}
#endif

void main() {
    fetch_photo();
#ifdef ONE_COLOR
    pixel = one_color;
#else
    pixel = encoded(resolved());
#endif
#ifdef DITHER
    // The R2 sequence, kept within half a level so that exact colours stay exact.
    pixel.rgb += (fract(dot(THIS_PIXEL, vec2(0.75487767, 0.56984029))) - 0.5) * (0.98 / 255);
#endif
}
