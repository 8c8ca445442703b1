// Runs a command as if the kernel lacked some system calls:
//
//   without landlock_create_ruleset,ptrace COMMAND...
#include <errno.h>
#include <seccomp.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

int main(int count, char **words) {
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    int failed = count < 3 || !filter;
    for (char *rest = words[1], *name; !failed && (name = strsep(&rest, ","));) {
        failed =
            seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), seccomp_syscall_resolve_name(name), 0);
        // The older way to install a filter.
        if (!failed && strcmp(name, "seccomp") == 0)
            failed = seccomp_rule_add(filter, SCMP_ACT_ERRNO(EINVAL), SCMP_SYS(prctl), 1,
                                      SCMP_A0(SCMP_CMP_EQ, PR_SET_SECCOMP));
    }
    if (!failed && seccomp_load(filter) == 0)
        execvp(words[2], words + 2);
    perror("without");
    return 2;
}
