#pragma once

#include <jansson.h>

// A new reference to the OpenAPI 3.1 description, made from the route and field tables.
json_t *openapi_describe(void);
