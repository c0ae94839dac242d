#include "jobs/affinity.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// With fewer workers than cores, as under a container's quota, the cores are shared with others and
// the kernel knows better which are free.
Affinity affinity_for(int workers) {
    Affinity affinity = {0};
    affinity.one_core_each =
        sched_getaffinity(0, sizeof affinity.allowed, &affinity.allowed) == 0 && workers > 1 &&
        CPU_COUNT(&affinity.allowed) == workers;
    affinity.parts_threads = CPU_COUNT(&affinity.allowed) > 1;
    return affinity;
}

// Every `period`th of the allowed cores, from number `first`.
static cpu_set_t some_cores(const Affinity *affinity, int first, int period) {
    cpu_set_t cores = affinity->allowed;
    for (int core = 0, seen = 0; core < CPU_SETSIZE; core++) {
        if (CPU_ISSET(core, &cores) && seen++ % period != first) {
            CPU_CLR(core, &cores);
        }
    }
    return cores;
}

// The N of a thread named llvmpipe-N, or −1.
static int shader_thread_number(pid_t pid, pid_t thread) {
    static const char prefix[] = "llvmpipe-";
    char path[64], name[32] = "";
    (void)snprintf(path, sizeof path, "/proc/%d/task/%d/comm", pid, thread);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file >= 0) {
        (void)!read(file, name, sizeof name - 1);
        close(file);
    }
    return strncmp(name, prefix, strlen(prefix)) == 0 ? (int)strtol(name + strlen(prefix), NULL, 10)
                                                      : -1;
}

void affinity_apply(const Affinity *affinity, pid_t pid, int index) {
    cpu_set_t all = index < 0 ? affinity->allowed : some_cores(affinity, index, CPU_SETSIZE);
    char path[32];
    (void)snprintf(path, sizeof path, "/proc/%d/task", pid);
    DIR *threads = opendir(path);
    if (!threads) {
        return;
    }
    for (const struct dirent *entry = readdir(threads); entry; entry = readdir(threads)) {
        pid_t thread = (pid_t)strtol(entry->d_name, NULL, 10);
        if (thread > 0) {
            int number =
                affinity->parts_threads && index < 0 ? shader_thread_number(pid, thread) : -1;
            cpu_set_t cores = number < 0 ? all : some_cores(affinity, number % 2, 2);
            (void)sched_setaffinity(thread, sizeof cores, &cores);
        }
    }
    closedir(threads);
}
