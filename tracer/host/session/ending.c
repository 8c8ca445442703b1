// A reel's ending_message is a whole clause, which reads well alone and after "warpreel: ".
#include "tracer/host/session/ending.h"

#include "tracer/base/text.h"
#include "tracer/host/session/session.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum { NULL_PAGE_BYTES = 4096 };

static const WireRequest *signal_report(const EndingFacts *facts) {
    const WireRequest *words = &facts->link->signal_report;
    bool are_true =
        facts->link->state == LINK_SIGNALLED && words->fatal_signal.number == facts->child->signal;
    return are_true ? words : NULL;
}

// " at scan.cu:21", or nothing.
static char *host_place(Device *device, const EndingFacts *facts) {
    const WireRequest *words = signal_report(facts);
    char *line = words ? device_describe_line(device, &words->backtrace) : NULL;
    char *place = line ? text_format(" at %s", line) : alloc_string("");
    free(line);
    return place;
}

static const char *explain_signal(Device *device, const EndingFacts *facts) {
    const WireRequest *words = signal_report(facts);
    if (facts->child->signal == SIGKILL)
        return "; the system may have run out of memory";
    if (facts->child->signal == SIGFPE)
        return ", which usually means an integer division by zero";
    if (!words || words->fatal_signal.fault == HOST_FAULT_NONE)
        return "";
    if (words->fatal_signal.fault == HOST_FAULT_STACK_OVERFLOW)
        return ", because the stack overflowed. Allocate large arrays with malloc or new, and "
               "check that recursion ends";
    if (device_explain_fault(device, words->fatal_signal.address, &words->backtrace))
        return ", on memory from CUDA that host code may not use";
    return words->fatal_signal.address < NULL_PAGE_BYTES ? ", through a null pointer" : "";
}

static void record_crash(Reel *reel, Device *device, const EndingFacts *facts) {
    int signal = facts->child->signal;
    char *place = host_place(device, facts);
    reel->status = signal;
    reel_set_ending(reel, ENDING_CRASHED,
                    text_format("the program crashed in host code%s: %s (signal %d)%s", place,
                                strsignal(signal), signal, explain_signal(device, facts)));
    free(place);
}

// The device has named the kernel, if one was running.
static void record_stop(Reel *reel, Device *device, const EndingFacts *facts) {
    char *place = host_place(device, facts);
    char *where = facts->device_stopped ? alloc_string(reel->ending_message)
                                        : text_format("in host code%s", place);
    if (facts->stop == STOP_INTERRUPT)
        reel_set_ending(reel, ENDING_INTERRUPTED, text_format("the run was interrupted %s", where));
    else if (facts->stop == STOP_TIMEOUT)
        reel_set_ending(
            reel, ENDING_TIMED_OUT,
            text_format("the run reached its timeout of %g s %s", facts->timeout, where));
    else
        reel_set_ending(reel, ENDING_TIMED_OUT,
                        text_format("the run was stopped %s, which would never end", where));
    free(where);
    free(place);
}

void ending_record(Reel *reel, Device *device, const EndingFacts *facts) {
    if (facts->device_stopped && reel->ending == ENDING_REFUSED)
        return;
    bool kernel_hung = facts->device_stopped && reel->ending == ENDING_TIMED_OUT;
    bool was_cut_short = facts->was_stopped || facts->child->signal != 0;
    if (facts->link->state == LINK_BROKEN) {
        reel_set_ending(reel, ENDING_REFUSED,
                        text_format("%s. It may have written to a descriptor that it did not open",
                                    facts->link->error.message));
    } else if (kernel_hung || facts->stop == STOP_INTERRUPT || (facts->stop && was_cut_short)) {
        record_stop(reel, device, facts);
    } else if (facts->child->signal != 0) {
        record_crash(reel, device, facts);
    } else {
        reel_set_ending(reel, ENDING_EXITED, alloc_string(""));
        reel->status = facts->child->status;
    }
}

void session_print_ending(FILE *out, const Reel *reel) {
    const char *message = reel->ending_message;
    if (reel->ending != ENDING_EXITED) {
        bool is_closed = strchr(message, '\n') || text_ends_with(message, ".");
        fprintf(out, "warpreel: %s%s\n", message, is_closed ? "" : ".");
    } else if (reel->status != 0) {
        fprintf(out, "warpreel: the program exited with status %d.\n", reel->status);
    }
}

int session_status(const Reel *reel) {
    if (reel->ending == ENDING_REFUSED)
        return 2;
    return reel->ending != ENDING_EXITED || reel->status != 0 || reel_has_errors(reel);
}
