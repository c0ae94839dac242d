// Who may ask: hosts, origins, the token and signed URLs.
#pragma once

#include "http/request.h"

// Refuses a request from another site's page, or to a name that was rebound to this machine.
bool access_check_site(const Request *request, Error *error);

// Refuses a request for a private route that has neither the token nor a signature.
bool access_check_token(const Request *request, Error *error);

// Lets the pages of an allowed origin read the reply.
void access_add_headers(Request *request);

// Answers a browser's OPTIONS request.
Handler handle_preflight;

// The `signature` of a URL with these `expires` and `scene` arguments.
const char *access_sign(const char *token, const char *expires, const char *scene, Arena *arena);
