// The steps that all confined processes share, and starting a confined program.
#include "tracer/platform/confine_internal.h"

#include "tracer/base/bounds.h"
#include "tracer/base/numbers.h"

#include <assert.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

// The C library's wrappers act on every thread that it knows of, and after vfork those are the
// parent's.
bool confine_drop_privileges(const ConfineFeatures *features) {
    uid_t user = features->user;
    if (user &&
        (syscall(SYS_setgroups, 0, NULL) != 0 || syscall(SYS_setresgid, user, user, user) != 0 ||
         syscall(SYS_setresuid, user, user, user) != 0))
        return false;
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = {0};
    return syscall(SYS_capset, &header, none) == 0 && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0;
}

bool confine_lower_limit(int resource, rlim_t soft, rlim_t hard) {
    struct rlimit now;
    return getrlimit((__rlimit_resource_t)resource, &now) == 0 &&
           setrlimit((__rlimit_resource_t)resource,
                     &(struct rlimit){smaller(soft, now.rlim_max), smaller(hard, now.rlim_max)}) ==
               0;
}

static bool can_fork(void) {
    pid_t child = fork();
    if (child == 0)
        _exit(EXIT_SUCCESS);
    return child > 0 && waitpid(child, NULL, 0) == child;
}

// The system counts all of a user's tasks, even those outside our container, and does not say how
// many they are. This returns at least their number, and less than twice it.
static rlim_t tasks_in_use(void) {
    enum { FIRST_GUESS = 16 };
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NPROC, &limit);
    for (limit.rlim_cur = FIRST_GUESS; limit.rlim_cur < smaller(limit.rlim_max, INT32_MAX);
         limit.rlim_cur *= 2)
        if (setrlimit(RLIMIT_NPROC, &limit) == 0 && can_fork())
            break;
    return limit.rlim_cur;
}

bool confine_limit_tasks(const Confinement *confinement) {
    rlim_t tasks = confinement->limits.tasks + (confinement->features.user ? 0 : tasks_in_use());
    return confine_lower_limit(RLIMIT_NPROC, tasks, tasks);
}

bool confine_set_limits(const Confinement *confinement) {
    enum { PENDING_SIGNALS = 256 };
    const ConfineLimits *limits = &confinement->limits;
    return confine_lower_limit(RLIMIT_CPU, limits->cpu_seconds, limits->cpu_seconds + 1) &&
           confine_lower_limit(RLIMIT_FSIZE, limits->file_bytes, limits->file_bytes) &&
           confine_lower_limit(RLIMIT_STACK, LIMIT_CONFINED_STACK_BYTES, RLIM_INFINITY) &&
           confine_lower_limit(RLIMIT_SIGPENDING, PENDING_SIGNALS, PENDING_SIGNALS) &&
           confine_lower_limit(RLIMIT_CORE, 0, 0);
}

void confine_reset_signals(void) {
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

bool confine_each_descriptor(void (*action)(int descriptor, const int *inherited),
                             const int *inherited) {
    DIR *folder = opendir("/proc/self/fd");
    if (!folder)
        return false;
    for (struct dirent *entry; (entry = readdir(folder));) {
        int descriptor = (int)strtol(entry->d_name, NULL, 10);
        if (descriptor > STDERR_FILENO && descriptor != dirfd(folder))
            action(descriptor, inherited);
    }
    return closedir(folder) == 0;
}

static void close_on_execute(int descriptor, const int *inherited) {
    if (descriptor != inherited[0] && descriptor != inherited[1])
        fcntl(descriptor, F_SETFD, FD_CLOEXEC);
}

void confine_execute(const Confinement *confinement, const char *executable, char *const *argv,
                     const int inherited[2], char *setting, pid_t parent) {
    enum { MOST_VARIABLES = 16 };
    char *environment[MOST_VARIABLES + 2] = {0};
    size_t count = 0;
    for (; confinement->environment[count]; count++) {
        assert(count < MOST_VARIABLES);
        environment[count] = confinement->environment[count];
    }
    environment[count] = setting;
    confine_reset_signals();
    signal(SIGXFSZ, SIG_IGN); // output past the limit is dropped, not fatal
    uint64_t password = 0, memory = confinement->limits.memory_bytes;
    int file = open(executable, O_RDONLY | O_CLOEXEC);
    // A change of user clears the death signal. Memory is limited last, as we may hold far more.
    if (file >= 0 && getrandom(&password, sizeof password, 0) == sizeof password &&
        confine_each_descriptor(close_on_execute, inherited) &&
        confine_drop_privileges(&confinement->features) && prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 &&
        getppid() == parent && confine_limit_tasks(confinement) &&
        confine_set_limits(confinement) &&
        (!confinement->features.filter || confine_filter_program(password)) &&
        confine_lower_limit(RLIMIT_AS, memory, memory))
        syscall(SYS_execveat, file, "", argv, environment, AT_EMPTY_PATH, password);
}
