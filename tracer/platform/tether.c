#include "tracer/platform/tether.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static void reap(pid_t process) {
    while (waitpid(process, NULL, 0) < 0 && errno == EINTR)
        continue;
}

// Returns an empty group, or 0. Its leader has exited, and keeps it alive until it is reaped. This
// lets the pipe be armed before any member starts.
static pid_t make_group(void) {
    pid_t leader = vfork(); // NOLINT(*insecureAPI.vfork,*unsafe-functions)
    if (leader == 0)
        _exit(setpgid(0, 0) != 0); // NOLINT(*Vfork)
    if (leader < 0)
        return 0;
    siginfo_t ending = {0};
    while (waitid(P_PID, (id_t)leader, &ending, WEXITED | WNOWAIT) != 0 && errno == EINTR)
        continue;
    if (ending.si_pid == leader && ending.si_status == 0)
        return leader;
    reap(leader);
    return 0;
}

Tether tether_open(void) {
    pid_t group = make_group();
    int ends[2];
    if (!group)
        return (Tether){0};
    if (pipe2(ends, O_CLOEXEC) != 0) {
        reap(group);
        return (Tether){0};
    }
    // The copy is inherited, and is clear of the child's standard descriptors.
    Tether tether = {group, fcntl(ends[0], F_DUPFD, STDERR_FILENO + 1), ends[1]};
    close(ends[0]);
    fcntl(tether.read_end, F_SETOWN, -group);
    fcntl(tether.read_end, F_SETSIG, SIGKILL);
    fcntl(tether.read_end, F_SETFL, O_ASYNC);
    return tether;
}

void tether_hand_over(Tether *tether) {
    if (!tether->group)
        return;
    close(tether->read_end);
    reap(tether->group);
}

void tether_close(Tether *tether) {
    if (tether->group)
        close(tether->write_end);
    *tether = (Tether){0};
}
