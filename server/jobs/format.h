// What each output format is called outside the renderer.
#pragma once

#include <jansson.h>

#include "scene/output.h"

enum { FORMAT_COUNT = FORMAT_JSON + 1 };

// The extension has no dot; the keyword is the value of `output.format`.
const char *format_extension(Format format);
const char *format_keyword(Format format);
const char *format_media_type(Format format);

// False if the path's extension, in any letter case, is not a format's.
bool format_from_path(const char *path, Format *format);

// A new reference to the scene's JSON, with `format` put in if it names none.
json_t *format_as_default(json_t *scene, Format format);
