// Checking the form of a packet from the program.
#include "tracer/wire/protocol.h"

#include <string.h>

static bool is_identifier(const char *name, size_t room) {
    const char *letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    return memchr(name, '\0', room) && name[strspn(name, letters)] == '\0';
}

static bool is_copy(const WireCopy *copy) {
    return copy->to.kind <= SIDE_ARRAY && copy->from.kind <= SIDE_ARRAY &&
           copy->shape <= SHAPE_TEXELS;
}

static const char *find_flaw(const WireRequest *request) {
    if (request->kind >= REQUEST_KIND_COUNT)
        return "is of no known kind";
    if (request->frames.count > WIRE_FRAMES)
        return "has too many return addresses";
    if (!is_identifier(request->name, sizeof request->name))
        return "names no function";
    if (request->kind == REQUEST_LAUNCH && !memchr(request->launch.range, '\0', WIRE_RANGE_BYTES))
        return "has a range name with no end";
    if ((request->kind == REQUEST_COPY || request->kind == REQUEST_FILL) &&
        !is_copy(&request->copy))
        return "describes no known copy";
    return NULL;
}

bool wire_decode(const void *packet, size_t size, WireRequest *request, Error *error) {
    const char *flaw = "has the wrong size";
    if (size == sizeof *request) {
        memcpy(request, packet, size);
        flaw = find_flaw(request);
    }
    return !flaw || error_set(error, "a message from the program %s", flaw);
}
