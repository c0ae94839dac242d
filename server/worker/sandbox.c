#include "worker/sandbox.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/landlock.h>
#include <sched.h>
#include <seccomp.h>
#include <stdint.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))

#ifndef __has_feature
#define __has_feature(name) 0
#endif
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) ||                               \
    __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
static const bool sanitized = true;

// The sandbox would hide a file of suppressions. Mesa keeps a few blocks until the process ends,
// and is not instrumented, so ThreadSanitizer cannot see how its threads take turns. assimp leaks
// what it has parsed of a damaged FBX file.
const char *__lsan_default_suppressions(void) {
    return "leak:libOSMesa\nleak:libEGL_mesa\nleak:_dri.so\nleak:libLLVM\nleak:libassimp\n";
}

const char *__lsan_default_options(void) {
    return "print_suppressions=0";
}

const char *__tsan_default_suppressions(void) {
    return "called_from_lib:libOSMesa.so\ncalled_from_lib:swrast_dri.so\ncalled_from_lib:libLLVM\n";
}
#else
static const bool sanitized = false;
#endif

// Files: Landlock

#ifndef LANDLOCK_ACCESS_FS_TRUNCATE
#define LANDLOCK_ACCESS_FS_TRUNCATE (1ULL << 14)
#endif

enum {
    READ = LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR,
    WRITE = LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_TRUNCATE,
    MANAGE = LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_MAKE_DIR |
             LANDLOCK_ACCESS_FS_REMOVE_FILE | LANDLOCK_ACCESS_FS_REMOVE_DIR,
};

// What the dynamic loader, Mesa and LLVM read.
static const char *const MESA_PATHS[] = {
    "/lib",       "/lib64",           "/usr/lib",         "/usr/lib64",
    "/etc/glvnd", "/usr/share/glvnd", "/usr/local/lib",   "/usr/share/drirc.d",
    "/etc/drirc", "/proc/cpuinfo",    "/etc/ld.so.cache", "/sys/devices/system/cpu",
};

// Where libdrm learns which device is which.
static const char *const GPU_PATHS[] = {"/sys/dev/char", "/sys/devices", "/usr/share/libdrm"};

static const char *const SANITIZER_PATHS[] = {"/proc", "/proc/self/exe"};

typedef struct Ruleset {
    int descriptor;
    uint64_t handled; // every right that this kernel can withhold
} Ruleset;

static long landlock_version(void) {
    return syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
}

bool sandbox_hides_files(void) {
    return landlock_version() > 0;
}

// Rights came with versions: the first has all below REFER, the second REFER, the third TRUNCATE.
static uint64_t rights_of_version(long version) {
    return (LANDLOCK_ACCESS_FS_REFER << (version < 3 ? version - 1 : 2)) - 1;
}

