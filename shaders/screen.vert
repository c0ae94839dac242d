// One triangle that covers the viewport.
#define VERTEX_STAGE
#include "lib/blocks.glsl"

#define SEND_FLAT(type, name, value) name = value;

void main() {
    gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4 - 1, 0, 1);
    FLAT_UNIFORMS(SEND_FLAT)
}
