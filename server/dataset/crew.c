#include "dataset/crew.h"

#include <pthread.h>
#include <signal.h>

#include "base/memory.h"
#include "dataset/progress.h"

// How the last thread wakes the main one, which waits for signals anyway.
#define SIGNAL_FINISHED SIGUSR1

typedef struct Crew {
    Workshop workshop;
    const Pairing *pairing;
    pthread_t main_thread;
    pthread_mutex_t mutex; // guards all below
    size_t next, lanes;
    int working;
    bool stopping;
    Verdict *verdicts;
    Tally tally;
    Arena *arena;
} Crew;

static bool is_fatal(const Crew *crew, Error *error) {
    return error->kind == ERROR_STORE_FULL || !pool_is_sound(crew->workshop.pool, error);
}

// A job that fails once the run is stopping was only cut short.
static void note(Crew *crew, size_t index, Outcome outcome, Error *error) {
    if (outcome == OUTCOME_FAILED && !crew->stopping && is_fatal(crew, error)) {
        crew->tally.fault = *error;
        crew->stopping = true;
    }
    if (outcome == OUTCOME_FAILED && crew->stopping) {
        return;
    }
    crew->verdicts[index].outcome = outcome;
    if (outcome == OUTCOME_FAILED) {
        crew->verdicts[index].cause = arena_printf(crew->arena, "%s", error->detail);
    }
    crew->tally.counts[OUTCOME_PENDING]--;
    crew->tally.counts[outcome]++;
}

static void *take_pairs(void *shared) {
    Crew *crew = shared;
    pthread_mutex_lock(&crew->mutex);
    size_t lane = ++crew->lanes;
    while (!crew->stopping && crew->next < crew->pairing->pairs.count) {
        size_t index = crew->next++;
        pthread_mutex_unlock(&crew->mutex);
        Error error = {0};
        Outcome outcome =
            task_run(&crew->workshop, &crew->pairing->pairs.items[index], lane, &error);
        pthread_mutex_lock(&crew->mutex);
        note(crew, index, outcome, &error);
    }
    if (--crew->working == 0) {
        pthread_kill(crew->main_thread, SIGNAL_FINISHED);
    }
    pthread_mutex_unlock(&crew->mutex);
    return NULL;
}

static void watch(Crew *crew, const sigset_t *signals, bool quiet) {
    Progress progress = progress_begin(crew->pairing->pairs.count, quiet);
    for (bool working = true; working;) {
        int signal = sigtimedwait(signals, NULL, &(struct timespec){.tv_nsec = 200000000});
        bool interrupted = signal > 0 && signal != SIGNAL_FINISHED;
        pthread_mutex_lock(&crew->mutex);
        crew->stopping |= interrupted;
        crew->tally.signal = interrupted ? signal : crew->tally.signal;
        working = crew->working > 0;
        Tally tally = crew->tally;
        pthread_mutex_unlock(&crew->mutex);
        if (interrupted) {
            pool_abort(crew->workshop.pool);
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

Tally crew_run(Workshop workshop, const PoolOptions *options, const Pairing *pairing, bool quiet,
               Arena *arena) {
    sigset_t signals = block_signals();
    workshop.pool = pool_create(options);
    Verdict *verdicts = ARENA_NEW(arena, Verdict, pairing->pairs.count);
    pthread_t *threads = ARENA_NEW(arena, pthread_t, options->workers);
    Crew crew = {.workshop = workshop,
                 .pairing = pairing,
                 .main_thread = pthread_self(),
                 .mutex = PTHREAD_MUTEX_INITIALIZER,
                 .working = options->workers,
                 .verdicts = verdicts,
                 .tally = {.verdicts = verdicts, .counts[OUTCOME_PENDING] = pairing->pairs.count},
                 .arena = arena};
    for (int i = 0; i < options->workers; i++) {
        if (pthread_create(&threads[i], NULL, take_pairs, &crew) != 0) {
            memory_require(NULL);
        }
    }
    watch(&crew, &signals, quiet);
    for (int i = 0; i < options->workers; i++) {
        pthread_join(threads[i], NULL);
    }
    pool_destroy(workshop.pool);
    return crew.tally;
}
