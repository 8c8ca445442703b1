// A process group that the kernel kills when this process ends, however it ends.
//
// The members inherit the read end of a pipe, and only we hold the write end. The read end is set
// to send SIGKILL to the group when the pipe closes. So no watchdog process is needed, and unlike
// a parent-death signal this reaches grandchildren too.
#ifndef WARPREEL_PLATFORM_TETHER_H
#define WARPREEL_PLATFORM_TETHER_H

#include <sys/types.h>

// Zero is no tether.
typedef struct {
    pid_t group; // for the child to join
    int read_end, write_end;
} Tether;

// Returns no tether where a group cannot be made. That is so in a sandbox, which kills its own.
Tether tether_open(void);
// Call this once the child has been started, or has failed to start.
void tether_hand_over(Tether *tether);
// Kills any member that is still running.
void tether_close(Tether *tether);

#endif
