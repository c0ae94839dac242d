// The fog pass over a photo.
#include "lib/blocks.glsl"
#include "lib/photo.glsl"
#include "lib/photo_texels.glsl"

out vec4 pixel; // with straight alpha

void main() {
    PhotoPixel stored = photo_at(ivec2(gl_FragCoord.xy));
    pixel = vec4(fogged_photo(gl_FragCoord.xy, stored.depth, stored.color.rgb), stored.color.a);
}
