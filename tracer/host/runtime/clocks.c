// The C library's clocks, replaced so that the device learns when the program reads one.
// std::chrono and omp_get_wtime come here too. They are weak, since a program may have its own.
#include "tracer/host/runtime/runtime.h"

#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

enum {
    READS_SENT_PER_CALL = 4, // so that a loop which only watches the clock stays fast
    NS_PER_SECOND = 1000000000,
};

_Thread_local uint32_t warpreel_clock_reads;

static void note_read(void) {
    uint32_t reads = warpreel_clock_reads;
    if (reads < READS_SENT_PER_CALL && warpreel_can_call()) {
        FORWARD(clock_read, 0);
        warpreel_clock_reads = reads + 1;
    }
}

static int read_clock(clockid_t id, struct timespec *now) {
    note_read();
    return (int)syscall(SYS_clock_gettime, id, now);
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved
__attribute__((weak)) int clock_gettime(clockid_t id, struct timespec *now) {
    return read_clock(id, now);
}

__attribute__((weak)) int timespec_get(struct timespec *now, int base) {
    return base == TIME_UTC && read_clock(CLOCK_REALTIME, now) == 0 ? base : 0;
}

__attribute__((weak)) int gettimeofday(struct timeval *restrict time, void *restrict zone) {
    note_read();
    return (int)syscall(SYS_gettimeofday, time, zone);
}

__attribute__((weak)) clock_t clock(void) {
    struct timespec now;
    if (read_clock(CLOCK_PROCESS_CPUTIME_ID, &now) != 0)
        return -1;
    return now.tv_sec * CLOCKS_PER_SEC + now.tv_nsec / (NS_PER_SECOND / CLOCKS_PER_SEC);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
