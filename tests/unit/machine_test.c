// Limits read from made-up control group folders.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/machine.h"
#include "files/disk.h"
#include "files/local.h"

static const Machine LARGE = {.cores = 64, .memory_bytes = 1e12};

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type, (void)place;
    return remove(path);
}

// `files` is pairs of path and content, and then NULL. The first is the membership.
static Machine measure(const char *const *files) {
    Arena arena = {0};
    char mount[] = "/tmp/brume-cgroup-XXXXXX";
    assert_non_null(mkdtemp(mount));
    for (const char *const *file = files; *file; file += 2) {
        const char *path = arena_printf(&arena, "%s/%s", mount, file[0]);
        assert_true(disk_make_folders(path_folder(path, &arena)));
        Bytes content = {(const uint8_t *)file[1], strlen(file[1])};
        assert_true(output_file_save(path, content, &(Error){0}));
    }
    Machine machine =
        machine_apply_cgroups(LARGE, arena_printf(&arena, "%s/%s", mount, files[0]), mount);
    nftw(mount, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    arena_free(&arena);
    return machine;
}

static void the_tightest_of_a_group_and_its_parents_counts(void **state) {
    (void)state;
    Machine machine = measure((const char *[]){
        "self", "0::/pod/box\n", "pod/cpu.max", "250000 100000\n", "pod/memory.max", "max\n",
        "pod/box/cpu.max", "max 100000\n", "pod/box/memory.max", "1073741824\n", NULL});
    assert_int_equal(machine.cores, 3);
    assert_int_equal(machine.memory_bytes, 1 << 30);
    assert_true(machine.is_confined);
}

static void a_container_sees_its_version_1_group_as_the_root(void **state) {
    (void)state;
    Machine machine = measure(
        (const char *[]){"self", "4:memory:/docker/a\n2:cpu,cpuacct:/docker/a\n0::/\n",
                         "cpu,cpuacct/cpu.cfs_quota_us", "50000\n", "cpu,cpuacct/cpu.cfs_period_us",
                         "100000\n", "memory/memory.limit_in_bytes", "536870912\n", NULL});
    assert_int_equal(machine.cores, 1);
    assert_int_equal(machine.memory_bytes, 1 << 29);
}

static void groups_without_limits_change_nothing(void **state) {
    (void)state;
    Machine machine = measure((const char *[]){
        "self", "4:memory:/\n1:cpu:/\n", "cpu/cpu.cfs_quota_us", "-1\n", "cpu/cpu.cfs_period_us",
        "100000\n", "memory/memory.limit_in_bytes", "9223372036854771712\n", NULL});
    assert_int_equal(machine.cores, LARGE.cores);
    assert_int_equal(machine.memory_bytes, LARGE.memory_bytes);
    assert_false(machine.is_confined);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tightest_of_a_group_and_its_parents_counts),
        cmocka_unit_test(a_container_sees_its_version_1_group_as_the_root),
        cmocka_unit_test(groups_without_limits_change_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
