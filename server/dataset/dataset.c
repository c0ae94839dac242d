#include "dataset/dataset.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "cli/machine.h"
#include "cli/settings.h"
#include "dataset/manifest.h"
#include "jobs/process.h"

enum { MOST_FAILURES_SHOWN = 10, EXIT_SIGNALLED = 128 };

typedef struct Options {
    const char *input, *output, *depth, *exclude, *shard;
    bool list, quiet;
} Options;

#define AT(field) offsetof(Options, field)

static const Flag flags[] = {
    {"output", FLAG_TEXT, AT(output), "FOLDER", "Where the results go", .letter = 'o'},
    {"depth", FLAG_TEXT, AT(depth), "FOLDER",
     .help = "Where the depth maps are, if not among the photos"},
    {"exclude", FLAG_TEXT, AT(exclude), "GLOB,...", .help = "Files and folders to leave out"},
    {"shard", FLAG_TEXT, AT(shard), "I/N", .help = "Do only share I of N, counting from 0"},
    {"list", FLAG_SWITCH, AT(list), .help = "Print the pairs that were found, and make nothing"},
    {"quiet", FLAG_SWITCH, AT(quiet), NULL, "Print only what went wrong", .letter = 'q'},
    {0}};

// Depth maps have a folder of their own unless --depth names the photos'.
static bool list_files(const Options *options, Arena *arena, Listing *photos,
                       const Listing **depth_maps, Error *error) {
    Words excluded = split_list(options->exclude, arena);
    const char *real[] = {real_folder(options->input, arena),
                          options->depth ? real_folder(options->depth, arena) : NULL};
    const char *apart = real[0] && real[1] && strcmp(real[0], real[1]) == 0 ? NULL : options->depth;
    Listing *maps = apart ? ARENA_NEW(arena, Listing, 1) : NULL;
    *depth_maps = maps;
    return listing_of_folder(options->input, apart, &excluded, arena, photos, error) &&
           (!apart || listing_of_folder(apart, options->input, &excluded, arena, maps, error));
}

static bool find_pairs(const Options *options, const Recipe *recipe, Arena *arena, Listing *listing,
                       Pairing *pairing, Error *error) {
    PairingOptions wishes = {
        .disparity = recipe->disparity, .estimate = recipe->estimate, .grouping = recipe->grouping};
    if (!list_files(options, arena, listing, &wishes.depth_maps, error) ||
        !pairing_make(listing, &wishes, arena, pairing, error)) {
        return false;
    }
    const Pairs *pairs = &pairing->pairs;
    for (size_t i = 0; i < pairs->count; i++) {
        if (!pairs->items[i].skipped) {
            return true;
        }
    }
    return pairs->count ? FAIL(error, ERROR_INVALID,
                               "no photo has depth; see --depth and --estimate-depth. %s: %s",
                               pairs->items[0].photo->path, pairs->items[0].problem)
                        : FAIL(error, ERROR_INVALID, "there are no photos in %s", options->input);
}

// Keeps this shard's pairs, and names its manifest.
static bool take_shard(const char *shard, Pairing *pairing, Results *results, Arena *arena,
                       Error *error) {
    results->shard = "";
    results->manifest = "manifest.json";
    if (!shard) {
        return true;
    }
    char *slash = NULL;
    char *end = NULL;
    long index = strtol(shard, &slash, 10);
    long count = *slash == '/' ? strtol(slash + 1, &end, 10) : 0;
    if (slash == shard || !end || *end || index < 0 || index >= count) {
        return FAIL(error, ERROR_INVALID,
                    "--shard takes I/N with I from 0 to N-1, such as 0/4, not \"%s\"", shard);
    }
    size_t kept = 0;
    for (size_t i = (size_t)index; i < pairing->pairs.count; i += (size_t)count) {
        pairing->pairs.items[kept++] = pairing->pairs.items[i];
    }
    pairing->pairs.count = kept;
    pairing->unused.count = index ? 0 : pairing->unused.count;
    results->shard = arena_printf(arena, "-%ld-of-%ld", index, count);
    results->manifest = arena_printf(arena, "manifest%s.json", results->shard);
    return true;
}

static const char *printable(const char *text, Arena *arena) {
    char *copy = arena_printf(arena, "%s", text);
    text_make_printable(copy);
    return copy;
}

static int print_pairs(const Pairing *pairing, Arena *arena) {
    int status = EXIT_SUCCESS;
    for (size_t i = 0; i < pairing->pairs.count; i++) {
        const Pair *pair = &pairing->pairs.items[i];
        const char *photo = printable(pair->photo->path, arena);
        const Entry *depth = pair->depth ? pair->depth : pair->points;
        if (pair->problem) {
            (void)fprintf(stderr, "brume: %s: %s%s\n", photo, pair->skipped ? "skipped: " : "",
                          printable(pair->problem, arena));
            status = pair->skipped ? status : EXIT_FAILURE;
        } else {
            (void)printf("%s\t%s\n", photo, depth ? printable(depth->path, arena) : "(estimated)");
        }
    }
    return status;
}

