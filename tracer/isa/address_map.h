// Where each kind of memory lies among the generic addresses that kernels use.
#ifndef WARPREEL_ISA_ADDRESS_MAP_H
#define WARPREEL_ISA_ADDRESS_MAP_H

// The ranges of allocations. No address is reused, and allocations lie far apart, so that a stray
// access can be blamed on the array it started from. The program maps nothing in the device range,
// so host code that follows a device pointer faults there.
#define DEVICE_RANGE_START 0x200000000000U
#define CONSTANT_RANGE_START 0x2f0000000000U // the last part of the device range
#define DEVICE_RANGE_END 0x300000000000U
#define HOST_SHARED_RANGE_START 0x300000000000U
#define HOST_SHARED_RANGE_END 0x400000000000U
#define ALLOCATION_GAP (16U << 20)

// A generic address is a window's start plus the address within its space. Global and constant
// addresses are generic as they stand.
#define SHARED_WINDOW 0x600000000000U
#define PARAMETER_WINDOW 0x620000000000U
#define WINDOW_BYTES 0x100000000U
// Local addresses have tags in their high bits (ptx/local_pointer.h), so their window is larger.
#define LOCAL_WINDOW 0xa000000000000000U
#define LOCAL_WINDOW_BYTES 0x1000000000000000U

#endif
