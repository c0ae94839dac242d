// llvmpipe reads a uniform in a fragment shader lane by lane, at ten times the cost of a flat
// varying. So the vertex shader passes on the numbers that most fragments need. A stage may have
// 128 components, so each pass gets the groups that matter to it, and reads the rest as they are.

#define VIEW_VALUES(X)                                                                             \
    X(vec3, ray_corner, view.corner)                                                               \
    X(vec3, ray_across, view.across)                                                               \
    X(vec3, ray_down, view.down)                                                                   \
    X(vec3, view_forward, view.forward)                                                            \
    X(int, picture_width, view.width)                                                              \
    X(float, position_unit, view.position_unit)

#define OUTPUT_VALUES(X)                                                                           \
    X(float, exposure, backdrop.exposure)                                                          \
    X(float, backdrop_alpha, backdrop.alpha)                                                       \
    X(int, tone_mapping, backdrop.tone_mapping)                                                    \
    X(float, dither, backdrop.dither)

#define BACKDROP_VALUES(X)                                                                         \
    X(vec3, backdrop_color, backdrop.color)                                                        \
    X(vec3, backdrop_zenith, backdrop.sky.zenith)                                                  \
    X(vec3, backdrop_horizon, backdrop.sky.horizon)                                                \
    X(vec3, backdrop_ground, backdrop.sky.ground)                                                  \
    X(vec3, sun_disc_color, backdrop.sun_color)                                                    \
    X(vec3, to_sun_disc, backdrop.to_sun)                                                          \
    X(float, inverse_sun_radius2, backdrop.inverse_sun_radius2)

#define LIGHT_VALUES(X)                                                                            \
    X(vec3, sun_direction, lighting.to_sun)                                                        \
    X(vec3, sun_color, lighting.sun_color)                                                         \
    X(vec3, ambient_light, lighting.ambient)                                                       \
    X(vec3, sky_zenith, lighting.sky.zenith)                                                       \
    X(vec3, sky_horizon, lighting.sky.horizon)                                                     \
    X(vec3, sky_ground, lighting.sky.ground)                                                       \
    X(int, sun_count, lighting.sun_count)                                                          \
    X(int, light_count, lighting.light_count)

#define SHADOW_LEVEL_VALUES(X, n)                                                                  \
    X(vec3, shadow_offset##n, lighting.sun_shadows[0].levels[n].offset)                                    \
    X(vec2, shadow_scales##n, vec2(lighting.sun_shadows[0].levels[n].scale, lighting.sun_shadows[0].levels[n].depth_scale))

#define SHADOW_VALUES(X)                                                                           \
    X(vec3, shadow_right, lighting.sun_shadows[0].right)                                           \
    X(vec3, shadow_down, lighting.sun_shadows[0].down)                                             \
    X(float, shadow_lift, lighting.sun_shadows[0].lift)                                            \
    SHADOW_LEVEL_VALUES(X, 0) SHADOW_LEVEL_VALUES(X, 1) SHADOW_LEVEL_VALUES(X, 2)                  \
    SHADOW_LEVEL_VALUES(X, 3) SHADOW_LEVEL_VALUES(X, 4) SHADOW_LEVEL_VALUES(X, 5)

#define FOG_VALUES(X) FURTHER_FOG_VALUES(X) X(vec3, to_sun, fog.to_sun.xyz)

#define LIT_FOG_VALUES(X) LIGHT_VALUES(X) LONE_LAYER_VALUES(X)
#define LOCAL_LIGHT_VALUES(X) FIRST_LAMP_VALUES(X) LATTICE_VALUES(X)
#define FOG_PASS_VALUES(X) VIEW_VALUES(X) OUTPUT_VALUES(X) FIRST_FOG_VALUES(X) FOG_VALUES(X)

#if defined(SHADE_PASS)
#define FLAT_UNIFORMS(X) VIEW_VALUES(X) LIGHT_VALUES(X) SHADOW_VALUES(X) FIRST_FOG_VALUES(X)
#define PLAIN_UNIFORMS(X)                                                                          \
    OUTPUT_VALUES(X) BACKDROP_VALUES(X) FOG_VALUES(X) LONE_LAYER_VALUES(X) LOCAL_LIGHT_VALUES(X)
#elif defined(SKY_PASS)
#define FLAT_UNIFORMS(X) VIEW_VALUES(X) BACKDROP_VALUES(X)
#define PLAIN_UNIFORMS(X)
#elif defined(FOG_PASS) && defined(ONE_LAYER) && defined(SUN_SHADOWS)
#define FLAT_UNIFORMS(X) FOG_PASS_VALUES(X) LIT_FOG_VALUES(X) SHADOW_VALUES(X)
#define PLAIN_UNIFORMS(X) BACKDROP_VALUES(X) LOCAL_LIGHT_VALUES(X)
#elif defined(FOG_PASS) && defined(ONE_LAYER)
#define FLAT_UNIFORMS(X) FOG_PASS_VALUES(X) LIT_FOG_VALUES(X) LOCAL_LIGHT_VALUES(X)
#define PLAIN_UNIFORMS(X) BACKDROP_VALUES(X) SHADOW_VALUES(X)
#elif defined(FOG_PASS)
#define FLAT_UNIFORMS(X) FOG_PASS_VALUES(X) SHADOW_VALUES(X)
#define PLAIN_UNIFORMS(X) BACKDROP_VALUES(X) LIT_FOG_VALUES(X) LOCAL_LIGHT_VALUES(X)
#elif defined(FINISH_PASS)
#define FLAT_UNIFORMS(X) VIEW_VALUES(X) OUTPUT_VALUES(X)
#define PLAIN_UNIFORMS(X)
#else
#define FLAT_UNIFORMS(X)
#define PLAIN_UNIFORMS(X)                                                                          \
    FOG_PASS_VALUES(X) BACKDROP_VALUES(X) SHADOW_VALUES(X) LIT_FOG_VALUES(X) LOCAL_LIGHT_VALUES(X)
#endif

#ifdef VERTEX_STAGE
#define DECLARE_FLAT(type, name, value) flat out type name;
FLAT_UNIFORMS(DECLARE_FLAT)
#else
#define DECLARE_FLAT(type, name, value) flat in type name;
#define DECLARE_PLAIN(type, name, value) type name = value;
FLAT_UNIFORMS(DECLARE_FLAT)
PLAIN_UNIFORMS(DECLARE_PLAIN)
#endif
