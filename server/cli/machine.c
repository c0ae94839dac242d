#include "cli/machine.h"

#include <math.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/vector.h"
#include "files/local.h"

// The number at `index` in a file. Infinite if there is none, or it is "max" or -1.
static double read_limit(const char *folder, const char *name, int index, Arena *arena) {
    Bytes text;
    if (!local_read(arena_printf(arena, "%s/%s", folder, name), arena, &text, &(Error){0})) {
        return INFINITY;
    }
    char *rest = (char *)text.data;
    double number = strtod(rest, &rest);
    for (; index > 0; index--) {
        number = strtod(rest, &rest);
    }
    return number > 0 ? number : INFINITY;
}

static void apply_quota(Machine *machine, double quota, double period) {
    if (isfinite(quota) && isfinite(period)) {
        machine->cores = (int)lesser(machine->cores, ceil(quota / period));
    }
}

static void apply_group(Machine *machine, const char *folder, Arena *arena) {
    apply_quota(machine, read_limit(folder, "cpu.max", 0, arena),
                read_limit(folder, "cpu.max", 1, arena));
    apply_quota(machine, read_limit(folder, "cpu.cfs_quota_us", 0, arena),
                read_limit(folder, "cpu.cfs_period_us", 0, arena));
    double memory = lesser(read_limit(folder, "memory.max", 0, arena),
                           read_limit(folder, "memory.limit_in_bytes", 0, arena));
    machine->is_confined |= memory < machine->memory_bytes;
    machine->memory_bytes = lesser(machine->memory_bytes, memory);
}

// A line is "number:controllers:path". Version 2 lists no controllers.
static void apply_line(Machine *machine, char *line, const char *mount, Arena *arena) {
    strsep(&line, ":");
    const char *controllers = strsep(&line, ":");
    if (!line || (*controllers && !strstr(controllers, "cpu") && !strstr(controllers, "memory"))) {
        return;
    }
    for (char *end = line + strlen(line); end; end = strrchr(line, '/')) {
        *end = '\0';
        apply_group(machine, arena_printf(arena, "%s/%s%s", mount, controllers, line), arena);
    }
}

Machine machine_apply_cgroups(Machine machine, const char *membership, const char *mount) {
    Arena arena = {0};
    Bytes text;
    if (local_read(membership, &arena, &text, &(Error){0})) {
        for (char *rest = (char *)text.data; rest;) {
            apply_line(&machine, strsep(&rest, "\n"), mount, &arena);
        }
    }
    arena_free(&arena);
    return machine;
}

Machine machine_measure(void) {
    cpu_set_t allowed;
    bool known = sched_getaffinity(0, sizeof allowed, &allowed) == 0;
    Machine machine = {.cores = known ? CPU_COUNT(&allowed) : (int)sysconf(_SC_NPROCESSORS_ONLN),
                       .memory_bytes =
                           (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE)};
    return machine_apply_cgroups(machine, "/proc/self/cgroup", "/sys/fs/cgroup");
}
