// One triangle that covers the viewport.
#define VERTEX_STAGE
#include "lib/blocks.glsl"

#define SEND_FLAT(type, name, value) name = value;

// What the viewport stands for, in a picture or a list of fragments: its corner, then its size.
layout(location = 0) uniform vec4 covered;

// It takes the place of gl_FragCoord, for which llvmpipe would read uniforms.
noperspective out vec2 here;

void main() {
    gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4 - 1, 0, 1);
    here = covered.xy + (gl_Position.xy * 0.5 + 0.5) * covered.zw;
    FLAT_UNIFORMS(SEND_FLAT)
}
