// What passes from surface.vert to surface.frag. The linker drops what a program does not read.
// A map's feature, such as COLOR_MAP, is the first slot that has the same coordinates as it.

VARYING vec3 position;
VARYING vec3 normal;
VARYING vec4 tangent;
VARYING vec3 shadow_place, shadow_lift;
VARYING vec3 vertex_color;
VARYING float vertex_alpha;
VARYING vec2 uv0, uv1, uv2, uv3, uv4, uv5, uv6;
flat VARYING vec3 base_color, emissive_color;
flat VARYING float base_alpha, alpha_cutoff, base_roughness, base_metallic, signed_id;

#define JOINED(a, b) a##b
#define UV(slot) JOINED(uv, slot)
