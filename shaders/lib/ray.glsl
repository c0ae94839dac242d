// From a place in the picture to a ray, and from a view depth to a distance along it.

struct Ray {
    vec3 origin, direction;
    float slant, stretch; // view depth per metre, and its inverse
    vec2 pixel;
};

// `pixel` is from the picture's top left corner, so a pixel's centre lies at a half.
Ray ray_through(vec2 pixel) {
    vec3 spread = ray_corner + pixel.x * ray_across + pixel.y * ray_down;
#ifdef ORTHOGRAPHIC
    return Ray(spread, view_forward, 1.0, 1.0, pixel);
#else
    float stretch = length(spread), slant = 1 / stretch;
    return Ray(vec3(0), spread * slant, slant, stretch, pixel);
#endif
}

vec3 point_on(Ray ray, float distance) {
    return ray.origin + ray.direction * distance;
}

// The background's depth is infinite, and its distance ENDLESS.
float distance_on(Ray ray, float view_depth) {
    return min_of(abs(view_depth) * ray.stretch, ENDLESS);
}
