#include "observe/log.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "base/memory.h"

const char *const log_level_names[] = {"info", "warning", "error", NULL};

static json_t *timestamp(void) {
    struct timespec now;
    struct tm utc;
    char seconds[32];
    clock_gettime(CLOCK_REALTIME, &now);
    (void)strftime(seconds, sizeof seconds, "%FT%T", gmtime_r(&now.tv_sec, &utc));
    return json_sprintf("%s.%03ldZ", seconds, now.tv_nsec / 1000000);
}

void log_event(const Log *log, LogLevel level, const char *event, json_t *fields) {
    if (log && level >= log->level) {
        json_t *entry = json_pack("{so ss ss}", "time", timestamp(), "level",
                                  log_level_names[level], "event", event);
        json_object_update(entry, fields);
        char *line = memory_require(json_dumps(entry, JSON_COMPACT | JSON_REAL_PRECISION(9)));
        (void)fprintf(stderr, "%s\n", line);
        free(line);
        json_decref(entry);
    }
    json_decref(fields);
}
