// Which library gives the OpenGL context.
#pragma once

// BACKEND_AUTO is OSMesa where it exists, else EGL.
typedef enum Backend { BACKEND_AUTO, BACKEND_OSMESA, BACKEND_EGL } Backend;
