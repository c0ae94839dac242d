// Places one copy of a mesh.
#define SURFACE_STAGE
#define VARYING out
#include "lib/blocks.glsl"
#include "lib/shadow.glsl"
#include "lib/varyings.glsl"

layout(location = POSITION_ATTRIBUTE) in vec3 mesh_position;
layout(location = NORMAL_ATTRIBUTE) in vec3 mesh_normal;
layout(location = TANGENT_ATTRIBUTE) in vec4 mesh_tangent;
layout(location = COLOR_ATTRIBUTE) in vec4 mesh_color;
layout(location = UV_ATTRIBUTE) in vec2 mesh_uv0;
layout(location = UV_ATTRIBUTE + 1) in vec2 mesh_uv1;
layout(location = UV_ATTRIBUTE + 2) in vec2 mesh_uv2;
layout(location = UV_ATTRIBUTE + 3) in vec2 mesh_uv3;
layout(location = INSTANCE_ATTRIBUTE) in vec4 rows[3];
layout(location = INSTANCE_ATTRIBUTE + 3) in vec4 color;
layout(location = INSTANCE_ATTRIBUTE + 4) in vec4 emissive;
layout(location = INSTANCE_ATTRIBUTE + 5) in vec4 finish;

// UV_SETS has two bits for each slot.
vec2 mapped(int slot) {
    int set = UV_SETS >> 2 * slot & 3;
    vec3 uv = vec3(set == 0 ? mesh_uv0 : set == 1 ? mesh_uv1 : set == 2 ? mesh_uv2 : mesh_uv3, 1);
    return vec2(dot(maps.u[slot].xyz, uv), dot(maps.v[slot].xyz, uv));
}

void main() {
    vec4 placed = vec4(by_rows(rows, vec4(mesh_position, 1)), 1);
    gl_Position = vec4(dot(view.to_clip[0], placed), dot(view.to_clip[1], placed),
                       dot(view.to_clip[2], placed), dot(view.to_clip[3], placed));
#ifdef POINTS
    gl_PointSize = finish.w;
#endif
    position = placed.xyz;

    // The inverse transpose, up to a positive scale that keeps every size within a float's range.
    vec3 x = rows[0].xyz, y = rows[1].xyz, z = rows[2].xyz;
    float shrink = 1 / largest(max(abs(x), max(abs(y), abs(z))));
    x *= shrink, y *= shrink, z *= shrink;
    float handedness = dot(x, cross(y, z)) < 0 ? -1.0 : 1.0;
    vec3 turned = mesh_normal * mat3(cross(y, z), cross(z, x), cross(x, y));
    normal = turned * (handedness * inversesqrt(max(dot(turned, turned), 1e-36)));
    tangent = vec4(mesh_tangent.xyz * mat3(x, y, z), mesh_tangent.w * handedness);

    shadow_place = shadow_place_of(position);
    shadow_lift = shadow_lift_of(normal);
    vertex_color = mesh_color.rgb;
    vertex_alpha = mesh_color.a;
    uv0 = mapped(0), uv1 = mapped(1), uv2 = mapped(2), uv3 = mapped(3);
    uv4 = mapped(4), uv5 = mapped(5), uv6 = mapped(6);
    base_color = color.rgb;
    base_alpha = color.a;
    emissive_color = emissive.rgb;
    alpha_cutoff = emissive.w;
    base_roughness = finish.x;
    base_metallic = finish.y;
    signed_id = finish.z;
    HANDED(SEND)
}
