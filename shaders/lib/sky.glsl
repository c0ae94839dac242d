// What lies infinitely far away.

// How much of the zenith, the horizon and the ground is in a direction with this y.
vec3 sky_shares(float y) {
    float low = 1 - abs(y), low2 = low * low;
    float horizon = y > 0 ? low2 * low : square(low2 * low2);
    return vec3(y > 0 ? 1 - horizon : 0.0, horizon, y > 0 ? 0.0 : 1 - horizon);
}

// The same for the light on a matte surface with this normal: a parabola through the integrals for
// facing up (0.9 zenith), sideways (0.3465 zenith, 0.43 ground) and down (0.9778 ground).
vec3 diffuse_sky_shares(float y) {
    return vec3(0.3465, 0.2235, 0.43) + y * (vec3(0.45, 0.0389, -0.4889) + y * vec3(0.1035, -0.1624, 0.0589));
}
