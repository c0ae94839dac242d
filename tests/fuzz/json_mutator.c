// Most changes to the bytes of JSON break its syntax, so most of ours change one of its values.
#include <jansson.h>
#include <stdint.h>
#include <stdlib.h>

#include "base/list.h"
#include "base/memory.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);

static const char *const EDGE_VALUES[] = {
    "0",     "1",     "2",          "3",          "4",      "-1",   "255",   "65536",
    "0.5",   "1e-40", "2147483647", "4294967296", "1e-320", "1e38", "1e308", "-1e308",
    "false", "true",  "[0, 0, 0]",  "[[]]",       "null",   "[]",   "{}",    "\"\""};

typedef struct Place {
    json_t *parent, *value;
    const char *key; // NULL in an array
    size_t index;
} Place;

typedef LIST_OF(Place) Places;

static void add_children(json_t *parent, Places *places, Arena *arena) {
    const char *key = NULL;
    size_t index = 0;
    json_t *value = NULL;
    json_object_foreach(parent, key, value) {
        *LIST_PUSH(arena, places) = (Place){parent, value, key, 0};
    }
    json_array_foreach(parent, index, value) {
        *LIST_PUSH(arena, places) = (Place){parent, value, NULL, index};
    }
}

static void replace(Place place, json_t *value) {
    if (place.key) {
        json_object_set_new(place.parent, place.key, value);
    } else {
        json_array_set_new(place.parent, place.index, value);
    }
}

static void mutate(Place place, Place other, unsigned *seed) {
    const char *edge = EDGE_VALUES[rand_r(seed) % COUNT_OF(EDGE_VALUES)];
    switch (rand_r(seed) % 6) {
    case 0:
        (void)(place.key ? json_object_del(place.parent, place.key)
                         : json_array_remove(place.parent, place.index));
        break;
    case 1:
        replace(place, json_deep_copy(other.value));
        break;
    case 2:
        (void)(place.key && other.key
                   ? json_object_set_new(place.parent, other.key, json_deep_copy(other.value))
                   : json_array_append_new(place.parent, json_deep_copy(place.value)));
        break;
    case 3:
        replace(place,
                json_integer(json_integer_value(place.value) % INT32_MAX + rand_r(seed) % 9 - 4));
        break;
    default:
        replace(place, json_loads(edge, JSON_DECODE_ANY, NULL));
    }
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    json_t *json = seed % 4 ? json_loadb((const char *)data, size, 0, NULL) : NULL;
    Arena arena = {0};
    Places places = {0};
    add_children(json, &places, &arena);
    for (size_t i = 0; i < places.count; i++) {
        add_children(places.items[i].value, &places, &arena);
    }
    if (places.count) {
        Place place = places.items[rand_r(&seed) % places.count];
        mutate(place, places.items[rand_r(&seed) % places.count], &seed);
        size = json_dumpb(json, (char *)data, max_size, JSON_COMPACT);
    } else {
        size = LLVMFuzzerMutate(data, size, max_size);
    }
    arena_free(&arena);
    json_decref(json);
    return size < max_size ? size : max_size;
}
