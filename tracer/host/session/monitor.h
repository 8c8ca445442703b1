// Monitors a running program: it detects Ctrl-C and the timeout, and says how far a launch is.
#ifndef WARPREEL_SESSION_MONITOR_H
#define WARPREEL_SESSION_MONITOR_H

#include "tracer/base/phrase.h"
#include "tracer/engine/engine.h"

#include <signal.h>
#include <time.h>

enum { HANDLED_SIGNAL_COUNT = 5 };

// How far the latest launch has got. Times are on the monitor's clock.
typedef struct {
    uint64_t blocks_done, blocks; // the second counts those that are to run
    double started, seen_at;
    bool is_running, is_sampled;
} LaunchProgress;

typedef struct {
    clockid_t clock;
    double started, timeout; // seconds; the timeout is 0 for none
    bool shows_progress, is_terminal, is_showing;
    bool can_sample, has_suggested; // --sample; the caller sets the first
    double paused_at;               // when the clock was paused, or 0
    double drawn_at;                // when the line was last drawn
    double log_gap; // the seconds of launches between a log's last line and its next
    LaunchProgress launch;
    uint64_t launches;                     // that have ended; the caller keeps it up to date
    double launch_seconds, logged_seconds; // that all launches have taken; and had at the last log
    struct sigaction saved_actions[HANDLED_SIGNAL_COUNT];
} RunMonitor;

// Seconds from some fixed time.
double monitor_now(void);
// Until monitor_end, SIGINT, SIGTERM and SIGHUP ask the run to stop, SIGALRM makes it time out, and
// SIGPIPE does nothing. The timeout is measured on `clock`.
void monitor_begin(RunMonitor *monitor, clockid_t clock, double timeout, bool shows_progress);
// Pauses or resumes the timeout's clock. While it is paused, call this again before each
// monitor_stop_request.
void monitor_pause(RunMonitor *monitor, bool is_paused);
StopRequest monitor_stop_request(const RunMonitor *monitor);
// Draws the progress line when it is due, or adds one to a log. With no launch, erases it.
void monitor_show_progress(RunMonitor *monitor, const Launch *launch, uint64_t blocks_done);
// As "12 of 4,096 blocks in 5 s, about 28 min to go", of the latest launch.
Phrase monitor_describe_launch(const RunMonitor *monitor);
// As "after 1,204 launches that took 11 s", if such short ones have taken most of the run; else
// empty.
Phrase monitor_describe_launches(const RunMonitor *monitor);
// As "--sample 128 would take about 2 s", if that is much less than the latest launch needs; else
// empty.
Phrase monitor_suggest_sample(const RunMonitor *monitor);
void monitor_end(RunMonitor *monitor);

#endif
