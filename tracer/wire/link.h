// warpreel's end of the socket to the program.
#ifndef WARPREEL_WIRE_LINK_H
#define WARPREEL_WIRE_LINK_H

#include "tracer/wire/protocol.h"

typedef enum {
    LINK_OPEN,
    LINK_CLOSED,    // the program has exited, or we stopped waiting for it
    LINK_SIGNALLED, // it sent `signal_report`, and is about to die
    LINK_BROKEN,    // it broke the protocol, as `error` says
} LinkState;

typedef struct {
    int socket;
    bool (*keep_waiting)(void *context); // called many times a second while the program is silent
    void *context;
    LinkState state;
    WireRequest signal_report; // a REQUEST_fatal_signal
    Error error;
} WireLink;

// Waits for the program's next call. Returns false unless the link is open.
bool link_receive(WireLink *link, WireRequest *request);
// Sends a command and, unless it is COMMAND_RETURN, waits for the acknowledgement. Returns whether
// the program executed it.
bool link_command(WireLink *link, WireCommand command);
// Waits for the report of a program that has been sent a signal, and ignores its other requests.
void link_await_signal_report(WireLink *link);

#endif
