// Point and spot lights, as glTF defines them.

// The share of a lamp's intensity that its cone and range send along `away`, to `distance2` m².
float lamp_reach(LightData lamp, vec3 away, float distance2) {
    float cone = saturate(lamp.cone_scale * dot(away, lamp.direction.xyz) + lamp.cone_offset);
    return cone * cone * saturate(1 - square(distance2 * lamp.inverse_range2));
}
