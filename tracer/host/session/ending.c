// A reel's ending_message is a whole clause, which reads well alone and after "warpreel: ".
#include "tracer/host/session/ending.h"

#include "tracer/base/file.h"
#include "tracer/base/phrase.h"

#include "tracer/base/text.h"
#include "tracer/host/session/session.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum { NULL_PAGE_BYTES = 4096 };

static const WireRequest *signal_report(const ExitDetails *details) {
    const WireRequest *report = &details->link->signal_report;
    bool matches = details->link->state == LINK_SIGNALLED &&
                   report->fatal_signal.number == details->child->signal;
    return matches ? report : NULL;
}

// " at scan.cu:21", or nothing.
static char *describe_host_line(Device *device, const ExitDetails *details) {
    const WireRequest *report = signal_report(details);
    char *line = report ? device_describe_line(device, &report->backtrace) : NULL;
    char *place = line ? text_format(" at %s", line) : alloc_string("");
    free(line);
    return place;
}

static const char *explain_signal(Device *device, const ExitDetails *details) {
    const WireRequest *report = signal_report(details);
    if (details->child->signal == SIGKILL)
        return "; the system may have run out of memory";
    if (details->child->signal == SIGFPE)
        return ", which usually means an integer division by zero";
    if (!report || report->fatal_signal.fault == HOST_FAULT_NONE)
        return "";
    if (report->fatal_signal.fault == HOST_FAULT_STACK_OVERFLOW)
        return ", because the stack overflowed. Allocate large arrays with malloc or new, and "
               "check that recursion ends";
    if (device_explain_fault(device, report->fatal_signal.address, &report->backtrace))
        return ", on memory from CUDA that host code may not use";
    return report->fatal_signal.address < NULL_PAGE_BYTES ? ", through a null pointer" : "";
}

static void record_crash(Reel *reel, Device *device, const ExitDetails *details) {
    int signal = details->child->signal;
    char *place = describe_host_line(device, details);
    reel->status = signal;
    reel_set_ending(reel, ENDING_CRASHED,
                    text_format("the program crashed in host code%s: %s (signal %d)%s", place,
                                strsignal(signal), signal, explain_signal(device, details)));
    free(place);
}

// Between short launches, the host's own line says little: it is somewhere inside a launch call.
static char *describe_launches(const Reel *reel, const ExitDetails *details) {
    const ReelLaunch *last = &reel->launches.items[reel->launches.count - 1];
    Phrase line = {""};
    if (last->host.source != REEL_NONE)
        line = phrase(", launched at %s:%u",
                      file_base_name(reel->sources.items[last->host.source].path), last->host.line);
    return text_format("%s; the last was %s%s%s%s", details->launches,
                       reel->kernels.items[last->kernel].name, line.text,
                       *details->advice ? "; " : "", details->advice);
}

// The device has named the kernel, if one was running.
static void record_stop(Reel *reel, Device *device, const ExitDetails *details) {
    char *place = describe_host_line(device, details);
    char *where = details->stop && *details->launches ? describe_launches(reel, details)
                  : !details->device_stopped          ? text_format("in host code%s", place)
                  : details->stop && details->progress
                      ? text_format("%s (%s)%s%s", reel->ending_message, details->progress,
                                    *details->advice ? "; " : "", details->advice)
                      : alloc_string(reel->ending_message);
    if (details->stop == STOP_INTERRUPT)
        reel_set_ending(reel, ENDING_INTERRUPTED, text_format("the run was interrupted %s", where));
    else if (details->stop == STOP_TIMEOUT)
        reel_set_ending(
            reel, ENDING_TIMED_OUT,
            text_format("the run reached its timeout of %g s %s", details->timeout, where));
    else
        reel_set_ending(reel, ENDING_TIMED_OUT,
                        text_format("the run was stopped %s, which would never end", where));
    free(where);
    free(place);
}

void ending_record(Reel *reel, Device *device, const ExitDetails *details) {
    if (details->device_stopped && reel->ending == ENDING_REFUSED)
        return;
    bool kernel_hung = details->device_stopped && reel->ending == ENDING_TIMED_OUT;
    bool was_cut_short = details->was_stopped || details->child->signal != 0;
    if (details->link->state == LINK_BROKEN) {
        reel_set_ending(reel, ENDING_REFUSED,
                        text_format("%s. It may have written to a descriptor that it did not open",
                                    details->link->error.message));
    } else if (kernel_hung || details->stop == STOP_INTERRUPT || (details->stop && was_cut_short)) {
        record_stop(reel, device, details);
    } else if (details->child->signal != 0) {
        record_crash(reel, device, details);
    } else {
        reel_set_ending(reel, ENDING_EXITED, alloc_string(""));
        reel->status = details->child->status;
    }
}

// A program that checks its results must fail if they are incomplete, by its status or by abort.
static bool may_fail_from_sample(const Reel *reel) {
    return reel->host_saw_incomplete &&
           (reel->ending == ENDING_CRASHED || (reel->ending == ENDING_EXITED && reel->status != 0));
}

void session_print_ending(FILE *out, const Reel *reel) {
    const char *message = reel->ending_message;
    if (reel->ending != ENDING_EXITED) {
        bool is_closed = strchr(message, '\n') || text_ends_with(message, ".");
        fprintf(out, "warpreel: %s%s\n", message, is_closed ? "" : ".");
    } else if (reel->status != 0) {
        fprintf(out, "warpreel: the program exited with status %d.\n", reel->status);
    }
    if (may_fail_from_sample(reel))
        fputs("warpreel: that does not count as a failure, because the program read results that "
              "--sample left incomplete.\n",
              out);
    else if (reel->host_saw_incomplete && reel->ending == ENDING_TIMED_OUT)
        fputs("warpreel: the program may have waited for results that --sample left incomplete.\n",
              out);
}

int session_status(const Reel *reel) {
    if (reel->ending == ENDING_REFUSED)
        return 2;
    bool has_failed = reel->ending != ENDING_EXITED || reel->status != 0;
    return (has_failed && !may_fail_from_sample(reel)) || reel_has_errors(reel);
}
