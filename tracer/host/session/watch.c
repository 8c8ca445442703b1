#include "tracer/host/session/watch.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { LONGEST_LINE = 128, LONGEST_NAME = 28 };

static const int WATCHED_SIGNALS[WATCHED_SIGNAL_COUNT] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
static const double QUIET_SECONDS = 1;
static const double REDRAW_SECONDS = 0.1;
static const double RESTORE_SECONDS = 0.01; // between short launches

static volatile sig_atomic_t is_interrupted;

static void on_signal(int number) {
    if (number != SIGPIPE)
        is_interrupted = true;
}

double watch_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static bool is_capable_terminal(void) {
    const char *terminal = getenv("TERM");
    return isatty(STDERR_FILENO) && (!terminal || strcmp(terminal, "dumb") != 0);
}

void watch_begin(Watch *watch, double timeout, bool shows_progress) {
    *watch = (Watch){.started = watch_now(),
                     .timeout = timeout,
                     .shows_progress = shows_progress && is_capable_terminal()};
    is_interrupted = false;
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < WATCHED_SIGNAL_COUNT; i++) {
        sigaction(WATCHED_SIGNALS[i], NULL, &watch->before[i]);
        // Under nohup, a hangup is meant to change nothing.
        if (WATCHED_SIGNALS[i] != SIGHUP || watch->before[i].sa_handler != SIG_IGN)
            sigaction(WATCHED_SIGNALS[i], &action, NULL);
    }
}

void watch_pause(Watch *watch, bool is_paused) {
    double now = watch_now();
    if (watch->paused > 0)
        watch->started += now - watch->paused;
    watch->paused = is_paused ? now : 0;
}

StopRequest watch_stop_request(const Watch *watch) {
    if (is_interrupted)
        return STOP_INTERRUPT;
    bool is_late = watch->timeout > 0 && watch_now() - watch->started >= watch->timeout;
    return is_late ? STOP_TIMEOUT : STOP_NO;
}

// The line is drawn after the cursor, which then goes back, and it never wraps. So it leaves a
// line that the program has only begun as it was.
static void draw(const char *text) {
    fprintf(stderr, "\0337\033[?7l\033[K%s\033[?7h\0338", text);
}

void watch_show(Watch *watch, const Launch *launch, uint64_t blocks_done) {
    if (!launch && watch->is_showing) {
        draw("");
        watch->is_showing = false;
    }
    if (!launch || !watch->shows_progress)
        return;
    double now = watch_now();
    if (now - watch->started < QUIET_SECONDS ||
        now - watch->shown < (watch->is_showing ? REDRAW_SECONDS : RESTORE_SECONDS))
        return;
    char *name = ptx_demangle(launch->kernel->name);
    char text[LONGEST_LINE];
    snprintf(text, sizeof text, "warpreel: %.*s, %" PRIu64 " of %" PRIu64 " blocks, %.0f s",
             LONGEST_NAME, name, blocks_done, dim3_volume(launch->grid), now - watch->started);
    free(name);
    draw(text);
    watch->is_showing = true;
    watch->shown = now;
}

void watch_end(Watch *watch) {
    watch_show(watch, NULL, 0);
    for (size_t i = 0; i < WATCHED_SIGNAL_COUNT; i++)
        sigaction(WATCHED_SIGNALS[i], &watch->before[i], NULL);
}
