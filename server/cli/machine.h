// What this process may use of the machine, by its CPU affinity and its control groups.
#pragma once

#include <stdbool.h>

typedef struct Machine {
    int cores;
    double memory_bytes;
    bool is_confined; // a control group, not the hardware, sets the memory
} Machine;

Machine machine_measure(void);

// Lowers `machine` to the limits of the groups listed in the file `membership`, and of their
// parents, whose files are below `mount`. Both versions of cgroups are understood.
Machine machine_apply_cgroups(Machine machine, const char *membership, const char *mount);
