// What a sandboxed process can and cannot do. Each attempt runs in two children, one free and one
// sandboxed, so that a refusal is known to come from the sandbox.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <dlfcn.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "worker/sandbox.h"

enum { MEMORY_LIMIT = 512 << 20 };

// The tests run in a new folder that holds the file `secret` and the folder `cache`.
typedef struct Fixture {
    char folder[32];
    int listener, channel[2];
    struct sockaddr_in address;
} Fixture;

typedef bool Attempt(const Fixture *fixture);

static int set_up(void **state) {
    static Fixture fixture = {.folder = "/tmp/brume-sandbox-XXXXXX"};
    fixture.address.sin_family = AF_INET;
    fixture.address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    fixture.listener = socket(AF_INET, SOCK_STREAM, 0);
    struct sockaddr *address = (struct sockaddr *)&fixture.address;
    socklen_t size = sizeof fixture.address;
    *state = &fixture;
    return !mkdtemp(fixture.folder) || chdir(fixture.folder) || mkdir("cache", 0700) ||
           close(creat("secret", 0600)) || bind(fixture.listener, address, size) ||
           getsockname(fixture.listener, address, &size) || listen(fixture.listener, 4) ||
           socketpair(AF_UNIX, SOCK_STREAM, 0, fixture.channel);
}

static int tear_down(void **state) {
    const Fixture *fixture = *state;
    return unlink("secret") || rmdir("cache") || rmdir(fixture->folder);
}

static bool succeeds(Attempt *attempt, const Fixture *fixture, bool sandboxed) {
    pid_t child = fork();
    if (child == 0) {
        Error error;
        SandboxOptions options = {.memory_bytes = MEMORY_LIMIT, .shader_cache_dir = "cache"};
        if (sandboxed && !sandbox_enter(&options, &error)) {
            _exit(2);
        }
        _exit(!attempt(fixture));
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFEXITED(status));
    assert_in_range(WEXITSTATUS(status), 0, 1);
    return WEXITSTATUS(status) == 0;
}

static void assert_forbidden(Attempt *attempt, const Fixture *fixture) {
    assert_true(succeeds(attempt, fixture, false));
    assert_false(succeeds(attempt, fixture, true));
}

static bool talk_to_parent(const Fixture *fixture) {
    char byte = 0;
    return write(fixture->channel[0], "x", 1) == 1 && read(fixture->channel[1], &byte, 1) == 1;
}

static bool keep_cache(const Fixture *fixture) {
    (void)fixture;
    return write(creat("cache/new", 0600), "x", 1) == 1 && rename("cache/new", "cache/old") == 0 &&
           open("cache/old", O_RDONLY) >= 0 && unlink("cache/old") == 0;
}

static void *do_nothing(void *argument) {
    return argument;
}

static bool start_thread(const Fixture *fixture) {
    (void)fixture;
    pthread_t thread;
    return pthread_create(&thread, NULL, do_nothing, NULL) == 0 && pthread_join(thread, NULL) == 0;
}

static bool load_library(const Fixture *fixture) {
    (void)fixture;
    return dlopen("libEGL.so.1", RTLD_NOW) != NULL;
}

static void test_a_worker_can_do_its_work(void **state) {
    assert_true(succeeds(talk_to_parent, *state, true));
    assert_true(succeeds(keep_cache, *state, true));
    assert_true(succeeds(start_thread, *state, true));
    assert_true(succeeds(load_library, *state, true));
}

static bool use_other_files(const Fixture *fixture) {
    (void)fixture;
    return open("secret", O_RDONLY) >= 0 || open("secret", O_WRONLY) >= 0 ||
           open("cache/../secret", O_RDONLY) >= 0 || open(".", O_RDONLY) >= 0;
}

static bool create_file(const Fixture *fixture) {
    (void)fixture;
    return open("new", O_CREAT | O_WRONLY, 0600) >= 0 && (unlink("new"), true);
}

static bool move_file_into_cache(const Fixture *fixture) {
    (void)fixture;
    return rename("secret", "cache/secret") == 0 && (rename("cache/secret", "secret"), true);
}

static void test_other_files_are_hidden(void **state) {
    if (!sandbox_hides_files()) {
        skip();
    }
    assert_forbidden(use_other_files, *state);
    assert_forbidden(create_file, *state);
    assert_forbidden(move_file_into_cache, *state);
}

static bool change_mode(const Fixture *fixture) {
    (void)fixture;
    return chmod("secret", 0640) == 0;
}

static bool connect_to_listener(const Fixture *fixture) {
    return connect(socket(AF_INET, SOCK_STREAM, 0), (const struct sockaddr *)&fixture->address,
                   sizeof fixture->address) == 0;
}

static bool make_socket(const Fixture *fixture) {
    (void)fixture;
    return socket(AF_INET, SOCK_DGRAM, 0) >= 0 || socket(AF_UNIX, SOCK_STREAM, 0) >= 0;
}

static bool run_program(const Fixture *fixture) {
    (void)fixture;
    return execl("/bin/true", "true", NULL) != -1;
}

static bool signal_parent(const Fixture *fixture) {
    return kill(getppid(), 0) == 0 || fcntl(fixture->channel[0], F_SETOWN, getppid()) == 0;
}

static bool set_limit(const Fixture *fixture) {
    (void)fixture;
    struct rlimit limit;
    return getrlimit(RLIMIT_DATA, &limit) == 0 && setrlimit(RLIMIT_DATA, &limit) == 0;
}

static void test_the_rest_of_the_machine_is_out_of_reach(void **state) {
    assert_forbidden(change_mode, *state);
    assert_forbidden(connect_to_listener, *state);
    assert_forbidden(make_socket, *state);
    assert_forbidden(run_program, *state);
    assert_forbidden(signal_parent, *state);
    assert_forbidden(set_limit, *state);
}

static bool start_process(const Fixture *fixture) {
    (void)fixture;
    pid_t child = fork();
    if (child == 0) {
        _exit(0);
    }
    return child > 0;
}

static bool map_past_limit(const Fixture *fixture) {
    (void)fixture;
    return mmap(NULL, MEMORY_LIMIT, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED;
}

static void test_memory_and_processes_are_limited(void **state) {
    if (dlsym(RTLD_DEFAULT, "__sanitizer_print_stack_trace")) {
        skip();
    }
    assert_forbidden(start_process, *state);
    assert_forbidden(map_past_limit, *state);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_worker_can_do_its_work),
        cmocka_unit_test(test_other_files_are_hidden),
        cmocka_unit_test(test_the_rest_of_the_machine_is_out_of_reach),
        cmocka_unit_test(test_memory_and_processes_are_limited),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
