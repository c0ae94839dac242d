#pragma once

#include <jansson.h>

#include "http/service.h"

// A new reference to the OpenAPI 3.1 description, made from the route and field tables.
json_t *openapi_describe(const ServiceOptions *options);
