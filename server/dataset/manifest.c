#include "dataset/manifest.h"

#include "dataset/json.h"
#include "files/disk.h"

enum { MANIFEST_VERSION = 1 };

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

static json_t *visibility_of(const Product *product) {
    return isnan(product->visibility) ? NULL : json_real(product->visibility);
}

static bool contains(const json_t *list, const json_t *wanted) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        if (json_equal(json_array_get(list, i), wanted)) {
            return true;
        }
    }
    return false;
}

static json_t *describe_pair(const TaskContext *context, const Pair *pair, size_t *warned) {
    Arena arena = {0};
    const json_t *record = results_load_record(context->results, pair->photo, &arena);
    json_t *files = json_array();
    json_t *warnings = json_array();
    for (size_t i = 0; i < context->recipe->products.count; i++) {
        const Product *product = &context->recipe->products.items[i];
        const json_t *made = json_object_get(record, product_key(product, &arena));
        json_array_append_new(files, json_pack("{sosssO*so*}", "file",
                                               json_printable(product_file(product, pair, &arena)),
                                               "channel", product->channel, "scale",
                                               json_object_get(made, "scale"), "visibility",
                                               visibility_of(product)));
        const json_t *own = json_object_get(made, "warnings");
        for (size_t j = 0; j < json_array_size(own); j++) {
            if (!contains(warnings, json_array_get(own, j))) {
                json_array_append(warnings, json_array_get(own, j));
            }
        }
    }
    *warned += json_array_size(warnings) > 0;
    arena_free(&arena);
    return json_pack("{sosososo}", "photo", json_printable(pair->photo->path), "depth",
                     json_printable(pair->depth->path), "files", files, "warnings", warnings);
}

static void put_pairs(Writer *writer, const TaskContext *context, const Pairing *pairing,
                      const Tally *tally, size_t *warned) {
    begin_list(writer, "],\n\"pairs\": [");
    for (size_t i = 0; i < pairing->pairs.count; i++) {
        Outcome outcome = tally->verdicts[i].outcome;
        if (outcome == OUTCOME_MADE || outcome == OUTCOME_KEPT) {
            put_item(writer, describe_pair(context, &pairing->pairs.items[i], warned));
        }
    }
    begin_list(writer, "],\n\"failed\": [");
    for (size_t i = 0; i < pairing->pairs.count; i++) {
        if (tally->verdicts[i].outcome == OUTCOME_FAILED) {
            put_item(writer, json_pack("{soso}", "photo",
                                       json_printable(pairing->pairs.items[i].photo->path), "error",
                                       json_printable(tally->verdicts[i].cause)));
        }
    }
}

bool manifest_write(const TaskContext *context, const Pairing *pairing, const Tally *tally,
                    size_t *warned, Error *error) {
    const Results *results = context->results;
    Arena arena = {0};
    OutputFile *file =
        output_file_open(results_path(results, results->manifest, &arena), &arena, error);
    Writer writer = {.file = file, .error = error, .ok = file != NULL};
    begin_list(&writer,
               arena_printf(&arena,
                            "{\"version\": %d, \"brume\": \"" BRUME_VERSION
                            "\", \"finished\": %s,\n\"folders\": [",
                            MANIFEST_VERSION, tally->counts[OUTCOME_PENDING] ? "false" : "true"));
    for (size_t i = 0; i < context->recipe->products.count; i++) {
        const Product *product = &context->recipe->products.items[i];
        put_item(&writer, json_pack("{sssO}", "folder", product->folder, "scene", product->scene));
    }
    put_pairs(&writer, context, pairing, tally, warned);
    begin_list(&writer, "],\n\"unused\": [");
    for (size_t i = 0; i < pairing->unused.count; i++) {
        put_item(&writer, json_printable(pairing->unused.items[i]));
    }
    put_text(&writer, "]}\n");
    bool ok = writer.ok && output_file_commit(file, error);
    arena_free(&arena);
    return ok;
}
