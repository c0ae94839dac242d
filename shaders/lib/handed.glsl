// llvmpipe reads a uniform in a fragment shader lane by lane, at twenty times the cost of a flat
// varying. So the vertex shader hands over the numbers that most pixels need. A stage may have 128
// components, so each group is handed over only where it matters most, and else read as it is.

#define VIEW_VALUES(X)                                                                             \
    X(vec4, ray_corner, view.corner)                                                               \
    X(vec4, ray_across, view.across)                                                               \
    X(vec4, ray_down, view.down)                                                                   \
    X(vec4, view_forward, view.forward)

#define BACKDROP_VALUES(X)                                                                         \
    X(vec4, backdrop_color, backdrop.color)                                                        \
    X(vec3, backdrop_zenith, backdrop.sky.zenith.rgb)                                              \
    X(vec3, backdrop_horizon, backdrop.sky.horizon.rgb)                                            \
    X(vec3, backdrop_ground, backdrop.sky.ground.rgb)                                              \
    X(vec4, sun_disc, backdrop.sun)                                                                \
    X(vec4, to_sun, fog.to_sun)

#define LIGHT_VALUES(X)                                                                            \
    X(vec3, sun_direction, lighting.lights[0].direction.xyz)                                       \
    X(vec3, sun_color, lighting.lights[0].color.rgb)                                               \
    X(vec3, ambient_light, lighting.ambient.rgb)                                                   \
    X(vec3, sky_zenith, lighting.sky.zenith.rgb)                                                   \
    X(vec3, sky_horizon, lighting.sky.horizon.rgb)                                                 \
    X(vec3, sky_ground, lighting.sky.ground.rgb)

#define SHADOW_VALUES(X)                                                                           \
    X(vec3, second_shadow_level, lighting.shadow_levels[0].xyz)                                    \
    X(vec3, third_shadow_level, lighting.shadow_levels[1].xyz)                                     \
    X(vec3, fourth_shadow_level, lighting.shadow_levels[2].xyz)

#define LAMP_VALUES(X, n)                                                                          \
    X(vec4, lamp_color##n, lighting.lights[min(SUNS + n, LIGHT_SLOTS - 1)].color)                  \
    X(vec4, lamp_direction##n, lighting.lights[min(SUNS + n, LIGHT_SLOTS - 1)].direction)          \
    X(vec4, lamp_position##n, lighting.lights[min(SUNS + n, LIGHT_SLOTS - 1)].position)

#define FIRST_LAMP_VALUES(X) LAMP_VALUES(X, 0) LAMP_VALUES(X, 1) LAMP_VALUES(X, 2)

#define READ(type, name, value) type name = value;
#define SEND(type, name, value) name = value;
#define HAND(type, name, value) flat VARYING type name;

// clang-format off
#define FOG_VALUES(X) BACKDROP_VALUES(X) FURTHER_FOG_VALUES(X)
#define SUN_VALUES(X) LIGHT_VALUES(X) SHADOW_VALUES(X)
#if defined(SCREEN_STAGE)
#define HANDED(X) VIEW_VALUES(X) FIRST_FOG_VALUES(X) FOG_VALUES(X)
#define KEPT(X) SUN_VALUES(X) FIRST_LAMP_VALUES(X)
#elif defined(SURFACE_STAGE) && defined(DRAW_BLENDED)
#define HANDED(X) VIEW_VALUES(X) FIRST_FOG_VALUES(X) SUN_VALUES(X)
#define KEPT(X) FOG_VALUES(X) FIRST_LAMP_VALUES(X)
#elif defined(SURFACE_STAGE)
#define HANDED(X) FIRST_FOG_VALUES(X) SUN_VALUES(X) FIRST_LAMP_VALUES(X)
#define KEPT(X) VIEW_VALUES(X) FOG_VALUES(X)
#else
#define HANDED(X)
#define KEPT(X) VIEW_VALUES(X) FIRST_FOG_VALUES(X) FOG_VALUES(X) SUN_VALUES(X) FIRST_LAMP_VALUES(X)
#endif

HANDED(HAND)
KEPT(READ)
// clang-format on
