// The sRGB curve. llvmpipe's pow costs as much as the rest of a fog pass, so 8-bit pictures use
// minimax rational fits, which are within 0.00002 over 0..1.

vec3 to_srgb(vec3 light) {
#ifdef PRECISE
    vec3 curved = 1.055 * pow(light, vec3(1 / 2.4)) - 0.055;
#else
    vec3 s = sqrt(light);
    vec3 curved = (-0.047146002 + s * (1.3450759 + s * (10.590587 + s * 4.350817))) /
                  (1 + s * (9.1862675 + s * 6.052776));
#endif
    return mix(curved, 12.92 * light, lessThanEqual(light, vec3(0.0031308)));
}

vec3 from_srgb(vec3 e) {
#ifdef PRECISE
    vec3 root = pow((e + 0.055) / 1.055, vec3(1.2));
#else
    vec3 root = (0.028705626 + e * (0.74680317 + e * (3.3679697 + e * 1.7141222))) /
                (1 + e * (3.7513078 + e * 1.1063308));
#endif
    return mix(root * root, e * (1 / 12.92), lessThanEqual(e, vec3(0.04045)));
}
