// The environment map of a panorama, laid out as environment_interface.h says.
#pragma once

#include "gl/api.h"
#include "gl/programs.h"
#include "image/image.h"

// `panorama` is linear float RGB. The caller deletes the texture, which is 0 on failure. It changes
// the current program, and what is bound to texture unit 0 and image unit 0.
GLuint environment_create(Programs *programs, const Image *panorama, Error *error);
