// One request's way through libmicrohttpd's callbacks, whose first argument is the Service.
#pragma once

#include <microhttpd.h>

// In this order. The second is called with the headers, with each piece of the body, and once more.
void *exchange_begin(void *service, const char *target, struct MHD_Connection *connection);
enum MHD_Result exchange_continue(void *service, struct MHD_Connection *connection,
                                  const char *path, const char *method, const char *version,
                                  const char *data, size_t *size, void **context);
void exchange_end(void *service, struct MHD_Connection *connection, void **context,
                  enum MHD_RequestTerminationCode reason);
