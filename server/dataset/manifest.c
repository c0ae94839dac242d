#include "dataset/manifest.h"

#include "dataset/json.h"
#include "files/disk.h"

enum { MANIFEST_VERSION = 1, MOST_EXAMPLES = 5 };

// After a failure it writes no more.
typedef struct Writer {
    OutputFile *file;
    const char *separator; // before the next item of a list
    Error *error;
    bool ok;
} Writer;

static void put_text(Writer *writer, const char *text) {
    writer->ok =
        writer->ok && output_file_write(writer->file, (Bytes){(const uint8_t *)text, strlen(text)},
                                        writer->error);
}

static void begin_list(Writer *writer, const char *text) {
    put_text(writer, text);
    writer->separator = "\n ";
}

// Takes the reference.
static void put_item(Writer *writer, json_t *item) {
    Arena arena = {0};
    put_text(writer, arena_printf(&arena, "%s%s", writer->separator,
                                  json_line(arena_json(&arena, item), &arena)));
    writer->separator = ",\n ";
    arena_free(&arena);
}

static json_t *visibility_of(const Product *product, const json_t *drawn) {
    const json_t *layer = json_is_array(drawn) ? json_array_get(drawn, 0) : drawn;
    return isnan(product->visibility) ? json_incref(json_object_get(layer, "visibility"))
                                      : json_real(product->visibility);
}

static json_t *path_of(const Entry *entry) {
    return entry ? json_printable(entry->path) : NULL;
}

static bool is_finished(const Tally *tally, size_t index) {
    Outcome outcome = tally->verdicts[index].outcome;
    return outcome == OUTCOME_MADE || outcome == OUTCOME_KEPT;
}

static bool contains(const json_t *list, const json_t *wanted) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        if (json_equal(json_array_get(list, i), wanted)) {
            return true;
        }
    }
    return false;
}

static json_t *describe_pair(const TaskContext *context, const Pair *pair) {
    Arena arena = {0};
    const json_t *record = results_load_record(context->results, pair->photo, &arena);
    json_t *files = json_array();
    json_t *warnings = json_array();
    for (size_t i = 0; i < context->recipe->products.count; i++) {
        const Product *product = &context->recipe->products.items[i];
        const json_t *made = json_object_get(record, product_key(product, &arena));
        const json_t *drawn = json_object_get(made, "fog");
        if (!made) {
            continue;
        }
        json_array_append_new(files, json_pack("{sosssO*so*sO*}", "file",
                                               json_printable(product_file(product, pair, &arena)),
                                               "channel", product->channel, "scale",
                                               json_object_get(made, "scale"), "visibility",
                                               visibility_of(product, drawn), "fog", drawn));
        const json_t *own = json_object_get(made, "warnings");
        for (size_t j = 0; j < json_array_size(own); j++) {
            if (!contains(warnings, json_array_get(own, j))) {
                json_array_append(warnings, json_array_get(own, j));
            }
        }
    }
    arena_free(&arena);
    return json_pack("{so so* so* so* so* so* so* so so}", "photo", path_of(pair->photo), "depth",
                     path_of(pair->depth), "points", path_of(pair->points), "estimated",
                     pair->estimated ? json_true() : NULL, "sky_mask", path_of(pair->sky_mask),
                     "camera", path_of(pair->camera), "sequence",
                     pair->sequence_name ? json_printable(pair->sequence_name) : NULL, "files",
                     files, "warnings", warnings);
}

static void note_warnings(const json_t *described, json_t *shown, Arena *arena,
                          WarningSummary *warned) {
    const json_t *warnings = json_object_get(described, "warnings");
    const char *camera = json_string_value(json_object_get(described, "camera"));
    warned->photos += json_array_size(warnings) > 0;
    for (size_t i = 0; i < json_array_size(warnings) && warned->examples.count < MOST_EXAMPLES;
         i++) {
        json_t *warning = json_array_get(warnings, i);
        if (!contains(shown, warning)) {
            json_array_append(shown, warning);
            *LIST_PUSH(arena, &warned->examples) = arena_printf(
                arena, "%s%s%s: %s", json_string_value(json_object_get(described, "photo")),
                camera ? ", with " : "", camera ? camera : "", json_string_value(warning));
        }
    }
}

