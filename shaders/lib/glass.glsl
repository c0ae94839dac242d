// What a translucent fragment does to the light from behind it. The shading pass writes this, and the
// finishing pass reads it.

struct Passage {
    vec3 transmittance;
    vec2 shift;      // how far aside that light comes from, in pixels
    float blur;      // the mipmap level that blurs it
    float thickness; // in octaves above THINNEST; 0 for a thin wall
};

const float THINNEST = exp2(-32.0); // metres

bool refracts(Passage passage) {
    return passage.blur + passage.thickness > 0;
}

// Leaves a little, as the fragment's own light is stored divided by what it does not pass.
const float MOST_TRANSMITTANCE = 0.999;

ivec2 passage_texel(int fragment) {
    return ivec2(fragment & (GBUFFER_WIDTH - 1), uint(fragment) / GBUFFER_WIDTH);
}

uvec4 pack_passage(Passage passage) {
    uvec3 steps = uvec3(passage.transmittance * 65535 + 0.5);
    uvec2 lens = uvec2(min(vec2(passage.blur * 32, passage.thickness * 2) + 0.5, vec2(511, 127)));
    return uvec4(steps.r | steps.g << 16, steps.b | lens.x << 16 | lens.y << 25,
                 floatBitsToUint(passage.shift));
}

Passage unpack_passage(uvec4 texel) {
    return Passage(vec3(ivec3(texel.x & 0xffffu, texel.x >> 16, texel.y & 0xffffu)) / 65535,
                   uintBitsToFloat(texel.zw), int(texel.y >> 16 & 511u) / 32.0, int(texel.y >> 25) / 2.0);
}

#ifdef SHADE_PASS
vec2 pixel_seeing(vec3 point) {
#ifndef ORTHOGRAPHIC
    point /= max(dot(point, view_forward), 1e-20);
#endif
    point -= ray_corner;
    return vec2(dot(point, ray_across) / dot(ray_across, ray_across), dot(point, ray_down) / dot(ray_down, ray_down));
}

// As real-time glTF viewers do, the refracted ray is followed for the material's thickness. A ball's
// is refracted again on its way out and followed past the focus, so that it turns the scene over.
vec3 refracted_point(Surface s) {
    const float diameters_beyond = 2;
    vec3 n = dot(s.n, s.v) < 0 ? reflect(s.n, s.v) : s.n, inside = refract(-s.v, n, 1 / s.ior);
    float cosine = -dot(n, inside);
    vec3 leaving = refract(inside, -normalize(n + 2 * cosine * inside), s.ior);
    return s.position + s.thickness * (s.thickness < 0 ? -(cosine * inside + diameters_beyond * leaving) : inside);
}

// The picture is looked up at that point. Roughness 1 blurs it over the picture's width.
Passage passage_through(Surface s, vec2 pixel) {
    vec3 transmittance = clamp(s.tint * under_specular(s) * s.base_share, 0.0, MOST_TRANSMITTANCE);
    vec2 shift = pixel_seeing(refracted_point(s)) - pixel;
    float blur = s.transmitted_roughness * log2(float(picture_width));
    float thickness = s.ior > 1 ? log2(max(abs(s.thickness) / THINNEST, 1.0)) : 0.0;
    float passes = largest(transmittance) > 0 ? 1.0 : 0.0;
    return Passage(round(transmittance * 65535) / 65535, shift, passes * blur, passes * thickness);
}
#endif
