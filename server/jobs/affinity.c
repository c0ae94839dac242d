#include "jobs/affinity.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>

// With fewer workers than cores, as under a container's quota, the cores are shared with others and
// the kernel knows better which are free.
Affinity affinity_for(int workers) {
    Affinity affinity = {0};
    affinity.one_core_each =
        sched_getaffinity(0, sizeof affinity.allowed, &affinity.allowed) == 0 && workers > 1 &&
        CPU_COUNT(&affinity.allowed) == workers;
    return affinity;
}

void affinity_apply(const Affinity *affinity, pid_t pid, int index) {
    cpu_set_t cores = affinity->allowed;
    for (int core = 0, seen = 0; index >= 0 && core < CPU_SETSIZE; core++) {
        if (CPU_ISSET(core, &cores) && seen++ != index) {
            CPU_CLR(core, &cores);
        }
    }
    char path[32];
    (void)snprintf(path, sizeof path, "/proc/%d/task", pid);
    DIR *threads = opendir(path);
    if (!threads) {
        return;
    }
    for (const struct dirent *entry = readdir(threads); entry; entry = readdir(threads)) {
        pid_t thread = (pid_t)strtol(entry->d_name, NULL, 10);
        if (thread > 0) {
            (void)sched_setaffinity(thread, sizeof cores, &cores);
        }
    }
    closedir(threads);
}
