// The traced program's process. Unlike those of process.h it keeps descriptors of ours, is watched
// while it runs, and dies when we do.
#ifndef WARPREEL_PLATFORM_CHILD_H
#define WARPREEL_PLATFORM_CHILD_H

#include "tracer/platform/confine.h"

#include <sys/types.h>

typedef struct {
    const char *executable;
    char *const *argv;              // its argv, ending with NULL
    const int *standard;            // what become its descriptors 0, 1 and 2
    int inherited[2];               // it inherits these too, and finds their numbers, as "3,4",
    const char *inherited_variable; // in this environment variable
    const Confinement *confinement; // NULL if it is trusted
} ChildRequest;

typedef struct {
    pid_t id;
    bool ended;
    int status; // once ended: the exit status,
    int signal; // or else the signal that ended it
} Child;

bool child_start(const ChildRequest *request, Child *child, Error *error);
// Does not wait.
bool child_has_ended(Child *child);
void child_send_signal(const Child *child, int signal);
// Ends it, unless it has ended, and waits for that.
void child_kill(Child *child);

#endif
