// Covers one rectangle of the picture for each instance.
#define SCREEN_STAGE
#define VARYING out
#include "lib/blocks.glsl"

layout(location = 0) in vec4 rectangle; // left, top, right and bottom, in pixels

#ifdef ONE_COLOR
// A background that is the same everywhere is fogged here, once.
#define FRAGMENT vec2(0.5)
#include "lib/pixel.glsl"
flat out vec4 one_color;
#endif

void main() {
    vec2 corner = mix(rectangle.xy, rectangle.zw, bvec2(gl_VertexID & 1, gl_VertexID & 2));
    gl_Position = vec4(corner * view.picture.xy - 1, 0, 1);
    HANDED(SEND)
#ifdef ONE_COLOR
    one_color = encoded(seen(FRAGMENT, 0.0, vec3(0), false, vec4(0)));
#endif
}