static void put_pairs(Writer *writer, const TaskContext *context, const Pairing *pairing,
                      const Tally *tally, Arena *arena, WarningSummary *warned) {
    json_t *shown = arena_json(arena, json_array());
    begin_list(writer, "],\n\"pairs\": [");
    for (size_t i = 0; i < pairing->pairs.count; i++) {
        if (is_finished(tally, i)) {
            json_t *described = describe_pair(context, &pairing->pairs.items[i]);
            note_warnings(described, shown, arena, warned);
            put_item(writer, described);
        }
    }
    begin_list(writer, "],\n\"skipped\": [");
    for (size_t i = 0; i < pairing->pairs.count; i++) {
        const Pair *pair = &pairing->pairs.items[i];
        if (tally->verdicts[i].outcome == OUTCOME_SKIPPED) {
            put_item(writer,
                     json_pack("{soss}", "photo", path_of(pair->photo), "reason", pair->problem));
        }
    }
    begin_list(writer, "],\n\"failed\": [");
    for (size_t i = 0; i < pairing->pairs.count; i++) {
        if (tally->verdicts[i].outcome == OUTCOME_FAILED) {
            put_item(writer, json_pack("{soso}", "photo", path_of(pairing->pairs.items[i].photo),
                                       "error", json_printable(tally->verdicts[i].cause)));
        }
    }
}

static bool write_coco(const TaskContext *context, const Pairing *pairing, const Tally *tally,
                       const Product *labels, Arena *arena, Error *error) {
    const Results *results = context->results;
    const char *visibility = strchrnul(labels->folder, '/');
    Product pictures = context->recipe->products.items[0];
    pictures.folder = arena_printf(arena, "%s%s", pictures.channel, visibility);
    json_t *document = arena_json(arena, labels_begin_coco(context->labels));
    for (size_t i = 0; i < pairing->pairs.count; i++) {
        Arena scratch = {0};
        const Pair *pair = &pairing->pairs.items[i];
        const char *path = results_path(results, product_file(labels, pair, &scratch), &scratch);
        const json_t *objects =
            is_finished(tally, i) ? arena_json(&scratch, json_load_file(path, 0, NULL)) : NULL;
        if (objects) {
            labels_add_to_coco(context->labels, pair, objects,
                               product_file(&pictures, pair, &scratch), document);
        }
        arena_free(&scratch);
    }
    const char *text = json_line(document, arena);
    return results_save(results, 0,
                        arena_printf(arena, COCO_PREFIX "%s%s%s.json", visibility[0] ? "-" : "",
                                     visibility + (visibility[0] != '\0'), results->shard),
                        (Bytes){(const uint8_t *)text, strlen(text)}, error);
}

bool coco_files_write(const TaskContext *context, const Pairing *pairing, const Tally *tally,
                      Error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < context->recipe->products.count; i++) {
        const Product *product = &context->recipe->products.items[i];
        if (product->labels && context->labels->coco && !tally->counts[OUTCOME_PENDING]) {
            Arena arena = {0};
            ok = write_coco(context, pairing, tally, product, &arena, error);
            arena_free(&arena);
        }
    }
    return ok;
}

bool manifest_write(const TaskContext *context, const Pairing *pairing, const Tally *tally,
                    Arena *arena, WarningSummary *warned, Error *error) {
    const Results *results = context->results;
    Arena scratch = {0};
    OutputFile *file =
        output_file_open(results_path(results, results->manifest, &scratch), &scratch, error);
    Writer writer = {.file = file, .error = error, .ok = file != NULL};
    begin_list(&writer,
               arena_printf(&scratch,
                            "{\"version\": %d, \"brume\": \"" BRUME_VERSION
                            "\", \"finished\": %s,\n\"folders\": [",
                            MANIFEST_VERSION, tally->counts[OUTCOME_PENDING] ? "false" : "true"));
    for (size_t i = 0; i < context->recipe->products.count; i++) {
        const Product *product = &context->recipe->products.items[i];
        if (strcmp(product->extension, "txt") != 0) { // these share the folder of the JSON labels
            put_item(&writer,
                     json_pack("{sssO}", "folder", product->folder, "scene", product->scene));
        }
    }
    put_pairs(&writer, context, pairing, tally, arena, warned);
    begin_list(&writer, "],\n\"unused\": [");
    for (size_t i = 0; i < pairing->unused.count; i++) {
        put_item(&writer, json_printable(pairing->unused.items[i]));
    }
    put_text(&writer, "]}\n");
    bool ok = writer.ok && output_file_commit(file, error);
    arena_free(&scratch);
    return ok;
}
