// Watches over a running program: for Ctrl-C and the timeout, and to show how far it has come.
#ifndef WARPREEL_SESSION_WATCH_H
#define WARPREEL_SESSION_WATCH_H

#include "tracer/engine/engine.h"

#include <signal.h>

enum { WATCHED_SIGNAL_COUNT = 4 };

typedef struct {
    double started, timeout; // seconds; the timeout is 0 for none
    bool shows_progress, is_showing;
    double paused; // since when the clock has stood still, or 0
    double shown;  // when the line was last drawn
    struct sigaction before[WATCHED_SIGNAL_COUNT];
} Watch;

// Seconds from some fixed time.
double watch_now(void);
// Until watch_end, SIGINT, SIGTERM and SIGHUP ask the run to stop, and SIGPIPE does nothing.
void watch_begin(Watch *watch, double timeout, bool shows_progress);
// Stops or starts the clock of the timeout. Repeat it before each look at the clock meanwhile.
void watch_pause(Watch *watch, bool is_paused);
StopRequest watch_stop_request(const Watch *watch);
// Draws the progress line when it is due. With no launch, takes it away.
void watch_show(Watch *watch, const Launch *launch, uint64_t blocks_done);
void watch_end(Watch *watch);

#endif
