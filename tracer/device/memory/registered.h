// Memory that cudaHostRegister pins in place, and the managed variables of clang's programs.
//
// It shares pages with the rest of the program's heap or stack, so it cannot be mapped here too.
// Kernels work on a copy, which is fetched before each launch and written back after it. The
// calling thread is blocked during the launch, so it cannot see the difference.
#ifndef WARPREEL_DEVICE_MEMORY_REGISTERED_H
#define WARPREEL_DEVICE_MEMORY_REGISTERED_H

#include "tracer/device/tracee/tracee.h"

typedef struct {
    Allocation *allocation;
    uint8_t *copy; // twice its size: what kernels use, then a snapshot from before the launch
} HostRegistration;

typedef LIST(HostRegistration) HostRegistrations;

HostRegistration *registered_find(const HostRegistrations *list, const Allocation *allocation);
bool registered_overlaps(const HostRegistrations *list, uint64_t address, uint64_t size);
// Does nothing for an allocation that is not in the list.
void registered_remove(HostRegistrations *list, const Allocation *allocation);
void registered_fetch(const HostRegistrations *list, const Tracee *tracee);
void registered_write_back(const HostRegistrations *list, const Tracee *tracee);

#endif