static bool allow_path(const Ruleset *ruleset, const char *path, uint64_t rights) {
    int descriptor = open(path, O_PATH | O_CLOEXEC);
    if (descriptor < 0) {
        return false;
    }
    struct stat status;
    if (fstat(descriptor, &status) == 0 && !S_ISDIR(status.st_mode)) {
        rights &= LANDLOCK_ACCESS_FS_READ_FILE | WRITE;
    }
    struct landlock_path_beneath_attr rule = {.allowed_access = rights & ruleset->handled,
                                              .parent_fd = descriptor};
    long result =
        syscall(SYS_landlock_add_rule, ruleset->descriptor, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
    close(descriptor);
    return result == 0;
}

// No system has all of the paths; one that is missing stays forbidden.
static void allow_reading(const Ruleset *ruleset, const char *const *paths, size_t count) {
    for (size_t i = 0; i < count; i++) {
        allow_path(ruleset, paths[i], READ);
    }
}

static bool allow_paths(const Ruleset *ruleset, const SandboxOptions *options, Error *error) {
    allow_reading(ruleset, MESA_PATHS, LENGTH(MESA_PATHS));
    if (sanitized) {
        allow_reading(ruleset, SANITIZER_PATHS, LENGTH(SANITIZER_PATHS));
    }
    if (options->gpu && allow_path(ruleset, "/dev/dri", READ | WRITE)) {
        allow_reading(ruleset, GPU_PATHS, LENGTH(GPU_PATHS));
    }
    const char *cache = options->shader_cache_dir;
    if (cache && !allow_path(ruleset, cache, READ | WRITE | MANAGE)) {
        return FAIL(error, ERROR_INTERNAL, "cannot open the shader cache %s: %s", cache,
                    strerror(errno));
    }
    return true;
}

static bool hide_files(const SandboxOptions *options, Error *error) {
    struct landlock_ruleset_attr rights = {.handled_access_fs =
                                               rights_of_version(landlock_version())};
    Ruleset ruleset = {(int)syscall(SYS_landlock_create_ruleset, &rights, sizeof rights, 0),
                       rights.handled_access_fs};
    if (ruleset.descriptor < 0) {
        return FAIL(error, ERROR_INTERNAL, "cannot set up Landlock: %s", strerror(errno));
    }
    bool hidden = allow_paths(&ruleset, options, error) &&
                  (syscall(SYS_landlock_restrict_self, ruleset.descriptor, 0) == 0 ||
                   FAIL(error, ERROR_INTERNAL, "cannot apply Landlock: %s", strerror(errno)));
    close(ruleset.descriptor);
    return hidden;
}

// System calls: seccomp

// clang-format off
static const char *const FREE_CALLS[] = {
    // memory; the shader compiler needs it executable
    "brk", "mmap", "mprotect", "mremap", "munmap", "madvise", "membarrier",
    // threads and signals
    "futex", "rseq", "set_robust_list", "sched_yield", "sched_getaffinity", "exit", "exit_group",
    "rt_sigaction", "rt_sigprocmask", "rt_sigreturn", "sigaltstack", "restart_syscall",
    // open descriptors
    "read", "readv", "pread64", "write", "writev", "pwrite64", "lseek", "close", "fstat",
    "poll", "ppoll", "recvfrom", "recvmsg", "sendto", "sendmsg", "memfd_create",
    "ftruncate", "fallocate", "flock", "getdents64",
    // paths, which Landlock judges
    "open", "openat", "creat", "mkdir", "mkdirat", "rename", "renameat", "unlink", "unlinkat",
    // facts about paths
    "stat", "lstat", "newfstatat", "statx", "access", "faccessat", "faccessat2",
    "readlink", "readlinkat",
    // facts about the process and the machine
    "getpid", "gettid", "getuid", "geteuid", "getgid", "getegid", "getcwd", "getcpu", "getrandom",
    "getrusage", "sysinfo", "uname", "time", "gettimeofday", "clock_gettime", "clock_getres",
    "nanosleep", "clock_nanosleep",
};
// clang-format on

// LeakSanitizer stops the threads from a helper process.
static const char *const SANITIZER_CALLS[] = {"clone", "getdents", "getppid", "pipe2",
                                              "prctl", "ptrace",   "wait4"};

// A call that is allowed when (arguments[argument] & mask) == value.
typedef struct GuardedCall {
    const char *name;
    unsigned argument;
    uint64_t mask, value;
} GuardedCall;

static bool allow_calls(scmp_filter_ctx filter, const char *const *names, size_t count) {
    bool allowed = true;
    for (size_t i = 0; allowed && i < count; i++) {
        int call = seccomp_syscall_resolve_name(names[i]);
        allowed = seccomp_rule_add(filter, SCMP_ACT_ALLOW, call, 0) == 0;
    }
    return allowed;
}

static bool allow_guarded_call(scmp_filter_ctx filter, GuardedCall call) {
    struct scmp_arg_cmp guard = {call.argument, SCMP_CMP_MASKED_EQ, call.mask, call.value};
    return seccomp_rule_add(filter, SCMP_ACT_ALLOW, seccomp_syscall_resolve_name(call.name), 1,
                            guard) == 0;
}

static bool allow_guarded_calls(scmp_filter_ctx filter, const SandboxOptions *options) {
    const GuardedCall calls[] = {
        {"clone", 0, CLONE_THREAD, CLONE_THREAD},
        {"tgkill", 0, UINT32_MAX, (uint64_t)getpid()}, // abort()
        {"prlimit64", 2, UINT64_MAX, 0},               // reading a limit
        {"prctl", 0, UINT32_MAX, PR_SET_NAME},
        {"fcntl", 1, UINT32_MAX, F_GETFD},
        {"fcntl", 1, UINT32_MAX, F_SETFD},
        {"fcntl", 1, UINT32_MAX, F_GETFL},
        {"fcntl", 1, UINT32_MAX, F_DUPFD_CLOEXEC},
        {"fcntl", 1, UINT32_MAX, F_GET_SEALS},
        {"fcntl", 1, UINT32_MAX, F_ADD_SEALS},
    };
    const GuardedCall drm_ioctl = {"ioctl", 1, 0xff00, 'd' << 8};
    bool allowed = !options->gpu || allow_guarded_call(filter, drm_ioctl);
    for (size_t i = 0; allowed && i < LENGTH(calls); i++) {
        allowed = allow_guarded_call(filter, calls[i]);
    }
    return allowed;
}

static bool filter_calls(const SandboxOptions *options, Error *error) {
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ERRNO(EPERM));
    // A filter cannot see clone3's flags. ENOSYS makes libc use clone, whose flags it can.
    bool filtered = filter && allow_calls(filter, FREE_CALLS, LENGTH(FREE_CALLS)) &&
                    allow_guarded_calls(filter, options) &&
                    (!sanitized || allow_calls(filter, SANITIZER_CALLS, LENGTH(SANITIZER_CALLS))) &&
                    seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(clone3), 0) == 0 &&
                    seccomp_load(filter) == 0;
    seccomp_release(filter);
    return filtered || FAIL(error, ERROR_INTERNAL, "the kernel refused the seccomp filter");
}

// Memory

static bool limit_memory(size_t bytes, Error *error) {
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_DATA, &limit);
    limit.rlim_cur = limit.rlim_max = bytes < limit.rlim_cur ? bytes : limit.rlim_cur;
    return setrlimit(RLIMIT_DATA, &limit) == 0 ||
           FAIL(error, ERROR_INTERNAL, "cannot limit memory: %s", strerror(errno));
}

bool sandbox_enter(const SandboxOptions *options, Error *error) {
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0) {
        return FAIL(error, ERROR_INTERNAL, "cannot give up privileges: %s", strerror(errno));
    }
    // A sanitizer's shadow memory is past any useful limit from the start.
    return (sanitized || !options->memory_bytes || limit_memory(options->memory_bytes, error)) &&
           (!sandbox_hides_files() || hide_files(options, error)) && filter_calls(options, error);
}
