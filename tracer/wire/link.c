#include "tracer/wire/link.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>

enum { POLL_MILLISECONDS = 20 };

static bool fail(WireLink *link, LinkState state) {
    link->state = state;
    return false;
}

static bool fail_protocol(WireLink *link, const char *how) {
    error_set(&link->error, "the program %s", how);
    return fail(link, LINK_BROKEN);
}

static bool receive(WireLink *link, WireRequest *request) {
    while (link->state == LINK_OPEN) {
        struct pollfd waiting = {.fd = link->socket, .events = POLLIN};
        if (poll(&waiting, 1, POLL_MILLISECONDS) <= 0) {
            if (!link->keep_waiting(link->context))
                return fail(link, LINK_CLOSED);
            continue;
        }
        char packet[sizeof *request + 1];
        ssize_t size = recv(link->socket, packet, sizeof packet, MSG_DONTWAIT);
        // A program that dies with a command unread resets the socket. Its signal report follows.
        if (size < 0 && (errno == EINTR || errno == EAGAIN || errno == ECONNRESET))
            continue;
        if (size <= 0)
            return fail(link, LINK_CLOSED);
        if (!wire_decode(packet, (size_t)size, request, &link->error))
            return fail(link, LINK_BROKEN);
        if (request->kind != REQUEST_fatal_signal)
            return true;
        link->signal_report = *request;
        link->state = LINK_SIGNALLED;
    }
    return false;
}

bool link_receive(WireLink *link, WireRequest *request) {
    return receive(link, request) &&
           (request->kind != REQUEST_ack ||
            fail_protocol(link, "answered a command that was never sent"));
}

bool link_command(WireLink *link, WireCommand command) {
    if (link->state != LINK_OPEN)
        return false;
    // Only one command is ever in flight, so a full socket means that the program is not reading.
    if (send(link->socket, &command, sizeof command, MSG_DONTWAIT | MSG_NOSIGNAL) < 0)
        return errno == EAGAIN ? fail_protocol(link, "does not read its replies")
                               : fail(link, LINK_CLOSED);
    if (command.kind == COMMAND_RETURN)
        return true;
    WireRequest ack;
    if (!receive(link, &ack))
        return false;
    if (ack.kind != REQUEST_ack)
        return fail_protocol(link, "began a call in the middle of another");
    return ack.ack.succeeded != 0;
}

void link_await_signal_report(WireLink *link) {
    if (link->state == LINK_CLOSED)
        link->state = LINK_OPEN;
    WireRequest ignored;
    while (receive(link, &ignored) && link->keep_waiting(link->context))
        continue;
}
