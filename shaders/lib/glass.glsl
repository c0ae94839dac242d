// What a translucent fragment does to the light from behind it. The shading pass writes this, and the
// finishing pass reads it.

struct Passage {
    vec3 transmittance;
    // Where in the opaque picture that light comes from, in pixels, and which mipmap level blurs it.
    // The level is negative if the light comes straight through.
    vec2 source;
    float blur;
};

// Leaves a little, as the fragment's own light is stored divided by what it does not pass.
const float MOST_TRANSMITTANCE = 0.999;

ivec2 passage_texel(int fragment) {
    return ivec2(fragment & (GBUFFER_WIDTH - 1), uint(fragment) / GBUFFER_WIDTH);
}

uvec4 pack_passage(Passage passage) {
    uvec3 steps = uvec3(passage.transmittance * 65535 + 0.5);
    return uvec4(steps.r | steps.g << 16, steps.b | packHalf2x16(vec2(0, passage.blur)),
                 floatBitsToUint(passage.source));
}

Passage unpack_passage(uvec4 texel) {
    return Passage(vec3(ivec3(texel.x & 0xffffu, texel.x >> 16, texel.y & 0xffffu)) / 65535,
                   uintBitsToFloat(texel.zw), unpackHalf2x16(texel.y).y);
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
    vec2 source = pixel_seeing(refracted_point(s));
    float blur = s.transmitted_roughness * log2(float(picture_width));
    bool is_straight = largest(transmittance) == 0 || (blur < 0.25 && distance(source, pixel) < 0.25);
    return Passage(round(transmittance * 65535) / 65535, source, is_straight ? -1.0 : blur);
}
#endif
