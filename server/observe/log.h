// The service's log: one JSON object a line, on standard error.
#pragma once

#include <jansson.h>

typedef enum LogLevel { LOG_LEVEL_INFO, LOG_LEVEL_WARNING, LOG_LEVEL_ERROR } LogLevel;

extern const char *const log_level_names[]; // ends with NULL

typedef struct Log {
    LogLevel level; // the least that is written
} Log;

// Takes ownership of `fields`, an object or NULL. A NULL `log` writes nothing. Thread-safe.
void log_event(const Log *log, LogLevel level, const char *event, json_t *fields);
