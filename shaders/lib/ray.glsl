// From a place in the picture to a ray, and from the depth buffer to a distance along it.

struct Ray {
    vec3 origin, direction;
    float slant, stretch; // view depth per metre, and its inverse
    vec2 pixel;
};

#ifndef FRAGMENT
#define FRAGMENT gl_FragCoord.xy
#endif

// The centre of this fragment's pixel in the whole picture, from its top left corner.
#define THIS_PIXEL (FRAGMENT + vec2(0, ray_corner.w))

Ray ray_through(vec2 pixel) {
    vec3 spread = ray_corner.xyz + pixel.x * ray_across.xyz + pixel.y * ray_down.xyz;
#ifdef ORTHOGRAPHIC
    return Ray(spread, view_forward.xyz, 1.0, 1.0, pixel);
#else
    float stretch = length(spread), slant = 1 / stretch;
    return Ray(vec3(0), spread * slant, slant, stretch, pixel);
#endif
}

vec3 point_on(Ray ray, float distance) {
    return ray.origin + ray.direction * distance;
}

// Depth is reversed and a float, so it keeps its precision at any distance. 0 is the background.
float distance_on(Ray ray, float stored_depth) {
    float linear = ray_across.w * stored_depth + ray_down.w;
#ifdef ORTHOGRAPHIC
    return stored_depth > 0 ? linear : ENDLESS;
#else
    return stored_depth > 0 ? ray.stretch / linear : ENDLESS;
#endif
}

// The least stored depth that is near enough to `nearest` to share its fog.
float same_surface_limit(float nearest) {
#ifdef ORTHOGRAPHIC
    return max(nearest - view_forward.w, nearest * 0.001);
#else
    return nearest * 0.99;
#endif
}
