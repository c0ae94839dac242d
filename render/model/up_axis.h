// Which way is up in an STL, OBJ or PLY file. These formats have no field for it, but their titles
// and comments often say, or name a program that writes Z up.
#pragma once

#include "base/bytes.h"
#include "scene/object.h"

// `header` is the title, or the lines before the data. Y if it does not tell.
UpAxis up_axis_of_header(Bytes header);
