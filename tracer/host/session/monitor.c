#include "tracer/host/session/monitor.h"

#include "tracer/model/block_sample.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { NAME_COLUMNS = 28 };

static const int HANDLED_SIGNALS[HANDLED_SIGNAL_COUNT] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE,
                                                          SIGALRM};
static const double QUIET_SECONDS = 1;
static const double REDRAW_SECONDS = 0.1;
static const double RESTORE_SECONDS = 0.01; // between short launches
static const double FIRST_LOG_SECONDS = 3, LONGEST_LOG_GAP = 60;
// A sample that is suggested takes about this long, and is a small part of its launch.
static const double SAMPLE_SECONDS = 4;
enum { FEWEST_SUGGESTED = 16, MOST_SUGGESTED = 1024, GRID_PER_SUGGESTED = 4 };

static volatile sig_atomic_t is_interrupted, is_alarmed;

static void on_signal(int number) {
    if (number == SIGALRM)
        is_alarmed = true;
    else if (number != SIGPIPE)
        is_interrupted = true;
}

static double read_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

double monitor_now(void) {
    return read_clock(CLOCK_MONOTONIC);
}

static bool is_capable_terminal(void) {
    const char *terminal = getenv("TERM");
    return isatty(STDERR_FILENO) && (!terminal || strcmp(terminal, "dumb") != 0);
}

void monitor_begin(RunMonitor *monitor, clockid_t clock, double timeout, bool shows_progress) {
    *monitor = (RunMonitor){.clock = clock,
                            .started = read_clock(clock),
                            .timeout = timeout,
                            .shows_progress = shows_progress,
                            .is_terminal = is_capable_terminal(),
                            .log_gap = FIRST_LOG_SECONDS};
    is_interrupted = is_alarmed = false;
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < HANDLED_SIGNAL_COUNT; i++) {
        sigaction(HANDLED_SIGNALS[i], NULL, &monitor->saved_actions[i]);
        // Under nohup, a hangup is meant to change nothing.
        if (HANDLED_SIGNALS[i] != SIGHUP || monitor->saved_actions[i].sa_handler != SIG_IGN)
            sigaction(HANDLED_SIGNALS[i], &action, NULL);
    }
}

void monitor_pause(RunMonitor *monitor, bool is_paused) {
    double now = read_clock(monitor->clock);
    if (monitor->paused_at > 0)
        monitor->started += now - monitor->paused_at;
    monitor->paused_at = is_paused ? now : 0;
}

StopRequest monitor_stop_request(const RunMonitor *monitor) {
    if (is_interrupted)
        return STOP_INTERRUPT;
    bool is_late =
        monitor->timeout > 0 && read_clock(monitor->clock) - monitor->started >= monitor->timeout;
    return is_late || is_alarmed ? STOP_TIMEOUT : STOP_NO;
}

// Saves the cursor, draws without wrapping, and restores the cursor. So a line that the program has
// only partly printed is not damaged.
static void draw(const char *text) {
    fprintf(stderr, "\0337\033[?7l\033[K%s\033[?7h\0338", text);
}

static Phrase format_seconds(double seconds) {
    enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR };
    return seconds < 2 * MINUTE ? phrase("%.0f s", seconds)
           : seconds < 2 * HOUR ? phrase("%.0f min", seconds / MINUTE)
           : seconds < 2 * DAY  ? phrase("%.1f hours", seconds / HOUR)
                                : phrase("%.0f days", seconds / DAY);
}

// A real GPU does not say how many blocks have ended, so 0 is never given as a count.
Phrase monitor_describe_launch(const RunMonitor *monitor) {
    const LaunchProgress *launch = &monitor->launch;
    double taken = launch->seen_at - launch->started;
    Phrase blocks = format_plural(launch->blocks, launch->is_sampled ? "sampled block" : "block");
    if (launch->blocks_done == 0)
        return phrase("%s, running for %s", blocks.text, format_seconds(taken).text);
    Phrase done = phrase("%s of %s", format_count(launch->blocks_done).text, blocks.text);
    if (taken < QUIET_SECONDS)
        return done;
    double left =
        taken * (double)(launch->blocks - launch->blocks_done) / (double)launch->blocks_done;
    return phrase("%s in %s, about %s to go", done.text, format_seconds(taken).text,
                  format_seconds(left).text);
}

Phrase monitor_describe_launches(const RunMonitor *monitor) {
    const LaunchProgress *launch = &monitor->launch;
    double own = launch->seen_at - launch->started, earlier = monitor->launch_seconds - own;
    double now = read_clock(monitor->clock);
    if (monitor->launches < 2 || own >= QUIET_SECONDS || now - launch->seen_at >= QUIET_SECONDS ||
        earlier < (now - monitor->started) / 2)
        return (Phrase){""};
    return phrase("after %s launches that took %s", format_count(monitor->launches).text,
                  format_seconds(earlier).text);
}

