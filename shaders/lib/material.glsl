// A surface's material at this fragment, from its factors, vertex colours and maps.
#include "lib/lighting.glsl"
#include "lib/shadow.glsl"

layout(binding = 0) uniform sampler2D color_map;
layout(binding = 1) uniform sampler2D finish_map;
layout(binding = 2) uniform sampler2D normal_map;
layout(binding = 3) uniform sampler2D occlusion_map;
layout(binding = 4) uniform sampler2D emissive_map;
layout(binding = 5) uniform sampler2D metallic_map;
layout(binding = 6) uniform sampler2D opacity_map;

// Plain 8-bit textures take llvmpipe's fast path and sRGB ones do not, so they are decoded here.
vec4 material_color() {
    vec4 color = vec4(base_color, base_alpha);
#ifdef VERTEX_COLORS
    color *= saturate(vec4(vertex_color, vertex_alpha));
#endif
#ifdef COLOR_MAP
    vec4 texel = texture(color_map, UV(COLOR_MAP));
    color *= vec4(from_srgb(texel.rgb), texel.a);
#endif
#ifdef OPACITY_MAP
    color.a *= texture(opacity_map, UV(OPACITY_MAP)).r;
#endif
    return color;
}

vec3 unit(vec3 v) {
    return v * inversesqrt(dot(v, v) + 1e-36);
}

float normal_scale() {
    return (gl_FrontFacing ? 1 : -1) / sqrt(dot(normal, normal) + 1e-36);
}

// On the side that the camera sees. The picture is drawn top row first, so y runs down it.
vec3 face_normal() {
#ifdef FLAT
    return unit(cross(unit(dFdy(position)), unit(dFdx(position))));
#else
    return normal * normal_scale();
#endif
}

vec3 bumped_normal(vec3 face) {
#ifdef NORMAL_MAP
    vec3 bump = texture(normal_map, UV(NORMAL_MAP)).rgb * 2 - 1;
    bump.xy *= maps.strengths.x;
    float side = gl_FrontFacing ? 1.0 : -1.0;
#ifdef TANGENTS
    vec3 right = unit(tangent.xyz) * side, up = cross(face, right) * (tangent.w * side);
#else
    // The gradients of u and v over the surface. v runs down the image.
    vec3 across = cross(face, dFdy(position)), along = cross(dFdx(position), face);
    vec2 uv_x = dFdx(UV(NORMAL_MAP)), uv_y = dFdy(UV(NORMAL_MAP));
    vec3 right = unit(across * uv_x.x + along * uv_y.x) * side;
    vec3 up = -unit(across * uv_x.y + along * uv_y.y) * side;
#endif
    return unit(mat3(right, up, face) * bump);
#else
    return face;
#endif
}

vec3 lit(vec3 color) {
    Shading s;
    vec3 face = face_normal();
    s.position = position;
    s.normal = bumped_normal(face);
#ifdef ORTHOGRAPHIC
    s.to_eye = -view_forward.xyz;
#else
    s.to_eye = -unit(position);
#endif
    vec4 finish = vec4(1);
#ifdef FINISH_MAP
    finish = texture(finish_map, UV(FINISH_MAP));
#endif
#ifdef SPECULAR_GLOSSINESS
    s.specular = maps.specular.rgb * from_srgb(finish.rgb);
    s.diffuse = color * (1 - largest(s.specular));
    s.roughness = 1 - (1 - base_roughness) * finish.a;
    vec3 metal = s.specular;
#else
    float metallic = base_metallic;
#ifdef METALLIC_MAP
    metallic *= texture(metallic_map, UV(METALLIC_MAP)).r;
#else
    metallic *= finish.b;
#endif
    vec3 metal = color * metallic;
    s.specular = metal + 0.04 * (1 - metallic);
    s.diffuse = color - metal;
    s.roughness = base_roughness * finish.g;
#endif
    s.roughness = max(s.roughness, 0.0525);
    s.occlusion = 1;
#if defined(OCCLUSION_IN_FINISH)
    s.occlusion = mix(1.0, finish.r, maps.strengths.y);
#elif defined(OCCLUSION_MAP)
    s.occlusion = mix(1.0, texture(occlusion_map, UV(OCCLUSION_MAP)).r, maps.strengths.y);
#endif
#ifdef FLAT
    vec3 lift = shadow_lift_of(face);
#else
    vec3 lift = shadow_lift * normal_scale();
#endif
    return shade(s, metal, sunlight_at(shadow_place, lift));
}

vec3 surface_light(vec3 color) {
    vec3 emitted = emissive_color;
#ifdef EMISSIVE_MAP
    emitted *= from_srgb(texture(emissive_map, UV(EMISSIVE_MAP)).rgb);
#endif
#ifdef UNLIT
    return color + emitted;
#else
    return lit(color) + emitted;
#endif
}
