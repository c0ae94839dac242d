#include <dlfcn.h>

#include "gl/api.h"
#include "gl/context.h"

// From GL/osmesa.h, which newer Mesa no longer ships.
enum {
    OSMESA_PROFILE = 0x33,
    OSMESA_CORE_PROFILE = 0x34,
    OSMESA_CONTEXT_MAJOR_VERSION = 0x36,
    OSMESA_CONTEXT_MINOR_VERSION = 0x37
};

FindFunction *osmesa_open(Error *error) {
    void *library = dlopen("libOSMesa.so.8", RTLD_LAZY);
    if (!library) {
        error_set(error, ERROR_INTERNAL, "OSMesa cannot be loaded (%s); install libosmesa6",
                  dlerror());
        return NULL;
    }
    void *(*create)(const int *, void *) = dlsym(library, "OSMesaCreateContextAttribs");
    GLboolean (*make_current)(void *, void *, GLenum, GLsizei, GLsizei) =
        dlsym(library, "OSMesaMakeCurrent");
    const int attributes[] = {OSMESA_PROFILE,
                              OSMESA_CORE_PROFILE,
                              OSMESA_CONTEXT_MAJOR_VERSION,
                              4,
                              OSMESA_CONTEXT_MINOR_VERSION,
                              5,
                              0};
    // OSMesa insists on a window's pixels, though all drawing goes to textures.
    static uint32_t window;
    void *context = create(attributes, NULL);
    if (!context || !make_current(context, &window, GL_UNSIGNED_BYTE, 1, 1)) {
        error_set(error, ERROR_INTERNAL, "OSMesa gives no OpenGL 4.5 context");
        return NULL;
    }
    return dlsym(library, "OSMesaGetProcAddress");
}
