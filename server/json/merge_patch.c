#include "json/merge_patch.h"

// NOLINTNEXTLINE(misc-no-recursion): the nesting of JSON is limited when it is parsed.
json_t *merge_patch(json_t *target, json_t *patch) {
    if (!json_is_object(patch)) {
        return json_incref(patch);
    }
    json_t *merged = json_is_object(target) ? json_copy(target) : json_object();
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(patch, key, value) {
        if (json_is_null(value)) {
            json_object_del(merged, key);
        } else {
            json_object_set_new(merged, key, merge_patch(json_object_get(merged, key), value));
        }
    }
    return merged;
}
