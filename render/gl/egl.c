#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>

#include "gl/context.h"

#define EGL(name) ((__typeof__(name) *)dlsym(library, #name))

FindFunction *egl_open(Error *error) {
    void *library = dlopen("libEGL.so.1", RTLD_LAZY);
    if (!library) {
        error_set(error, ERROR_INTERNAL,
                  "EGL cannot be loaded (%s); install libosmesa6, or libegl1 and libgl1-mesa-dri",
                  dlerror());
        return NULL;
    }
    const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5,
                                 EGL_NONE};
    EGLDisplay display =
        EGL(eglGetPlatformDisplay)(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    EGLContext context = EGL_NO_CONTEXT;
    if (EGL(eglInitialize)(display, NULL, NULL) && EGL(eglBindAPI)(EGL_OPENGL_API)) {
        context = EGL(eglCreateContext)(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
    }
    if (!context || !EGL(eglMakeCurrent)(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context)) {
        error_set(error, ERROR_INTERNAL, "EGL gives no surfaceless OpenGL 4.5 context (error 0x%x)",
                  (unsigned)EGL(eglGetError)());
        return NULL;
    }
    return dlsym(library, "eglGetProcAddress");
}
