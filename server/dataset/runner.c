#include "dataset/runner.h"

#include <pthread.h>
#include <signal.h>

#include "base/memory.h"
#include "dataset/progress.h"

// How the last thread wakes the main one, which waits for signals anyway.
#define SIGNAL_FINISHED SIGUSR1

typedef struct Runner {
    TaskContext context;
    const Pairing *pairing;
    pthread_t main_thread;
    pthread_mutex_t mutex; // guards all below
    size_t next, lanes;
    int working;
    bool stopping;
    Verdict *verdicts;
    Tally tally;
    Arena *arena;
} Runner;

static bool is_fatal(const Runner *runner, Error *error) {
    return error->kind == ERROR_STORE_FULL || !pool_is_sound(runner->context.pool, error);
}

// A job that fails once the run is stopping was only cut short.
static void note(Runner *runner, size_t index, Outcome outcome, Error *error) {
    if (outcome == OUTCOME_FAILED && !runner->stopping && is_fatal(runner, error)) {
        runner->tally.fault = *error;
        runner->stopping = true;
    }
    if (outcome == OUTCOME_FAILED && runner->stopping) {
        return;
    }
    runner->verdicts[index].outcome = outcome;
    if (outcome == OUTCOME_FAILED) {
        runner->verdicts[index].cause = arena_printf(runner->arena, "%s", error->detail);
    }
    runner->tally.counts[OUTCOME_PENDING]--;
    runner->tally.counts[outcome]++;
}

static void *take_pairs(void *shared) {
    Runner *runner = shared;
    pthread_mutex_lock(&runner->mutex);
    Lane lane = {.number = ++runner->lanes};
    while (!runner->stopping && runner->next < runner->pairing->pairs.count) {
        size_t index = runner->next++;
        pthread_mutex_unlock(&runner->mutex);
        Error error = {0};
        Outcome outcome =
            task_run(&runner->context, &runner->pairing->pairs.items[index], &lane, &error);
        pthread_mutex_lock(&runner->mutex);
        note(runner, index, outcome, &error);
    }
    if (--runner->working == 0) {
        pthread_kill(runner->main_thread, SIGNAL_FINISHED);
    }
    pthread_mutex_unlock(&runner->mutex);
    return NULL;
}

static void watch(Runner *runner, const sigset_t *signals, bool quiet) {
    Progress progress = progress_begin(runner->pairing->pairs.count, quiet);
    for (bool working = true; working;) {
        int signal = sigtimedwait(signals, NULL, &(struct timespec){.tv_nsec = 200000000});
        bool interrupted = signal > 0 && signal != SIGNAL_FINISHED;
        pthread_mutex_lock(&runner->mutex);
        runner->stopping |= interrupted;
        runner->tally.signal = interrupted ? signal : runner->tally.signal;
        working = runner->working > 0;
        Tally tally = runner->tally;
        pthread_mutex_unlock(&runner->mutex);
        if (interrupted) {
            pool_abort(runner->context.pool);
        }
        progress_show(&progress, &tally);
    }
    progress_end(&progress);
}

// A signal that is ignored, as under nohup, stays so.
static sigset_t block_signals(void) {
    static const int stoppers[] = {SIGINT, SIGTERM, SIGHUP};
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGNAL_FINISHED);
    for (size_t i = 0; i < COUNT_OF(stoppers); i++) {
        struct sigaction action;
        if (sigaction(stoppers[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN) {
            sigaddset(&signals, stoppers[i]);
        }
    }
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    return signals;
}

Tally runner_run(TaskContext context, const PoolOptions *options, const Pairing *pairing,
                 bool quiet, Arena *arena) {
    sigset_t signals = block_signals();
    context.pool = pool_create(options);
    Verdict *verdicts = ARENA_NEW(arena, Verdict, pairing->pairs.count);
    pthread_t *threads = ARENA_NEW(arena, pthread_t, options->workers);
    Runner runner = {
        .context = context,
        .pairing = pairing,
        .main_thread = pthread_self(),
        .mutex = PTHREAD_MUTEX_INITIALIZER,
        .working = options->workers,
        .verdicts = verdicts,
        .tally = {.verdicts = verdicts, .counts[OUTCOME_PENDING] = pairing->pairs.count},
        .arena = arena};
    for (int i = 0; i < options->workers; i++) {
        if (pthread_create(&threads[i], NULL, take_pairs, &runner) != 0) {
            memory_require(NULL);
        }
    }
    watch(&runner, &signals, quiet);
    for (int i = 0; i < options->workers; i++) {
        pthread_join(threads[i], NULL);
    }
    pool_destroy(context.pool);
    return runner.tally;
}
