// The ground-truth channels, at pixel centres.
#define SCREEN_STAGE
#define VARYING in
#include "lib/blocks.glsl"
#include "lib/fog.glsl"
#include "lib/source.glsl"

out vec3 value;

void main() {
    fetch_photo();
    Ray ray = ray_through(THIS_PIXEL);
    float depth = stored_depth(0), distance = surface_distance(ray, depth);
    const float infinity = uintBitsToFloat(0x7f800000u);
#if defined(CHANNEL_TRANSMITTANCE)
    value = stays_clear() ? vec3(1) : vec3(exact_transmittance(ray, distance));
#elif defined(CHANNEL_DEPTH) && defined(PHOTO)
    value = vec3(depth);
#elif defined(CHANNEL_DEPTH)
    value = vec3(distance < ENDLESS ? distance * ray.slant : infinity);
#elif defined(CHANNEL_DISTANCE)
    value = vec3(distance < ENDLESS ? distance : infinity);
#elif defined(CHANNEL_NORMAL)
    value = is_background(depth) ? vec3(0) : unpack_normal(stored_texel(0));
#else
    value = vec3(is_background(depth) ? 0u : unpack_id(stored_texel(0)));
#endif
}