Phrase monitor_suggest_sample(const RunMonitor *monitor) {
    const LaunchProgress *launch = &monitor->launch;
    if (monitor->can_sample && !launch->is_sampled && *monitor_describe_launches(monitor).text &&
        monitor->launch_seconds >= 2 * SAMPLE_SECONDS &&
        launch->blocks >= FEWEST_SUGGESTED * GRID_PER_SUGGESTED)
        return phrase("--sample %d would shorten each", FEWEST_SUGGESTED);
    if (!monitor->can_sample || launch->blocks_done == 0)
        return (Phrase){""};
    double per_block = (launch->seen_at - launch->started) / (double)launch->blocks_done;
    uint64_t count = MOST_SUGGESTED;
    while (count > FEWEST_SUGGESTED && ((double)count * per_block > SAMPLE_SECONDS ||
                                        count * GRID_PER_SUGGESTED > launch->blocks))
        count /= 2;
    if (count * GRID_PER_SUGGESTED > launch->blocks ||
        (double)launch->blocks * per_block < 2 * SAMPLE_SECONDS)
        return (Phrase){""};
    return phrase("--sample %" PRIu64 " would take about %s", count,
                  format_seconds(fmax((double)count * per_block, 1)).text);
}

// Once, and in a line of its own, which stays on a terminal.
static void suggest_sample(RunMonitor *monitor) {
    Phrase advice = monitor_suggest_sample(monitor);
    bool is_one = !*monitor_describe_launches(monitor).text;
    if (monitor->has_suggested || monitor->launch.is_sampled || !*advice.text ||
        (is_one && monitor->launch.seen_at - monitor->launch.started < FIRST_LOG_SECONDS))
        return;
    monitor->has_suggested = true;
    if (monitor->is_showing)
        draw("");
    fprintf(stderr, "warpreel: %s %s: it runs only that many blocks, and scales the counts.\n",
            advice.text, is_one ? "for this launch" : "launch");
}

// The line is also erased in the middle of a launch, to let its output through.
static void follow_launch(LaunchProgress *progress, const Launch *launch, uint64_t blocks_done,
                          double now) {
    if (!progress->is_running && blocks_done == 0)
        progress->started = now;
    const BlockSample *sample = launch->sample;
    bool is_sampled = sample && !sample->is_given_up;
    *progress = (LaunchProgress){blocks_done,
                                 is_sampled ? sample->blocks.count : dim3_volume(launch->grid),
                                 progress->started,
                                 now,
                                 true,
                                 is_sampled};
}

// A log hears early of time spent in launches, long or short, and ever less often.
static bool is_due(const RunMonitor *monitor, double now) {
    if (monitor->is_terminal)
        return now - monitor->started >= QUIET_SECONDS &&
               now - monitor->drawn_at >= (monitor->is_showing ? REDRAW_SECONDS : RESTORE_SECONDS);
    return monitor->launch_seconds - monitor->logged_seconds >= monitor->log_gap;
}

void monitor_show_progress(RunMonitor *monitor, const Launch *launch, uint64_t blocks_done) {
    double now = read_clock(monitor->clock);
    if (monitor->launch.is_running) {
        monitor->launch_seconds += now - monitor->launch.seen_at;
        monitor->launch.seen_at = now;
    }
    if (!launch) {
        if (monitor->is_showing)
            draw("");
        monitor->is_showing = monitor->launch.is_running = false;
        return;
    }
    follow_launch(&monitor->launch, launch, blocks_done, now);
    if (!monitor->shows_progress || !is_due(monitor, now))
        return;
    suggest_sample(monitor);
    char *name = ptx_demangle(launch->kernel->name);
    Phrase many = monitor_describe_launches(monitor);
    Phrase line =
        phrase("warpreel: at %s, %.*s: %s", format_seconds(now - monitor->started).text,
               NAME_COLUMNS, name, *many.text ? many.text : monitor_describe_launch(monitor).text);
    free(name);
    if (monitor->is_terminal) {
        draw(line.text);
        monitor->is_showing = true;
        monitor->drawn_at = now;
    } else {
        fprintf(stderr, "%s\n", line.text);
        monitor->logged_seconds = monitor->launch_seconds;
        monitor->log_gap = fmin(2 * monitor->log_gap, LONGEST_LOG_GAP);
    }
}

void monitor_end(RunMonitor *monitor) {
    monitor_show_progress(monitor, NULL, 0);
    for (size_t i = 0; i < HANDLED_SIGNAL_COUNT; i++)
        sigaction(HANDLED_SIGNALS[i], &monitor->saved_actions[i], NULL);
}