static void print_summary(const Options *options, const Pairing *pairing, const Tally *tally,
                          const WarningSummary *warned, const char *manifest, Arena *arena) {
    const size_t *counts = tally->counts;
    for (size_t i = 0, shown = 0; i < pairing->pairs.count && shown < MOST_FAILURES_SHOWN; i++) {
        if (tally->verdicts[i].outcome == OUTCOME_FAILED) {
            (void)fprintf(stderr, "brume: %s: %s\n",
                          printable(pairing->pairs.items[i].photo->path, arena),
                          tally->verdicts[i].cause);
            shown++;
        }
    }
    for (size_t i = 0; i < warned->examples.count; i++) {
        (void)fprintf(stderr, "brume: warning: %s\n", warned->examples.items[i]);
    }
    if (counts[OUTCOME_PENDING]) {
        (void)fprintf(stderr, "brume: stopped with %zu photos to go; the same command resumes\n",
                      counts[OUTCOME_PENDING]);
    }
    if (!options->quiet || counts[OUTCOME_FAILED] || warned->photos) {
        (void)fprintf(stderr,
                      "brume: %zu photos fogged, %zu up to date, %zu failed, %zu with warnings, "
                      "%zu skipped, %zu other files unused; see %s\n",
                      counts[OUTCOME_MADE], counts[OUTCOME_KEPT], counts[OUTCOME_FAILED],
                      warned->photos, counts[OUTCOME_SKIPPED], pairing->unused.count, manifest);
    }
}

// Whole pairs side by side use the cores best; threads take up only what they leave.
static PoolOptions plan_workers(RenderSettings *settings, size_t pairs, Arena *arena) {
    bool threads_given = settings->threads > 0;
    PoolOptions pool = render_settings_resolve(settings, arena);
    pool.workers = (int)clamp((double)pairs, 1, pool.workers);
    if (!threads_given) {
        int share = machine_measure().cores / pool.workers;
        pool.setup.threads = (int)clamp(share, 1, pool.setup.threads);
    }
    return pool;
}

static int make_results(const Options *options, RenderSettings *settings, TaskContext *context,
                        const Pairing *pairing, Arena *arena) {
    const Results *results = context->results;
    Error error = {0};
    Words sources = {(const char *[]){options->input, options->depth}, options->depth ? 2 : 1, 2};
    if (!results_open(results, &sources, context->recipe, arena, &error)) {
        return command_fail(NULL, &error);
    }
    results_withdraw_summaries(results);
    PoolOptions pool = plan_workers(settings, pairing->pairs.count, arena);
    context->renderer = process_fingerprint(&pool.setup, arena);
    Tally tally = runner_run(*context, &pool, pairing, options->quiet, arena);
    WarningSummary warned = {0};
    bool listed = coco_files_write(context, pairing, &tally, &error) &&
                  manifest_write(context, pairing, &tally, arena, &warned, &error);
    print_summary(options, pairing, &tally, &warned,
                  results_path(results, results->manifest, arena), arena);
    if (tally.fault.kind != ERROR_NONE || !listed) {
        return command_fail(NULL, tally.fault.kind != ERROR_NONE ? &tally.fault : &error);
    }
    if (tally.signal) {
        return EXIT_SIGNALLED + tally.signal;
    }
    return tally.counts[OUTCOME_FAILED] ? EXIT_FAILURE : EXIT_SUCCESS;
}

static int run(const Options *options, RecipeFlags *wishes, RenderSettings *settings,
               Arena *arena) {
    Error error = {0};
    if (options->list && !wishes->visibility && !wishes->scene) {
        wishes->visibility = "1"; // the recipe then only says which kind of map to prefer
    }
    Recipe recipe;
    if (!(options->list || (options->output && options->output[0]) ||
          FAIL(&error, ERROR_INVALID, "say where the results go: -o FOLDER")) ||
        !recipe_make(wishes, &settings->limits, arena, &recipe, &error)) {
        command_fail(NULL, &error);
        return EXIT_USAGE;
    }
    Listing listing;
    Pairing pairing;
    Labels labels;
    Results results = {.folder = options->output};
    if (!find_pairs(options, &recipe, arena, &listing, &pairing, &error) ||
        (wishes->labels && !labels_open(wishes->labels, wishes->min_transmittance, &listing,
                                        &pairing.pairs, arena, &labels, &error)) ||
        !take_shard(options->shard, &pairing, &results, arena, &error)) {
        return command_fail(NULL, &error);
    }
    TaskContext context = {.listing = &listing,
                           .recipe = &recipe,
                           .labels = wishes->labels ? &labels : NULL,
                           .results = &results,
                           .limits = &settings->limits};
    return options->list ? print_pairs(&pairing, arena)
                         : make_results(options, settings, &context, &pairing, arena);
}

int dataset_main(int argc, char **argv) {
    Options options = {0};
    RecipeFlags wishes = {0};
    RenderSettings settings = RENDER_SETTINGS_DEFAULT;
    CommandLine line = {
        .usage = "dataset FOLDER -o FOLDER --visibility METRES,... [flags]",
        .description = "Fogs every photo below a folder by its depth map or LiDAR sweep.\n"
                       "Running the same command again does only what is missing or out of date.\n",
        .groups = {{.flags = flags, .values = &options},
                   recipe_flags(&wishes),
                   render_settings_flags(&settings)},
        .min_operands = 1,
        .max_operands = 1};
    Arena arena = {0};
    Operands operands = {0};
    int status = EXIT_SUCCESS;
    if (flags_parse(&line, argc, argv, &arena, &operands, &status)) {
        options.input = operands.items[0];
        status = run(&options, &wishes, &settings, &arena);
    }
    arena_free(&arena);
    return status;
}
