// Finding out, by trying them, which means of confinement this machine has.
#include "tracer/platform/confine_parts.h"

#include "tracer/base/bounds.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

// Neither Debian nor systemd gives these out, and a container with 65,536 users has them.
enum { FIRST_USER = 60600, USER_COUNT = 576 };

// A name outside the file system, which is free again however we end.
static int claim(uid_t user) {
    struct sockaddr_un name = {.sun_family = AF_UNIX};
    snprintf(name.sun_path + 1, sizeof name.sun_path - 1, "warpreel-user-%u", user);
    int descriptor = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (descriptor < 0 || bind(descriptor, (const struct sockaddr *)&name, sizeof name) == 0)
        return descriptor;
    close(descriptor);
    return -1;
}

static void claim_user(ConfineMeans *means) {
    for (uid_t i = 0; i < USER_COUNT && !means->user; i++) {
        uid_t user = FIRST_USER + ((uid_t)getpid() + i) % USER_COUNT;
        if (!getpwuid(user) && !getgrgid(user) && (means->claim = claim(user)) >= 0)
            means->user = user;
    }
}

static int try_nothing(const void *context) {
    (void)context;
    return EXIT_SUCCESS;
}

static int try_filter(const void *context) {
    (void)context;
    return socket(AF_UNIX, SOCK_STREAM, 0) >= 0;
}

static int try_fence(const void *context) {
    (void)context;
    return open("/dev/null", O_RDONLY) < 0 || open("/dev/zero", O_RDONLY) >= 0 || errno != EACCES;
}

static bool works(ConfineMeans means, int (*trial)(const void *context)) {
    static char *const none[] = {NULL};
    Confinement confinement = {.means = means,
                               .limits = {.cpu_seconds = LIMIT_COMPILER_CPU_SECONDS,
                                          .wall_seconds = LIMIT_COMPILER_WALL_SECONDS,
                                          .tasks = LIMIT_CONFINED_TASKS,
                                          .memory_bytes = LIMIT_CLANG_BYTES},
                               .environment = none,
                               .readable = none,
                               .writable = "/proc"};
    ProcessResult result;
    Error ignored;
    bool passed = confine_run(&confinement, trial, NULL, &result, &ignored) && result.status == 0;
    process_result_free(&result);
    return passed;
}

ConfineMeans confine_find_means(void) {
    ConfineMeans means = {.claim = -1};
    if (geteuid() == 0)
        claim_user(&means);
    if (means.user && !works(means, try_nothing))
        confine_release_means(&means);
    means.filter = true;
    means.filter = works(means, try_filter);
    means.fence = FENCE_LANDLOCK;
    if (confine_has_landlock() && works(means, try_fence))
        return means;
    means.fence = FENCE_WATCHER;
    if (!means.filter || !works(means, try_fence))
        means.fence = FENCE_NONE;
    return means;
}

void confine_release_means(ConfineMeans *means) {
    if (means->claim >= 0)
        close(means->claim);
    means->claim = -1;
    means->user = 0;
}
