#include "http/openapi.h"

#include <ctype.h>
#include <microhttpd.h>

#include "base/embedded.h"
#include "batch/options.h"
#include "field/types.h"
#include "http/problem.h"
#include "http/routes.h"
#include "jobs/format.h"

#define DEFINITIONS "#/$defs/"
#define COMPONENTS "#/components/schemas/"

// api.json describes the bodies, parameters and replies that the routes name.
extern const EmbeddedFile api_files[];

static json_t *part(const json_t *parts, const char *section, const char *name) {
    return json_object_get(json_object_get(parts, section), name);
}

// NOLINTNEXTLINE(misc-no-recursion): our own schemas are shallow.
static void redirect_references(json_t *json) {
    const char *key = NULL;
    size_t index = 0;
    json_t *value = NULL;
    json_array_foreach(json, index, value) {
        redirect_references(value);
    }
    json_object_foreach(json, key, value) {
        redirect_references(value);
    }
    const char *target = json_string_value(json_object_get(json, "$ref"));
    if (target && strncmp(target, DEFINITIONS, strlen(DEFINITIONS)) == 0) {
        json_object_set_new(json, "$ref",
                            json_sprintf(COMPONENTS "%s", target + strlen(DEFINITIONS)));
    }
}

static json_t *describe_schemas(const json_t *parts) {
    json_t *scene = scene_schema();
    json_t *definitions = json_incref(json_object_get(scene, "$defs"));
    json_object_del(scene, "$defs");
    json_object_del(scene, "$schema");
    json_t *schemas = json_pack("{so so}", "scene", scene, "batch", batch_schema(definitions));
    json_object_update_new(schemas, definitions);
    json_object_update(schemas, json_object_get(parts, "schemas"));
    redirect_references(schemas);
    return schemas;
}

static void add_reply(json_t *replies, unsigned status, json_t *reply) {
    char key[16];
    (void)snprintf(key, sizeof key, "%u", status);
    json_object_set_new(replies, key, reply);
}

static void add_problem(json_t *replies, unsigned status, const char *meaning) {
    add_reply(replies, status,
              json_pack("{ss s{s{s{ss}}}}", "description", meaning, "content", PROBLEM_MEDIA_TYPE,
                        "schema", "$ref", COMPONENTS "problem"));
}

static json_t *describe_replies(const Route *route, const json_t *parts) {
    json_t *replies = json_object();
    for (size_t i = 0; i < COUNT_OF(route->replies) && route->replies[i].name; i++) {
        add_reply(replies, (unsigned)route->replies[i].status,
                  json_incref(part(parts, "replies", route->replies[i].name)));
    }
    unsigned errors = route->errors | BIT(ERROR_SYNTAX) | BIT(ERROR_FORBIDDEN) |
                      (route->is_probe ? 0 : BIT(ERROR_BUSY)) |
                      (route->audience == AUDIENCE_ANYONE ? 0 : BIT(ERROR_UNAUTHORIZED));
    for (ErrorKind kind = ERROR_SYNTAX; kind < ERROR_KIND_COUNT; kind++) {
        if (errors & BIT(kind)) {
            add_problem(replies, problem_status(kind), problem_meaning(kind));
        }
    }
    if (route->body != BODY_NONE) {
        add_problem(replies, MHD_HTTP_UNSUPPORTED_MEDIA_TYPE,
                    "The Content-Encoding is neither gzip nor deflate.");
    }
    return replies;
}

static json_t *describe_operation(const Route *route, const json_t *parts) {
    json_t *parameters = json_array();
    for (size_t i = 0; i < COUNT_OF(route->parameters) && route->parameters[i]; i++) {
        json_t *parameter = json_pack("{ss}", "name", route->parameters[i]);
        json_object_update(parameter, part(parts, "parameters", route->parameters[i]));
        json_array_append_new(parameters, parameter);
    }
    return json_pack("{ss ss ss* so sO* so so*}", "operationId", route->name, "summary",
                     route->summary, "description", route->description, "parameters", parameters,
                     "requestBody",
                     route->body_name ? part(parts, "bodies", route->body_name) : NULL, "responses",
                     describe_replies(route, parts), "security",
                     route->audience == AUDIENCE_ANYONE ? json_array() : NULL);
}

static json_t *describe_paths(const json_t *parts) {
    json_t *paths = json_object();
    for (const Route *route = routes; route->summary; route++) {
        char method[16] = "";
        for (size_t i = 0; route->method[i]; i++) {
            method[i] = (char)tolower((unsigned char)route->method[i]);
        }
        if (!json_object_get(paths, route->path)) {
            json_object_set_new(paths, route->path, json_object());
        }
        json_object_set_new(json_object_get(paths, route->path), method,
                            describe_operation(route, parts));
    }
    return paths;
}

// The limits that the operator's flags set, by the names of those flags.
static json_t *describe_limits(const ServiceOptions *options) {
    const Limits *limits = &options->limits;
    const struct {
        const char *flag;
        double value;
        const char *unit, *description;
    } rows[] = {
        {"max-body", (double)options->max_body, "bytes", "An upload or a multipart request"},
        {"max-json", (double)limits->json_bytes, "bytes", "The JSON of a scene or a batch"},
        {"max-pixels", (double)limits->pixels, "pixels", "A picture or a photo"},
        {"max-triangles", (double)limits->triangles, "triangles", "A scene's meshes and models"},
        {"max-parts", (double)limits->parts, "meshes", "All that is placed, with every copy"},
        {"max-texture-size", (double)limits->texture_size, "pixels", "A side of a texture"},
        {"max-unpacked", (double)limits->unpacked_bytes, "bytes", "A ZIP's files, unpacked"},
        {"max-variants", (double)options->max_variants, "pictures", "A batch"},
        {"max-batches", options->max_batches, "batches", "Under way at once"},
        {"max-connections", options->clients.max_connections, "connections", "Open at once"},
        {"max-store", (double)options->store.capacity, "bytes", "The asset store"},
        {"timeout", options->render_timeout, "s", "One render"},
        {"request-timeout", options->request_timeout, "s", "A request, with its upload and wait"}};
    json_t *described = json_object();
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        json_object_set_new(described, rows[i].flag,
                            json_pack("{so ss ss}", "value", number_to_json(rows[i].value), "unit",
                                      rows[i].unit, "description", rows[i].description));
    }
    return described;
}

json_t *openapi_describe(const ServiceOptions *options) {
    json_t *parts = memory_require(json_loads((const char *)api_files[0].bytes.data, 0, NULL));
    json_t *pictures = json_object_get(part(parts, "replies", "picture"), "content");
    for (int format = 0; format < FORMAT_COUNT; format++) {
        if (!json_object_get(pictures, format_media_type((Format)format))) {
            json_object_set_new(pictures, format_media_type((Format)format), json_object());
        }
    }
    json_t *document = json_incref(json_object_get(parts, "document"));
    json_object_set_new(json_object_get(document, "info"), "version", json_string(BRUME_VERSION));
    json_object_set_new(json_object_get(document, "info"), "x-limits", describe_limits(options));
    json_object_set_new(json_object_get(document, "info"), "x-has-token",
                        json_boolean(options->access.token));
    json_object_set_new(document, "paths", describe_paths(parts));
    json_object_set_new(json_object_get(document, "components"), "schemas",
                        describe_schemas(parts));
    json_decref(parts);
    return document;
}
