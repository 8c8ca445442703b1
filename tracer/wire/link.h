// warpreel's end of the socket to the program.
#ifndef WARPREEL_WIRE_LINK_H
#define WARPREEL_WIRE_LINK_H

#include "tracer/wire/protocol.h"

typedef enum {
    LINK_OPEN,
    LINK_CLOSED,    // the program has gone, or we stopped waiting for it
    LINK_SIGNALLED, // it sent `last_words`, and is about to die
    LINK_BROKEN,    // it broke the protocol, as `error` says
} LinkState;

typedef struct {
    int socket;
    bool (*keep_waiting)(void *context); // asked many times a second while the program is silent
    void *context;
    LinkState state;
    WireRequest last_words;
    Error error;
} WireLink;

// Each gives false, at once, unless the link is open.

// Waits for the program's next call.
bool link_receive(WireLink *link, WireRequest *request);
// Sends an order and, unless it is ORDER_RETURN, waits to hear that it was carried out.
bool link_order(WireLink *link, WireOrder order);
// Waits for the last words of a program that has been sent a signal, passing over all else.
void link_await_last_words(WireLink *link);

#endif
