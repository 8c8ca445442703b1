// Finds host code that writes the first or last page of registered memory too early.
//
// Those pages hold other data too, so they cannot be protected. Instead, while work on them is
// unfinished, their bytes at the end of one call are compared with those at the start of the next.
#ifndef WARPREEL_DEVICE_API_REGISTERED_EDGES_H
#define WARPREEL_DEVICE_API_REGISTERED_EDGES_H

#include "tracer/device/api/call.h"

void registered_edges_save(Device *device);
// Also forgets what was saved.
void registered_edges_check(Device *device, uint32_t site);

#endif
