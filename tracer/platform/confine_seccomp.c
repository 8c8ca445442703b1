// The system calls that a confined process may make. A forbidden call fails; it does not kill.
#include "tracer/platform/confine_internal.h"

#include "tracer/base/alloc.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <seccomp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Without capabilities, limits can only be lowered.
static const char PROGRAM_ALLOWED[] =
    "read readv write writev lseek fstat close sendto recvfrom "
    "brk mmap munmap mremap mprotect madvise "
    "futex set_robust_list set_tid_address rseq arch_prctl sched_yield exit exit_group "
    "rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall alarm pause "
    "clock_gettime clock_getres gettimeofday time times getrusage nanosleep clock_nanosleep "
    "getpid gettid getuid geteuid getgid getegid getrlimit getrandom uname";

static const char TOOLS_DENIED[] =
    "socket socketpair io_uring_setup bpf perf_event_open userfaultfd keyctl add_key request_key "
    "ptrace process_vm_readv process_vm_writev pidfd_open pidfd_getfd pidfd_send_signal "
    "kill tkill rt_sigqueueinfo rt_tgsigqueueinfo setsid setpgid unshare setns mount chroot "
    "openat2 open_by_handle_at creat truncate mknod mknodat link linkat symlink symlinkat "
    "shmget shmat msgget semget mq_open";

// Skips a call that this release of libseccomp does not know: it is too new for any tool here to
// make.
static bool add_all(scmp_filter_ctx filter, uint32_t action, const char *list) {
    char *names = alloc_string(list);
    bool added = true;
    for (char *rest = names, *name; added && (name = strsep(&rest, " "));) {
        int call = seccomp_syscall_resolve_name(name);
        added = call == __NR_SCMP_ERROR || seccomp_rule_add(filter, action, call, 0) == 0;
    }
    free(names);
    return added;
}

static bool allow_if(scmp_filter_ctx filter, int call, struct scmp_arg_cmp condition) {
    return seccomp_rule_add(filter, SCMP_ACT_ALLOW, call, 1, condition) == 0;
}

static bool load(scmp_filter_ctx filter, bool is_complete) {
    bool loaded = is_complete && seccomp_load(filter) == 0;
    seccomp_release(filter);
    errno = ENOTSUP;
    return loaded;
}

bool confine_filter_program(uint64_t password) {
    // The C library tries clone3, whose flags a filter cannot see, and after ENOSYS uses clone.
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ERRNO(EPERM));
    scmp_datum_t self = (scmp_datum_t)getpid();
    return filter &&
           load(filter, add_all(filter, SCMP_ACT_ALLOW, PROGRAM_ALLOWED) &&
                            add_all(filter, SCMP_ACT_ERRNO(ENOSYS), "clone3") &&
                            allow_if(filter, SCMP_SYS(clone),
                                     SCMP_A0(SCMP_CMP_MASKED_EQ, CLONE_THREAD, CLONE_THREAD)) &&
                            allow_if(filter, SCMP_SYS(kill), SCMP_A0(SCMP_CMP_EQ, self)) &&
                            allow_if(filter, SCMP_SYS(tgkill), SCMP_A0(SCMP_CMP_EQ, self)) &&
                            allow_if(filter, SCMP_SYS(prlimit64), SCMP_A0(SCMP_CMP_EQ, 0)) &&
                            allow_if(filter, SCMP_SYS(fcntl), SCMP_A1(SCMP_CMP_EQ, F_SETFD)) &&
                            allow_if(filter, SCMP_SYS(execveat), SCMP_A5(SCMP_CMP_EQ, password)));
}

bool confine_filter_tools(bool is_ptraced) {
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    return filter &&
           load(filter, add_all(filter, SCMP_ACT_ERRNO(EPERM), TOOLS_DENIED) &&
                            (!is_ptraced || add_all(filter, SCMP_ACT_TRACE(0), "open openat")));
}
