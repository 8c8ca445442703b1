// Watches over a running program: for Ctrl-C and the timeout, and to show how far it has come.
#ifndef WARPREEL_SESSION_MONITOR_H
#define WARPREEL_SESSION_MONITOR_H

#include "tracer/engine/engine.h"

#include <signal.h>

enum { HANDLED_SIGNAL_COUNT = 4 };

typedef struct {
    double started, timeout; // seconds; the timeout is 0 for none
    bool shows_progress, is_showing;
    double paused_at; // since when the clock has stood still, or 0
    double drawn_at;  // when the line was last drawn
    struct sigaction saved_actions[HANDLED_SIGNAL_COUNT];
} RunMonitor;

// Seconds from some fixed time.
double monitor_now(void);
// Until watch_end, SIGINT, SIGTERM and SIGHUP ask the run to stop, and SIGPIPE does nothing.
void monitor_begin(RunMonitor *monitor, double timeout, bool shows_progress);
// Stops or starts the clock of the timeout. Repeat it before each look at the clock meanwhile.
void monitor_pause(RunMonitor *monitor, bool is_paused);
StopRequest monitor_stop_request(const RunMonitor *monitor);
// Draws the progress line when it is due. With no launch, takes it away.
void monitor_show_progress(RunMonitor *monitor, const Launch *launch, uint64_t blocks_done);
void monitor_end(RunMonitor *monitor);

#endif
