// POST /v1/resolve.
#include "http/routes.h"
#include "http/submission.h"

bool handle_resolve(Request *request, Error *error) {
    json_t *resolution = submission_resolve(request, error);
    if (resolution) {
        reply_json(request, "application/json", resolution);
    }
    return resolution != NULL;
}
